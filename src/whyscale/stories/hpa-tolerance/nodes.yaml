apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-shop-general-66692158-78sz
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: gke-shop-general-66692158-78sz
      cloud.google.com/gke-nodepool: general
      node.kubernetes.io/instance-type: e2-standard-2
      topology.kubernetes.io/zone: us-central1-a
  spec:
    providerID: gce://example/us-central1-a/gke-shop-general-66692158-78sz
  status:
    capacity:
      cpu: "2"
      memory: 8145248Ki
      pods: "110"
    allocatable:
      cpu: 1930m
      memory: 6170976Ki
      pods: "110"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.35.0
