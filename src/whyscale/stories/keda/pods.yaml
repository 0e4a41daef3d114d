apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-0
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: api
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-1
      controller: true
  spec:
    containers:
    - name: api
      image: registry.example.com/api:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-1
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: api
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-1
      controller: true
  spec:
    containers:
    - name: api
      image: registry.example.com/api:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-2
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: api
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-1
      controller: true
  spec:
    containers:
    - name: api
      image: registry.example.com/api:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-3
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: api
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-1
      controller: true
  spec:
    containers:
    - name: api
      image: registry.example.com/api:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-4
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: api
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-1
      controller: true
  spec:
    containers:
    - name: api
      image: registry.example.com/api:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: orders-0
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: orders
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: orders-1
      controller: true
  spec:
    containers:
    - name: orders
      image: registry.example.com/orders:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: orders-1
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: orders
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: orders-1
      controller: true
  spec:
    containers:
    - name: orders
      image: registry.example.com/orders:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: orders-2
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: orders
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: orders-1
      controller: true
  spec:
    containers:
    - name: orders
      image: registry.example.com/orders:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: orders-3
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: orders
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: orders-1
      controller: true
  spec:
    containers:
    - name: orders
      image: registry.example.com/orders:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: mailer-0
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: mailer
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: mailer-1
      controller: true
  spec:
    containers:
    - name: mailer
      image: registry.example.com/mailer:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: mailer-1
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: mailer
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: mailer-1
      controller: true
  spec:
    containers:
    - name: mailer
      image: registry.example.com/mailer:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    name: mailer-2
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    labels:
      app: mailer
      pod-template-hash: "1"
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: mailer-1
      controller: true
  spec:
    containers:
    - name: mailer
      image: registry.example.com/mailer:1.0
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
    nodeName: gke-shop-general-66692158-78sz
  status:
    phase: Running
    startTime: "2026-03-01T12:00:00Z"
    conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-01T12:00:00Z"
