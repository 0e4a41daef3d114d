apiVersion: v1
kind: List
items:
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: web-sql2psjgt-lm4hb
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: web
    usage:
      cpu: 96m
      memory: 430Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: web-sql2psjgt-6n2hk
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: web
    usage:
      cpu: 108m
      memory: 430Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: web-sql2psjgt-2rtmx
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: web
    usage:
      cpu: 99m
      memory: 430Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: web-sql2psjgt-s45d7
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: web
    usage:
      cpu: 101m
      memory: 430Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: web-worker-nwpl49fp2-49rc8
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: worker
    usage:
      cpu: 290m
      memory: 400Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: web-worker-nwpl49fp2-8sqq4
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: worker
    usage:
      cpu: 290m
      memory: 400Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-jg9d5
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
