apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: app1
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: app1
    template:
      metadata:
        labels:
          app: app1
      spec:
        containers:
        - name: app1
          image: registry.example.com/app1:1.0
          resources:
            requests:
              cpu: 200m
              memory: 400Mi
  status:
    replicas: 3
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: app1-hjh6zf995
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: app1
      controller: true
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: app1
        pod-template-hash: hjh6zf995
    template:
      metadata:
        labels:
          app: app1
          pod-template-hash: hjh6zf995
      spec:
        containers:
        - name: app1
          image: registry.example.com/app1:1.0
          resources:
            requests:
              cpu: 200m
              memory: 400Mi
  status:
    replicas: 3
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: app2
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 4
    selector:
      matchLabels:
        app: app2
    template:
      metadata:
        labels:
          app: app2
      spec:
        containers:
        - name: app2
          image: registry.example.com/app2:1.0
          resources:
            requests:
              cpu: 100m
              memory: 700Mi
  status:
    replicas: 4
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: app2-ml9lb6hgm
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: app2
      controller: true
  spec:
    replicas: 4
    selector:
      matchLabels:
        app: app2
        pod-template-hash: ml9lb6hgm
    template:
      metadata:
        labels:
          app: app2
          pod-template-hash: ml9lb6hgm
      spec:
        containers:
        - name: app2
          image: registry.example.com/app2:1.0
          resources:
            requests:
              cpu: 100m
              memory: 700Mi
  status:
    replicas: 4
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: app3
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app3
    template:
      metadata:
        labels:
          app: app3
      spec:
        containers:
        - name: app3
          image: registry.example.com/app3:1.0
          resources:
            requests:
              cpu: 150m
              memory: 700Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: app3-zrkvf5zrp
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: app3
      controller: true
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app3
        pod-template-hash: zrkvf5zrp
    template:
      metadata:
        labels:
          app: app3
          pod-template-hash: zrkvf5zrp
      spec:
        containers:
        - name: app3
          image: registry.example.com/app3:1.0
          resources:
            requests:
              cpu: 150m
              memory: 700Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: app4
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app4
    template:
      metadata:
        labels:
          app: app4
      spec:
        containers:
        - name: app4
          image: registry.example.com/app4:1.0
          resources:
            requests:
              cpu: 300m
              memory: 1100Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: app4-4bx4z8wdc
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: app4
      controller: true
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app4
        pod-template-hash: "4bx4z8wdc"
    template:
      metadata:
        labels:
          app: app4
          pod-template-hash: "4bx4z8wdc"
      spec:
        containers:
        - name: app4
          image: registry.example.com/app4:1.0
          resources:
            requests:
              cpu: 300m
              memory: 1100Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: app5
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app5
    template:
      metadata:
        labels:
          app: app5
      spec:
        containers:
        - name: app5
          image: registry.example.com/app5:1.0
          resources:
            requests:
              cpu: 100m
              memory: 400Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: app5-bsjkqc87d
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: app5
      controller: true
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app5
        pod-template-hash: bsjkqc87d
    template:
      metadata:
        labels:
          app: app5
          pod-template-hash: bsjkqc87d
      spec:
        containers:
        - name: app5
          image: registry.example.com/app5:1.0
          resources:
            requests:
              cpu: 100m
              memory: 400Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: app6
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app6
    template:
      metadata:
        labels:
          app: app6
      spec:
        containers:
        - name: app6
          image: registry.example.com/app6:1.0
          resources:
            requests:
              cpu: 150m
              memory: 700Mi
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: app6-j2jwq5d7k
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: app6
      controller: true
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: app6
        pod-template-hash: j2jwq5d7k
    template:
      metadata:
        labels:
          app: app6
          pod-template-hash: j2jwq5d7k
      spec:
        containers:
        - name: app6
          image: registry.example.com/app6:1.0
          resources:
            requests:
              cpu: 150m
              memory: 700Mi
  status:
    replicas: 1
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: app1
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: app1
    minReplicas: 3
    maxReplicas: 6
    metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 60
  status:
    currentReplicas: 3
    desiredReplicas: 3
    currentMetrics:
    - type: Resource
      resource:
        name: cpu
        current:
          averageUtilization: 37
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
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: app2
    namespace: default
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: app2
    minReplicas: 1
    maxReplicas: 6
    metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 60
  status:
    currentReplicas: 4
    desiredReplicas: 4
    currentMetrics:
    - type: Resource
      resource:
        name: cpu
        current:
          averageUtilization: 64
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
  kind: Deployment
  metadata:
    name: coredns
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 2
    selector:
      matchLabels:
        k8s-app: kube-dns
    template:
      metadata:
        labels:
          k8s-app: kube-dns
      spec:
        containers:
        - name: coredns
          image: registry.example.com/coredns:1.0
          resources:
            requests:
              cpu: 100m
              memory: 70Mi
  status:
    replicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: coredns-wxvfrr9dh
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: coredns
      controller: true
  spec:
    replicas: 2
    selector:
      matchLabels:
        k8s-app: kube-dns
        pod-template-hash: wxvfrr9dh
    template:
      metadata:
        labels:
          k8s-app: kube-dns
          pod-template-hash: wxvfrr9dh
      spec:
        containers:
        - name: coredns
          image: registry.example.com/coredns:1.0
          resources:
            requests:
              cpu: 100m
              memory: 70Mi
  status:
    replicas: 2
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: metrics-server
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 1
    selector:
      matchLabels:
        k8s-app: metrics-server
    template:
      metadata:
        labels:
          k8s-app: metrics-server
      spec:
        containers:
        - name: metrics-server
          image: registry.example.com/metrics-server:1.0
          resources:
            requests:
              cpu: 50m
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: metrics-server-kdr99n78d
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: metrics-server
      controller: true
  spec:
    replicas: 1
    selector:
      matchLabels:
        k8s-app: metrics-server
        pod-template-hash: kdr99n78d
    template:
      metadata:
        labels:
          k8s-app: metrics-server
          pod-template-hash: kdr99n78d
      spec:
        containers:
        - name: metrics-server
          image: registry.example.com/metrics-server:1.0
          resources:
            requests:
              cpu: 50m
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: cluster-autoscaler
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: cluster-autoscaler
    template:
      metadata:
        labels:
          app: cluster-autoscaler
      spec:
        containers:
        - name: cluster-autoscaler
          image: registry.example.com/autoscaling/cluster-autoscaler:v1.34.1
          resources:
            requests:
              cpu: 100m
          command:
          - "./cluster-autoscaler"
          - "--cloud-provider=aws"
          - "--nodes=1:5:workers"
          - "--v=4"
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: cluster-autoscaler-wkfmr6ng8
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: cluster-autoscaler
      controller: true
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: cluster-autoscaler
        pod-template-hash: wkfmr6ng8
    template:
      metadata:
        labels:
          app: cluster-autoscaler
          pod-template-hash: wkfmr6ng8
      spec:
        containers:
        - name: cluster-autoscaler
          image: registry.example.com/autoscaling/cluster-autoscaler:v1.34.1
          resources:
            requests:
              cpu: 100m
          command:
          - "./cluster-autoscaler"
          - "--cloud-provider=aws"
          - "--nodes=1:5:workers"
          - "--v=4"
  status:
    replicas: 1
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: aws-node
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    selector:
      matchLabels:
        k8s-app: aws-node
    template:
      metadata:
        labels:
          k8s-app: aws-node
      spec:
        containers:
        - name: aws-node
          image: registry.example.com/aws-node:1.0
          resources:
            requests:
              cpu: 10m
        tolerations:
        - operator: Exists
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: kube-proxy
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    selector:
      matchLabels:
        k8s-app: kube-proxy
    template:
      metadata:
        labels:
          k8s-app: kube-proxy
      spec:
        containers:
        - name: kube-proxy
          image: registry.example.com/kube-proxy:1.0
          resources:
            requests:
              cpu: 100m
        tolerations:
        - operator: Exists
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: kube-dns
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: kube-dns
  status:
    observedGeneration: 1
    disruptionsAllowed: 1
    currentHealthy: 2
    desiredHealthy: 1
    expectedPods: 2
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: kube-dns-autoscaler
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: kube-dns-autoscaler
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: heapster
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: heapster
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: metrics-server
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: metric-server
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: event-exporter
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: event-exporter
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: l7-default-backend
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: glbc
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: fluentd-gcp-scaler
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: fluentd-gcp-scaler
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: stackdriver-metadata-agent
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: stackdriver-metadata-agent
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: calico-typha
    namespace: kube-system
    creationTimestamp: "2026-02-23T09:00:00Z"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        k8s-app: calico-typha
  status:
    observedGeneration: 1
    disruptionsAllowed: 0
    currentHealthy: 0
    desiredHealthy: 0
    expectedPods: 0
