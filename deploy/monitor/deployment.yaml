# It has no emptyDir and no PDB, so it never holds a node itself.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: whyscale
  labels:
    app.kubernetes.io/name: whyscale
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: whyscale
  template:
    metadata:
      labels:
        app.kubernetes.io/name: whyscale
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8642"
    spec:
      serviceAccountName: whyscale
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: whyscale
          image: whyscale
          args:
            - serve
            - --interval=5m
            - --address=0.0.0.0
            - --port=8642
            # Addresses and localhost are always answered. Add the name of an Ingress here.
            - --allow-host=whyscale.whyscale
            - --allow-host=whyscale.whyscale.svc
            - --allow-host=whyscale.whyscale.svc.cluster.local
          ports:
            - name: http
              containerPort: 8642
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 5
          # See docs/monitor.md for what a large cluster needs.
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
