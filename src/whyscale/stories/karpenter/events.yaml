apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata:
    name: ip-10-0-1-17.1
    namespace: default
  involvedObject:
    kind: Node
    name: ip-10-0-1-17
  reason: Unconsolidatable
  message: Can't replace with a cheaper node
  source:
    component: karpenter
  lastTimestamp: '2026-03-02T11:55:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: ip-10-0-2-34.1
    namespace: default
  involvedObject:
    kind: Node
    name: ip-10-0-2-34
  reason: Unconsolidatable
  message: Can't replace with a cheaper node
  source:
    component: karpenter
  lastTimestamp: '2026-03-02T11:55:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: ip-10-0-3-51.1
    namespace: default
  involvedObject:
    kind: Node
    name: ip-10-0-3-51
  reason: Unconsolidatable
  message: Can't replace with a cheaper node
  source:
    component: karpenter
  lastTimestamp: '2026-03-02T11:55:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: ip-10-0-4-68.1
    namespace: default
  involvedObject:
    kind: Node
    name: ip-10-0-4-68
  reason: Unconsolidatable
  message: Can't replace with a cheaper node
  source:
    component: karpenter
  lastTimestamp: '2026-03-02T11:55:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: ip-10-0-5-85.1
    namespace: default
  involvedObject:
    kind: Node
    name: ip-10-0-5-85
  reason: Unconsolidatable
  message: Can't replace with a cheaper node
  source:
    component: karpenter
  lastTimestamp: '2026-03-02T11:55:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: ip-10-0-6-102.1
    namespace: default
  involvedObject:
    kind: Node
    name: ip-10-0-6-102
  reason: DisruptionBlocked
  message: Pod has "karpenter.sh/do-not-disrupt" annotation (Pod=finance/report-0)
  source:
    component: karpenter
  lastTimestamp: '2026-03-02T11:55:00Z'
