apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: foo
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 28
    selector:
      matchLabels:
        app: foo
    template:
      metadata:
        labels:
          app: foo
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
          resources:
            requests:
              cpu: 200m
              memory: 1200M
        - name: log-shipper
          image: registry.example.com/log-shipper:1.0
          resources:
            requests:
              cpu: 10m
        - name: log-rotator
          image: registry.example.com/log-rotator:1.0
          resources:
            requests:
              cpu: 10m
        volumes:
        - name: shared-logs
          emptyDir: {}
  status:
    replicas: 28
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: foo-z94qhvm4z
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: foo
      controller: true
  spec:
    replicas: 28
    selector:
      matchLabels:
        app: foo
        pod-template-hash: z94qhvm4z
    template:
      metadata:
        labels:
          app: foo
          pod-template-hash: z94qhvm4z
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
          resources:
            requests:
              cpu: 200m
              memory: 1200M
        - name: log-shipper
          image: registry.example.com/log-shipper:1.0
          resources:
            requests:
              cpu: 10m
        - name: log-rotator
          image: registry.example.com/log-rotator:1.0
          resources:
            requests:
              cpu: 10m
        volumes:
        - name: shared-logs
          emptyDir: {}
  status:
    replicas: 28
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata:
    name: foo
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: foo
    minReplicas: 1
    maxReplicas: 60
    targetCPUUtilizationPercentage: 80
  status:
    currentReplicas: 28
    desiredReplicas: 28
    currentCPUUtilizationPercentage: 76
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
