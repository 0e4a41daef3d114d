apiVersion: v1
kind: List
items:
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: ip-10-0-0-93.eu-central-1.compute.internal
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 298m
    memory: 720Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: ip-10-0-1-115.eu-central-1.compute.internal
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 262m
    memory: 745Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: ip-10-0-1-145.eu-central-1.compute.internal
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 190m
    memory: 540Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app1-hjh6zf995-bv6pc
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app1
    usage:
      cpu: 74m
      memory: 70Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app1-hjh6zf995-wnr9v
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app1
    usage:
      cpu: 74m
      memory: 70Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app1-hjh6zf995-xchkb
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app1
    usage:
      cpu: 74m
      memory: 70Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app2-ml9lb6hgm-dkwj2
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app2
    usage:
      cpu: 64m
      memory: 110Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app2-ml9lb6hgm-d5ftn
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app2
    usage:
      cpu: 64m
      memory: 110Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app2-ml9lb6hgm-lwd86
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app2
    usage:
      cpu: 64m
      memory: 110Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app2-ml9lb6hgm-g74v2
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app2
    usage:
      cpu: 64m
      memory: 110Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app3-zrkvf5zrp-xr72t
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app3
    usage:
      cpu: 12m
      memory: 90Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app4-4bx4z8wdc-w8nqc
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app4
    usage:
      cpu: 25m
      memory: 120Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app5-bsjkqc87d-s2q45
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app5
    usage:
      cpu: 8m
      memory: 50Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: app6-j2jwq5d7k-cwhvl
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app6
    usage:
      cpu: 10m
      memory: 80Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: coredns-wxvfrr9dh-rzkq2
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: coredns
    usage:
      cpu: 2m
      memory: 14Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: coredns-wxvfrr9dh-9sldq
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: coredns
    usage:
      cpu: 2m
      memory: 14Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: metrics-server-kdr99n78d-d2kmv
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: metrics-server
    usage:
      cpu: 4m
      memory: 22Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: cluster-autoscaler-wkfmr6ng8-xnzpn
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: cluster-autoscaler
    usage:
      cpu: 3m
      memory: 45Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: aws-node-fllmn
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: aws-node
    usage:
      cpu: 3m
      memory: 40Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: aws-node-8hbzj
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: aws-node
    usage:
      cpu: 3m
      memory: 40Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: aws-node-cn6d7
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: aws-node
    usage:
      cpu: 3m
      memory: 40Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: kube-proxy-26kcw
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: kube-proxy
    usage:
      cpu: 1m
      memory: 14Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: kube-proxy-wg9pl
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: kube-proxy
    usage:
      cpu: 1m
      memory: 14Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: kube-proxy-24pb2
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: kube-proxy
    usage:
      cpu: 1m
      memory: 14Mi
