apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: backend
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 8
    selector:
      matchLabels:
        app: backend
    template:
      metadata:
        labels:
          app: backend
      spec:
        initContainers:
        - name: wait-for-database
          image: registry.example.com/wait-for-database:1.0
        containers:
        - name: backend
          image: registry.example.com/backend:1.0
          resources:
            requests:
              cpu: 50m
              memory: 200M
          ports:
          - name: probe-port
            containerPort: 8080
            hostPort: 8080
            protocol: TCP
        - name: nginx
          image: registry.example.com/nginx:1.0
          resources:
            requests:
              cpu: 20m
              memory: 400M
          ports:
          - containerPort: 80
            protocol: TCP
        volumes:
        - name: static-shared-data
          emptyDir: {}
        nodeSelector:
          cloud.google.com/gke-nodepool: app-dev
        tolerations:
        - key: workload
          operator: Equal
          value: dev
          effect: NoSchedule
  status:
    replicas: 8
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: backend-ztvrs2q7m
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: backend
      controller: true
  spec:
    replicas: 8
    selector:
      matchLabels:
        app: backend
        pod-template-hash: ztvrs2q7m
    template:
      metadata:
        labels:
          app: backend
          pod-template-hash: ztvrs2q7m
      spec:
        initContainers:
        - name: wait-for-database
          image: registry.example.com/wait-for-database:1.0
        containers:
        - name: backend
          image: registry.example.com/backend:1.0
          resources:
            requests:
              cpu: 50m
              memory: 200M
          ports:
          - name: probe-port
            containerPort: 8080
            hostPort: 8080
            protocol: TCP
        - name: nginx
          image: registry.example.com/nginx:1.0
          resources:
            requests:
              cpu: 20m
              memory: 400M
          ports:
          - containerPort: 80
            protocol: TCP
        volumes:
        - name: static-shared-data
          emptyDir: {}
        nodeSelector:
          cloud.google.com/gke-nodepool: app-dev
        tolerations:
        - key: workload
          operator: Equal
          value: dev
          effect: NoSchedule
  status:
    replicas: 8
- apiVersion: autoscaling/v2beta1
  kind: HorizontalPodAutoscaler
  metadata:
    name: backend
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: backend
    minReplicas: 8
    maxReplicas: 12
    metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 50
  status:
    currentReplicas: 8
    desiredReplicas: 8
    currentMetrics:
    - type: Resource
      resource:
        name: cpu
        currentAverageUtilization: 10
        currentAverageValue: 7m
    conditions:
    - type: AbleToScale
      status: "True"
      reason: ReadyForNewScale
    - type: ScalingActive
      status: "True"
      reason: ValidMetricFound
    - type: ScalingLimited
      status: "True"
      reason: TooFewReplicas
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
