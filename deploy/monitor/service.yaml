apiVersion: v1
kind: Service
metadata:
  name: whyscale
  labels:
    app.kubernetes.io/name: whyscale
spec:
  selector:
    app.kubernetes.io/name: whyscale
  ports:
    - name: http
      port: 8642
      targetPort: http
