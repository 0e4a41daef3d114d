apiVersion: v1
kind: List
items:
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-8nc5
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 42m
    memory: 186Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-ct8w
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 45m
    memory: 220Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-dpjs
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 42m
    memory: 183Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-dt7h
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 36m
    memory: 184Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-dthd
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 36m
    memory: 208Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-htfp
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 35m
    memory: 187Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-sttx
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 40m
    memory: 218Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-dev-app-dev-52e6b438-tctc
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 31m
    memory: 186Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-jg4dl
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-rmqvc
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-rgm8p
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-8dt45
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-mmr4c
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-dkxcz
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-ltxqz
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: backend-ztvrs2q7m-6m8mv
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: backend
    usage:
      cpu: 6m
      memory: 70Mi
  - name: nginx
    usage:
      cpu: 1m
      memory: 6Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-rhkzn
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-7rgnk
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-fpsz9
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-xnjdg
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-wb5gk
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-fsvlf
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-68wzq
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-68xtn
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
