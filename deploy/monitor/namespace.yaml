apiVersion: v1
kind: Namespace
metadata:
  name: whyscale
  labels:
    pod-security.kubernetes.io/enforce: restricted
