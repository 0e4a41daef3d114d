apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: app1-hjh6zf995-bv6pc
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app1
      pod-template-hash: hjh6zf995
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app1-hjh6zf995
      controller: true
  spec:
    containers:
    - name: app1
      image: registry.example.com/app1:1.0
      resources:
        requests:
          cpu: 200m
          memory: 400Mi
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: app1-hjh6zf995-wnr9v
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app1
      pod-template-hash: hjh6zf995
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app1-hjh6zf995
      controller: true
  spec:
    containers:
    - name: app1
      image: registry.example.com/app1:1.0
      resources:
        requests:
          cpu: 200m
          memory: 400Mi
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: app1-hjh6zf995-xchkb
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app1
      pod-template-hash: hjh6zf995
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app1-hjh6zf995
      controller: true
  spec:
    containers:
    - name: app1
      image: registry.example.com/app1:1.0
      resources:
        requests:
          cpu: 200m
          memory: 400Mi
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: app2-ml9lb6hgm-dkwj2
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app2
      pod-template-hash: ml9lb6hgm
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app2-ml9lb6hgm
      controller: true
  spec:
    containers:
    - name: app2
      image: registry.example.com/app2:1.0
      resources:
        requests:
          cpu: 100m
          memory: 700Mi
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: app2-ml9lb6hgm-d5ftn
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app2
      pod-template-hash: ml9lb6hgm
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app2-ml9lb6hgm
      controller: true
  spec:
    containers:
    - name: app2
      image: registry.example.com/app2:1.0
      resources:
        requests:
          cpu: 100m
          memory: 700Mi
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: app2-ml9lb6hgm-lwd86
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app2
      pod-template-hash: ml9lb6hgm
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app2-ml9lb6hgm
      controller: true
  spec:
    containers:
    - name: app2
      image: registry.example.com/app2:1.0
      resources:
        requests:
          cpu: 100m
          memory: 700Mi
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: app2-ml9lb6hgm-g74v2
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app2
      pod-template-hash: ml9lb6hgm
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app2-ml9lb6hgm
      controller: true
  spec:
    containers:
    - name: app2
      image: registry.example.com/app2:1.0
      resources:
        requests:
          cpu: 100m
          memory: 700Mi
    nodeName: ip-10-0-1-145.eu-central-1.compute.internal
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
    name: app3-zrkvf5zrp-xr72t
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app3
      pod-template-hash: zrkvf5zrp
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app3-zrkvf5zrp
      controller: true
  spec:
    containers:
    - name: app3
      image: registry.example.com/app3:1.0
      resources:
        requests:
          cpu: 150m
          memory: 700Mi
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: app4-4bx4z8wdc-w8nqc
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app4
      pod-template-hash: "4bx4z8wdc"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app4-4bx4z8wdc
      controller: true
  spec:
    containers:
    - name: app4
      image: registry.example.com/app4:1.0
      resources:
        requests:
          cpu: 300m
          memory: 1100Mi
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: app5-bsjkqc87d-s2q45
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app5
      pod-template-hash: bsjkqc87d
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app5-bsjkqc87d
      controller: true
  spec:
    containers:
    - name: app5
      image: registry.example.com/app5:1.0
      resources:
        requests:
          cpu: 100m
          memory: 400Mi
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: app6-j2jwq5d7k-cwhvl
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: app6
      pod-template-hash: j2jwq5d7k
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: app6-j2jwq5d7k
      controller: true
  spec:
    containers:
    - name: app6
      image: registry.example.com/app6:1.0
      resources:
        requests:
          cpu: 150m
          memory: 700Mi
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: coredns-wxvfrr9dh-rzkq2
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: kube-dns
      pod-template-hash: wxvfrr9dh
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: coredns-wxvfrr9dh
      controller: true
  spec:
    containers:
    - name: coredns
      image: registry.example.com/coredns:1.0
      resources:
        requests:
          cpu: 100m
          memory: 70Mi
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: coredns-wxvfrr9dh-9sldq
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: kube-dns
      pod-template-hash: wxvfrr9dh
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: coredns-wxvfrr9dh
      controller: true
  spec:
    containers:
    - name: coredns
      image: registry.example.com/coredns:1.0
      resources:
        requests:
          cpu: 100m
          memory: 70Mi
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: metrics-server-kdr99n78d-d2kmv
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: metrics-server
      pod-template-hash: kdr99n78d
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: metrics-server-kdr99n78d
      controller: true
  spec:
    containers:
    - name: metrics-server
      image: registry.example.com/metrics-server:1.0
      resources:
        requests:
          cpu: 50m
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: cluster-autoscaler-wkfmr6ng8-xnzpn
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: cluster-autoscaler
      pod-template-hash: wkfmr6ng8
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: cluster-autoscaler-wkfmr6ng8
      controller: true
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
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: aws-node-fllmn
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: aws-node
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: aws-node
      controller: true
  spec:
    containers:
    - name: aws-node
      image: registry.example.com/aws-node:1.0
      resources:
        requests:
          cpu: 10m
    tolerations:
    - operator: Exists
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: aws-node-8hbzj
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: aws-node
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: aws-node
      controller: true
  spec:
    containers:
    - name: aws-node
      image: registry.example.com/aws-node:1.0
      resources:
        requests:
          cpu: 10m
    tolerations:
    - operator: Exists
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: aws-node-cn6d7
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: aws-node
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: aws-node
      controller: true
  spec:
    containers:
    - name: aws-node
      image: registry.example.com/aws-node:1.0
      resources:
        requests:
          cpu: 10m
    tolerations:
    - operator: Exists
    nodeName: ip-10-0-1-145.eu-central-1.compute.internal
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
    name: kube-proxy-26kcw
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: kube-proxy
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: kube-proxy
      controller: true
  spec:
    containers:
    - name: kube-proxy
      image: registry.example.com/kube-proxy:1.0
      resources:
        requests:
          cpu: 100m
    tolerations:
    - operator: Exists
    nodeName: ip-10-0-0-93.eu-central-1.compute.internal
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
    name: kube-proxy-wg9pl
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: kube-proxy
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: kube-proxy
      controller: true
  spec:
    containers:
    - name: kube-proxy
      image: registry.example.com/kube-proxy:1.0
      resources:
        requests:
          cpu: 100m
    tolerations:
    - operator: Exists
    nodeName: ip-10-0-1-115.eu-central-1.compute.internal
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
    name: kube-proxy-24pb2
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: kube-proxy
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: kube-proxy
      controller: true
  spec:
    containers:
    - name: kube-proxy
      image: registry.example.com/kube-proxy:1.0
      resources:
        requests:
          cpu: 100m
    tolerations:
    - operator: Exists
    nodeName: ip-10-0-1-145.eu-central-1.compute.internal
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
