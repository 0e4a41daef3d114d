apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-17
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      kubernetes.io/hostname: ip-10-0-1-17
      topology.kubernetes.io/zone: us-east-1a
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      karpenter.sh/registered: 'true'
      karpenter.sh/initialized: 'true'
  spec:
    providerID: aws:///us-east-1a/i-0a1b2c3d4e5f60000
  status:
    capacity:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    allocatable:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-2-34
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      kubernetes.io/hostname: ip-10-0-2-34
      topology.kubernetes.io/zone: us-east-1b
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      karpenter.sh/registered: 'true'
      karpenter.sh/initialized: 'true'
  spec:
    providerID: aws:///us-east-1b/i-0a1b2c3d4e5f60001
  status:
    capacity:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    allocatable:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-3-51
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      kubernetes.io/hostname: ip-10-0-3-51
      topology.kubernetes.io/zone: us-east-1a
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      karpenter.sh/registered: 'true'
      karpenter.sh/initialized: 'true'
  spec:
    providerID: aws:///us-east-1a/i-0a1b2c3d4e5f60002
  status:
    capacity:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    allocatable:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-4-68
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      kubernetes.io/hostname: ip-10-0-4-68
      topology.kubernetes.io/zone: us-east-1b
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      karpenter.sh/registered: 'true'
      karpenter.sh/initialized: 'true'
  spec:
    providerID: aws:///us-east-1b/i-0a1b2c3d4e5f60003
  status:
    capacity:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    allocatable:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-5-85
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      kubernetes.io/hostname: ip-10-0-5-85
      topology.kubernetes.io/zone: us-east-1a
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      karpenter.sh/registered: 'true'
      karpenter.sh/initialized: 'true'
  spec:
    providerID: aws:///us-east-1a/i-0a1b2c3d4e5f60004
  status:
    capacity:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    allocatable:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
    nodeInfo:
      kubeletVersion: v1.34.1
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-6-102
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      kubernetes.io/hostname: ip-10-0-6-102
      topology.kubernetes.io/zone: us-east-1b
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.xlarge
      karpenter.sh/registered: 'true'
      karpenter.sh/initialized: 'true'
  spec:
    providerID: aws:///us-east-1b/i-0a1b2c3d4e5f60005
  status:
    capacity:
      cpu: '4'
      memory: 16Gi
      pods: '110'
    allocatable:
      cpu: '4'
      memory: 16Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2026-03-01T12:00:00Z'
    nodeInfo:
      kubeletVersion: v1.34.1
