apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-prod-web-000f49c8-42hj
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-42hj
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-42hj
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-8vqf
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-8vqf
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-8vqf
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-chnw
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-chnw
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-chnw
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-f2zq
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-f2zq
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-f2zq
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-lwd5
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-lwd5
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-lwd5
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-mx72
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-mx72
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-mx72
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-n4hr
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-n4hr
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-n4hr
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-r7mj
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-r7mj
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-r7mj
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-r9ql
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-r9ql
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-r9ql
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-srwv
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-srwv
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-srwv
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-ts8v
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-ts8v
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-ts8v
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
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
    name: gke-prod-web-000f49c8-xrh8
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-prod-web-000f49c8-xrh8
      cloud.google.com/gke-nodepool: web
      node.kubernetes.io/instance-type: n1-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-prod-web-000f49c8-xrh8
  status:
    capacity:
      cpu: "2"
      memory: 7652468Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 5778292Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
