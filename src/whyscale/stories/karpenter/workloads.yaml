apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: checkout
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
  spec:
    selector:
      matchLabels:
        app: checkout
    template:
      metadata:
        labels:
          app: checkout
        annotations: {}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app: checkout
                topologyKey: kubernetes.io/hostname
    replicas: 6
  status:
    replicas: 6
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: checkout-1
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: checkout
      controller: true
  spec:
    selector:
      matchLabels:
        app: checkout
        pod-template-hash: '1'
    template:
      metadata:
        labels:
          app: checkout
          pod-template-hash: '1'
        annotations: {}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app: checkout
                topologyKey: kubernetes.io/hostname
    replicas: 6
  status:
    replicas: 6
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: report
    namespace: finance
    creationTimestamp: '2026-03-01T12:00:00Z'
  spec:
    selector:
      matchLabels:
        app: report
    template:
      metadata:
        labels:
          app: report
        annotations:
          karpenter.sh/do-not-disrupt: 'true'
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
  status: {}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: sessions
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
  spec:
    selector:
      matchLabels:
        app: sessions
    template:
      metadata:
        labels:
          app: sessions
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests:
              cpu: 200m
              memory: 1Gi
    replicas: 1
  status:
    replicas: 1
