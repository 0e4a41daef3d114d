apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-8nc5
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-8nc5
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-8nc5
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-ct8w
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-ct8w
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-ct8w
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-dpjs
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-dpjs
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-dpjs
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-dt7h
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-dt7h
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-dt7h
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-dthd
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-dthd
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-dthd
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-htfp
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-htfp
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-htfp
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-sttx
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-sttx
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-sttx
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-dev-app-dev-52e6b438-tctc
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-dev-app-dev-52e6b438-tctc
      cloud.google.com/gke-nodepool: app-dev
      node.kubernetes.io/instance-type: n1-standard-1
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-dev-app-dev-52e6b438-tctc
    taints:
    - key: workload
      value: dev
      effect: NoSchedule
  status:
    capacity:
      cpu: "1"
      memory: 3781556Ki
      pods: "110"
    allocatable:
      cpu: 940m
      memory: 2702196Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
