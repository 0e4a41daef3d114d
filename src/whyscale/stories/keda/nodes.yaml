apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-shop-general-66692158-78sz
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      kubernetes.io/hostname: gke-shop-general-66692158-78sz
      cloud.google.com/gke-nodepool: general
      topology.kubernetes.io/zone: us-central1-a
  spec: {}
  status:
    capacity:
      cpu: "4"
      memory: 16Gi
      pods: "110"
    allocatable:
      cpu: "4"
      memory: 16Gi
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1
