apiVersion: v1
kind: List
items:
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata:
    name: api
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    scaleTargetRef:
      name: api
    triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: "sum(rate(http_requests_total[2m]))"
        threshold: "100"
    minReplicaCount: 2
    maxReplicaCount: 20
    cooldownPeriod: 1800
  status:
    conditions:
    - type: Ready
      status: "True"
      reason: ScaledObjectReady
    - type: Active
      status: "True"
    lastActiveTime: "2026-03-02T11:59:50Z"
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: keda-hpa-api
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      name: api
      controller: true
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: api
    minReplicas: 2
    maxReplicas: 20
    metrics:
    - type: External
      external:
        metric:
          name: s0-prometheus
        target:
          type: AverageValue
          averageValue: "100"
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata:
    name: orders
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    scaleTargetRef:
      name: orders
    triggers:
    - type: kafka
      metadata:
        topic: orders
        lagThreshold: "10"
        activationLagThreshold: "5"
    maxReplicaCount: 12
  status:
    conditions:
    - type: Ready
      status: "True"
      reason: ScaledObjectReady
    - type: Active
      status: "False"
    lastActiveTime: "2026-03-02T11:57:00Z"
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: keda-hpa-orders
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      name: orders
      controller: true
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: orders
    minReplicas: 1
    maxReplicas: 12
    metrics:
    - type: External
      external:
        metric:
          name: s0-kafka-orders
        target:
          type: AverageValue
          averageValue: "10"
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata:
    name: mailer
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    scaleTargetRef:
      name: mailer
    triggers:
    - type: rabbitmq
      metadata:
        queueName: mail
        mode: QueueLength
        value: "20"
    maxReplicaCount: 10
    fallback:
      failureThreshold: 3
      replicas: 3
  status:
    conditions:
    - type: Ready
      status: "True"
      reason: ScaledObjectReady
    - type: Active
      status: "False"
    - type: Fallback
      status: "True"
      reason: FallbackExists
    health:
      s0-rabbitmq-mail:
        numberOfFailures: 12
        status: Failing
    lastActiveTime: "2026-03-02T11:45:00Z"
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: keda-hpa-mailer
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      name: mailer
      controller: true
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: mailer
    minReplicas: 1
    maxReplicas: 10
    metrics:
    - type: External
      external:
        metric:
          name: s0-rabbitmq-mail
        target:
          type: AverageValue
          averageValue: "20"
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata:
    name: reports
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    scaleTargetRef:
      name: reports
    triggers:
    - type: kafka
      metadata:
        topic: reports
        lagThreshold: "10"
    maxReplicaCount: 4
  status:
    conditions:
    - type: Ready
      status: "True"
      reason: ScaledObjectReady
    - type: Active
      status: "False"
    lastActiveTime: "2026-03-02T10:00:00Z"
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: keda-hpa-reports
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      name: reports
      controller: true
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: reports
    minReplicas: 1
    maxReplicas: 4
    metrics:
    - type: External
      external:
        metric:
          name: s0-kafka-reports
        target:
          type: AverageValue
          averageValue: "10"
