# The report names every namespace's workloads and has no login, so only Prometheus may reach it.
# `kubectl port-forward` and the kubelet's probes are not affected.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: whyscale
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: whyscale
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: http
