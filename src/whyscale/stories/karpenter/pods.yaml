apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-0
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: checkout
      pod-template-hash: '1'
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: checkout-1
      controller: true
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
    nodeName: ip-10-0-1-17
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-1
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: checkout
      pod-template-hash: '1'
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: checkout-1
      controller: true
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
    nodeName: ip-10-0-2-34
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-2
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: checkout
      pod-template-hash: '1'
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: checkout-1
      controller: true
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
    nodeName: ip-10-0-3-51
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-3
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: checkout
      pod-template-hash: '1'
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: checkout-1
      controller: true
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
    nodeName: ip-10-0-4-68
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-4
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: checkout
      pod-template-hash: '1'
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: checkout-1
      controller: true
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
    nodeName: ip-10-0-5-85
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-5
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: checkout
      pod-template-hash: '1'
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: checkout-1
      controller: true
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
    nodeName: ip-10-0-6-102
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: report-0
    namespace: finance
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: report
    annotations:
      karpenter.sh/do-not-disrupt: 'true'
    ownerReferences:
    - apiVersion: batch/v1
      kind: Job
      name: report
      controller: true
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests:
          cpu: 500m
          memory: 1Gi
    nodeName: ip-10-0-6-102
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: sessions-0
    namespace: shop
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      app: sessions
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
    ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: sessions
      controller: true
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests:
          cpu: 200m
          memory: 1Gi
    nodeName: ip-10-0-1-17
  status:
    phase: Running
    startTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
