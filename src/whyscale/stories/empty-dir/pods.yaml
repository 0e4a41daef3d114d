apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: foo-z94qhvm4z-m9ddq
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-42hj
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
    name: foo-z94qhvm4z-mr9vb
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-42hj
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
    name: foo-z94qhvm4z-7mw5f
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-42hj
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
    name: foo-z94qhvm4z-nzh7p
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-8vqf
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
    name: foo-z94qhvm4z-wd8zq
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-chnw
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
    name: foo-z94qhvm4z-2dg9b
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-chnw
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
    name: foo-z94qhvm4z-tqwvv
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-chnw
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
    name: foo-z94qhvm4z-q8gsb
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-f2zq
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
    name: foo-z94qhvm4z-4zd2f
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-f2zq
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
    name: foo-z94qhvm4z-9h6bh
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-f2zq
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
    name: foo-z94qhvm4z-r2ls5
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-lwd5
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
    name: foo-z94qhvm4z-cz7w5
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-mx72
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
    name: foo-z94qhvm4z-r56fg
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-mx72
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
    name: foo-z94qhvm4z-r62v2
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-mx72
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
    name: foo-z94qhvm4z-gfvfc
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-n4hr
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
    name: foo-z94qhvm4z-xsr26
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-n4hr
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
    name: foo-z94qhvm4z-chcdq
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-n4hr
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
    name: foo-z94qhvm4z-b7cl9
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-r7mj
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
    name: foo-z94qhvm4z-vhkr4
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-r7mj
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
    name: foo-z94qhvm4z-rjs68
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-r7mj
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
    name: foo-z94qhvm4z-77hqp
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-r9ql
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
    name: foo-z94qhvm4z-nlxph
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-srwv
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
    name: foo-z94qhvm4z-lf28w
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-srwv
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
    name: foo-z94qhvm4z-mjfq2
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-srwv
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
    name: foo-z94qhvm4z-d6gxj
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-ts8v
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
    name: foo-z94qhvm4z-z9npm
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-xrh8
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
    name: foo-z94qhvm4z-dmmqx
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-xrh8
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
    name: foo-z94qhvm4z-nrk8f
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: foo
      pod-template-hash: z94qhvm4z
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: foo-z94qhvm4z
      controller: true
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
    nodeName: gke-prod-web-000f49c8-xrh8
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
    name: fluentbit-7j6dk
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
    nodeName: gke-prod-web-000f49c8-42hj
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
    name: fluentbit-7g255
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
    nodeName: gke-prod-web-000f49c8-8vqf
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
    name: fluentbit-x8nsr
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
    nodeName: gke-prod-web-000f49c8-chnw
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
    name: fluentbit-rlk4g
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
    nodeName: gke-prod-web-000f49c8-f2zq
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
    name: fluentbit-7kbdk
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
    nodeName: gke-prod-web-000f49c8-lwd5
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
    name: fluentbit-vjkfb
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
    nodeName: gke-prod-web-000f49c8-mx72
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
    name: fluentbit-9p7vc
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
    nodeName: gke-prod-web-000f49c8-n4hr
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
    name: fluentbit-z89kg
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
    nodeName: gke-prod-web-000f49c8-r7mj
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
    name: fluentbit-8vshq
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
    nodeName: gke-prod-web-000f49c8-r9ql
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
    name: fluentbit-xk49b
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
    nodeName: gke-prod-web-000f49c8-srwv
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
    name: fluentbit-br9rj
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
    nodeName: gke-prod-web-000f49c8-ts8v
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
    name: fluentbit-qwwws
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
    nodeName: gke-prod-web-000f49c8-xrh8
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
