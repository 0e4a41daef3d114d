apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 4
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - name: web
          image: registry.example.com/web:1.0
          resources:
            requests:
              cpu: 100m
              memory: 512Mi
  status:
    replicas: 4
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-sql2psjgt
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: web
      controller: true
  spec:
    replicas: 4
    selector:
      matchLabels:
        app: web
        pod-template-hash: sql2psjgt
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: sql2psjgt
      spec:
        containers:
        - name: web
          image: registry.example.com/web:1.0
          resources:
            requests:
              cpu: 100m
              memory: 512Mi
  status:
    replicas: 4
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web-worker
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web-worker
    template:
      metadata:
        labels:
          app: web-worker
      spec:
        containers:
        - name: worker
          image: registry.example.com/worker:1.0
          resources:
            requests:
              cpu: 300m
              memory: 512Mi
  status:
    replicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-worker-nwpl49fp2
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: web-worker
      controller: true
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web-worker
        pod-template-hash: nwpl49fp2
    template:
      metadata:
        labels:
          app: web-worker
          pod-template-hash: nwpl49fp2
      spec:
        containers:
        - name: worker
          image: registry.example.com/worker:1.0
          resources:
            requests:
              cpu: 300m
              memory: 512Mi
  status:
    replicas: 2
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: web
    minReplicas: 1
    maxReplicas: 10
    metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 100
  status:
    currentReplicas: 4
    desiredReplicas: 4
    currentMetrics:
    - type: Resource
      resource:
        name: cpu
        current:
          averageUtilization: 101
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
