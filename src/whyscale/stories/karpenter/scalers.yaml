apiVersion: v1
kind: List
items:
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: checkout
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: checkout
    minReplicas: 2
    maxReplicas: 80
    metrics:
    - type: External
      external:
        metric:
          name: orders_per_second
        target:
          type: AverageValue
          averageValue: '10'
- apiVersion: external.metrics.k8s.io/v1beta1
  kind: ExternalMetricValue
  metricName: orders_per_second
  value: '60'
  timestamp: '2026-03-02T12:00:00Z'
