apiVersion: v1
kind: List
items:
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-42hj
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-8vqf
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 213m
    memory: 1210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-chnw
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-f2zq
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-lwd5
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 213m
    memory: 1210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-mx72
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-n4hr
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-r7mj
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-r9ql
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 213m
    memory: 1210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-srwv
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-ts8v
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 213m
    memory: 1210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    name: gke-prod-web-000f49c8-xrh8
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  usage:
    cpu: 549m
    memory: 3210Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-m9ddq
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-mr9vb
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-7mw5f
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-nzh7p
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-wd8zq
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-2dg9b
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-tqwvv
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-q8gsb
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-4zd2f
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-9h6bh
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-r2ls5
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-cz7w5
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-r56fg
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-r62v2
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-gfvfc
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-xsr26
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-chcdq
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-b7cl9
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-vhkr4
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-rjs68
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-77hqp
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-nlxph
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-lf28w
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-mjfq2
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-d6gxj
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-z9npm
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-dmmqx
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: foo-z94qhvm4z-nrk8f
    namespace: default
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: app
    usage:
      cpu: 160m
      memory: 960Mi
  - name: log-shipper
    usage:
      cpu: 4m
      memory: 20Mi
  - name: log-rotator
    usage:
      cpu: 4m
      memory: 20Mi
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata:
    name: fluentbit-7j6dk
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
    name: fluentbit-7g255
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
    name: fluentbit-x8nsr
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
    name: fluentbit-rlk4g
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
    name: fluentbit-7kbdk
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
    name: fluentbit-vjkfb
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
    name: fluentbit-9p7vc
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
    name: fluentbit-z89kg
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
    name: fluentbit-8vshq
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
    name: fluentbit-xk49b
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
    name: fluentbit-br9rj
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
    name: fluentbit-qwwws
    namespace: kube-system
  timestamp: "2026-03-02T12:00:00Z"
  window: 15s
  containers:
  - name: fluentbit
    usage:
      cpu: 4m
      memory: 30Mi
