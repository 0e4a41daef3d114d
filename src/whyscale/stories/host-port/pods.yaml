apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: backend-ztvrs2q7m-jg4dl
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-8nc5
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
    name: backend-ztvrs2q7m-rmqvc
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-ct8w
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
    name: backend-ztvrs2q7m-rgm8p
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-dpjs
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
    name: backend-ztvrs2q7m-8dt45
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-dt7h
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
    name: backend-ztvrs2q7m-mmr4c
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-dthd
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
    name: backend-ztvrs2q7m-dkxcz
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-htfp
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
    name: backend-ztvrs2q7m-ltxqz
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-sttx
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
    name: backend-ztvrs2q7m-6m8mv
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: backend
      pod-template-hash: ztvrs2q7m
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: backend-ztvrs2q7m
      controller: true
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
    nodeName: gke-dev-app-dev-52e6b438-tctc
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
    name: fluentbit-rhkzn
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
    nodeName: gke-dev-app-dev-52e6b438-8nc5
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
    name: fluentbit-7rgnk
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
    nodeName: gke-dev-app-dev-52e6b438-ct8w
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
    name: fluentbit-fpsz9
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
    nodeName: gke-dev-app-dev-52e6b438-dpjs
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
    name: fluentbit-xnjdg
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
    nodeName: gke-dev-app-dev-52e6b438-dt7h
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
    name: fluentbit-wb5gk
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
    nodeName: gke-dev-app-dev-52e6b438-dthd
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
    name: fluentbit-fsvlf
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
    nodeName: gke-dev-app-dev-52e6b438-htfp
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
    name: fluentbit-68wzq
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
    nodeName: gke-dev-app-dev-52e6b438-sttx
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
    name: fluentbit-68xtn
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
    nodeName: gke-dev-app-dev-52e6b438-tctc
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
