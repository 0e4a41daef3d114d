apiVersion: v1
kind: List
items:
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata:
    name: default
    creationTimestamp: '2026-03-01T12:00:00Z'
  spec:
    template:
      spec:
        requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values:
          - on-demand
    disruption:
      consolidationPolicy: WhenEmptyOrUnderutilized
      consolidateAfter: 5m
    limits:
      cpu: '100'
  status:
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    name: default-7hclg
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      topology.kubernetes.io/zone: us-east-1a
  status:
    providerID: aws:///us-east-1a/i-0a1b2c3d4e5f60000
    lastPodEventTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Initialized
      status: 'True'
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    name: default-x2m4q
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      topology.kubernetes.io/zone: us-east-1b
  status:
    providerID: aws:///us-east-1b/i-0a1b2c3d4e5f60001
    lastPodEventTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Initialized
      status: 'True'
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    name: default-k9vtd
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      topology.kubernetes.io/zone: us-east-1a
  status:
    providerID: aws:///us-east-1a/i-0a1b2c3d4e5f60002
    lastPodEventTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Initialized
      status: 'True'
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    name: default-b5rzw
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      topology.kubernetes.io/zone: us-east-1b
  status:
    providerID: aws:///us-east-1b/i-0a1b2c3d4e5f60003
    lastPodEventTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Initialized
      status: 'True'
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    name: default-n8fjp
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.large
      topology.kubernetes.io/zone: us-east-1a
  status:
    providerID: aws:///us-east-1a/i-0a1b2c3d4e5f60004
    lastPodEventTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Initialized
      status: 'True'
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    name: default-q4wsc
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels:
      karpenter.sh/nodepool: default
      karpenter.sh/capacity-type: on-demand
      node.kubernetes.io/instance-type: m.xlarge
      topology.kubernetes.io/zone: us-east-1b
  status:
    providerID: aws:///us-east-1b/i-0a1b2c3d4e5f60005
    lastPodEventTime: '2026-03-01T12:00:00Z'
    conditions:
    - type: Initialized
      status: 'True'
