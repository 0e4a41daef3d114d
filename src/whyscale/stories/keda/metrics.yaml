apiVersion: v1
kind: List
items:
- apiVersion: external.metrics.k8s.io/v1beta1
  kind: ExternalMetricValue
  metricName: s0-prometheus
  value: "240"
  timestamp: "2026-03-02T12:00:00Z"
- apiVersion: external.metrics.k8s.io/v1beta1
  kind: ExternalMetricValue
  metricName: s0-kafka-orders
  value: "0"
  timestamp: "2026-03-02T12:00:00Z"
- apiVersion: external.metrics.k8s.io/v1beta1
  kind: ExternalMetricValue
  metricName: s0-rabbitmq-mail
  value: "60"
  timestamp: "2026-03-02T12:00:00Z"
- apiVersion: external.metrics.k8s.io/v1beta1
  kind: ExternalMetricValue
  metricName: s0-kafka-reports
  value: "0"
  timestamp: "2026-03-02T12:00:00Z"
