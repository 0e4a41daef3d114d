apiVersion: v1
kind: List
items:
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: api-czq2wkc8f-qmlz9
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: api
    usage:
      cpu: 40m
      memory: 710Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-kwltn
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
