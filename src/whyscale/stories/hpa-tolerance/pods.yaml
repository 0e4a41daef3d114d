apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-czq2wkc8f-qmlz9
    namespace: default
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      app: api
      pod-template-hash: czq2wkc8f
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-czq2wkc8f
      controller: true
  spec:
    containers:
    - name: api
      image: registry.example.com/api:1.0
      resources:
        requests:
          cpu: 250m
          memory: 1000Mi
    nodeName: gke-shop-general-66692158-78sz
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
    name: fluentbit-kwltn
    namespace: kube-system
    creationTimestamp: "2026-03-01T09:00:00Z"
    labels:
      k8s-app: fluentbit
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: fluentbit
      controller: true
  spec:
    containers:
    - name: fluentbit
      image: registry.example.com/fluentbit:1.0
      resources:
        requests:
          cpu: 100m
          memory: 200Mi
    tolerations:
    - operator: Exists
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T09:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T09:00:00Z"
