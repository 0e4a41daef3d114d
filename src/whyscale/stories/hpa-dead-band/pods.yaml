apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-sql2psjgt-lm4hb
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: web
      pod-template-hash: sql2psjgt
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-sql2psjgt
      controller: true
  spec:
    containers:
    - name: web
      image: registry.example.com/web:1.0
      resources:
        requests:
          cpu: 100m
          memory: 512Mi
    nodeName: gke-shop-general-2ad64ce9-wdr4
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-sql2psjgt-6n2hk
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: web
      pod-template-hash: sql2psjgt
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-sql2psjgt
      controller: true
  spec:
    containers:
    - name: web
      image: registry.example.com/web:1.0
      resources:
        requests:
          cpu: 100m
          memory: 512Mi
    nodeName: gke-shop-general-2ad64ce9-wdr4
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-sql2psjgt-2rtmx
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: web
      pod-template-hash: sql2psjgt
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-sql2psjgt
      controller: true
  spec:
    containers:
    - name: web
      image: registry.example.com/web:1.0
      resources:
        requests:
          cpu: 100m
          memory: 512Mi
    nodeName: gke-shop-general-2ad64ce9-wdr4
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-sql2psjgt-s45d7
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: web
      pod-template-hash: sql2psjgt
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-sql2psjgt
      controller: true
  spec:
    containers:
    - name: web
      image: registry.example.com/web:1.0
      resources:
        requests:
          cpu: 100m
          memory: 512Mi
    nodeName: gke-shop-general-2ad64ce9-wdr4
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-worker-nwpl49fp2-49rc8
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: web-worker
      pod-template-hash: nwpl49fp2
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-worker-nwpl49fp2
      controller: true
  spec:
    containers:
    - name: worker
      image: registry.example.com/worker:1.0
      resources:
        requests:
          cpu: 300m
          memory: 512Mi
    nodeName: gke-shop-general-2ad64ce9-wdr4
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-worker-nwpl49fp2-8sqq4
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: web-worker
      pod-template-hash: nwpl49fp2
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-worker-nwpl49fp2
      controller: true
  spec:
    containers:
    - name: worker
      image: registry.example.com/worker:1.0
      resources:
        requests:
          cpu: 300m
          memory: 512Mi
    nodeName: gke-shop-general-2ad64ce9-wdr4
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: fluentbit-jg9d5
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: fluentbit
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: fluentbit
      controller: true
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
    nodeName: gke-shop-general-2ad64ce9-wdr4
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
