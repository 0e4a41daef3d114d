apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-0-93.eu-central-1.compute.internal
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: ip-10-0-0-93.eu-central-1.compute.internal
      eks.amazonaws.com/nodegroup: workers
      node.kubernetes.io/instance-type: t3.medium
      topology.kubernetes.io/zone: eu-central-1a
  spec:
    providerID: aws:///eu-central-1a/i-064a149f5e3838b9e
  status:
    capacity:
      cpu: "2"
      memory: 3977916Ki
      pods: "17"
    allocatable:
      cpu: 1930m
      memory: 3422908Ki
      pods: "17"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1-eks-113cf36
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-115.eu-central-1.compute.internal
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: ip-10-0-1-115.eu-central-1.compute.internal
      eks.amazonaws.com/nodegroup: workers
      node.kubernetes.io/instance-type: t3.medium
      topology.kubernetes.io/zone: eu-central-1a
  spec:
    providerID: aws:///eu-central-1a/i-081b62bb5f86664ae
  status:
    capacity:
      cpu: "2"
      memory: 3977916Ki
      pods: "17"
    allocatable:
      cpu: 1930m
      memory: 3422908Ki
      pods: "17"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1-eks-113cf36
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-145.eu-central-1.compute.internal
    creationTimestamp: "2026-02-23T09:00:00Z"
    labels:
      kubernetes.io/hostname: ip-10-0-1-145.eu-central-1.compute.internal
      eks.amazonaws.com/nodegroup: workers
      node.kubernetes.io/instance-type: t3.medium
      topology.kubernetes.io/zone: eu-central-1a
  spec:
    providerID: aws:///eu-central-1a/i-0b00fd7bb4ecadea2
  status:
    capacity:
      cpu: "2"
      memory: 3977916Ki
      pods: "17"
    allocatable:
      cpu: 1930m
      memory: 3422908Ki
      pods: "17"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-02-23T09:00:00Z"
    nodeInfo:
      kubeletVersion: v1.34.1-eks-113cf36
