apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: api
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: api
    template:
      metadata:
        labels:
          app: api
      spec:
        containers:
        - name: api
          image: registry.example.com/api:1.0
          resources:
            requests:
              cpu: 250m
              memory: 1000Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: api-czq2wkc8f
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: api
      controller: true
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: api
        pod-template-hash: czq2wkc8f
    template:
      metadata:
        labels:
          app: api
          pod-template-hash: czq2wkc8f
      spec:
        containers:
        - name: api
          image: registry.example.com/api:1.0
          resources:
            requests:
              cpu: 250m
              memory: 1000Mi
  status:
    replicas: 1
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: api
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: api
    minReplicas: 1
    maxReplicas: 4
    metrics:
    - type: Resource
      resource:
        name: memory
        target:
          type: Utilization
          averageUtilization: 70
    behavior:
      scaleUp:
        stabilizationWindowSeconds: 0
        policies:
        - type: Percent
          value: 100
          periodSeconds: 15
  status:
    currentReplicas: 1
    desiredReplicas: 1
    currentMetrics:
    - type: Resource
      resource:
        name: memory
        current:
          averageUtilization: 71
    conditions:
    - type: AbleToScale
      status: "True"
      reason: ReadyForNewScale
    - type: ScalingActive
      status: "True"
      reason: ValidMetricFound
    - type: ScalingLimited
      status: "False"
      reason: DesiredWithinRange
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: fluentbit
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    selector:
      matchLabels:
        k8s-app: fluentbit
    template:
      metadata:
        labels:
          k8s-app: fluentbit
      spec:
        containers:
        - name: fluentbit
          image: registry.example.com/fluentbit:1.0
          resources:
            requests:
              cpu: 100m
              memory: 200Mi
        tolerations:
        - operator: Exists
