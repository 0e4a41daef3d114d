apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: api
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    selector:
      matchLabels:
        app: api
    template:
      metadata:
        labels:
          app: api
        annotations: {}
      spec:
        containers:
        - name: api
          image: registry.example.com/api:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 5
  status:
    replicas: 5
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: api-1
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: api
      controller: true
  spec:
    selector:
      matchLabels:
        app: api
        pod-template-hash: "1"
    template:
      metadata:
        labels:
          app: api
          pod-template-hash: "1"
        annotations: {}
      spec:
        containers:
        - name: api
          image: registry.example.com/api:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 5
  status:
    replicas: 5
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: orders
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    selector:
      matchLabels:
        app: orders
    template:
      metadata:
        labels:
          app: orders
        annotations: {}
      spec:
        containers:
        - name: orders
          image: registry.example.com/orders:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 4
  status:
    replicas: 4
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: orders-1
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: orders
      controller: true
  spec:
    selector:
      matchLabels:
        app: orders
        pod-template-hash: "1"
    template:
      metadata:
        labels:
          app: orders
          pod-template-hash: "1"
        annotations: {}
      spec:
        containers:
        - name: orders
          image: registry.example.com/orders:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 4
  status:
    replicas: 4
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: mailer
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    selector:
      matchLabels:
        app: mailer
    template:
      metadata:
        labels:
          app: mailer
        annotations: {}
      spec:
        containers:
        - name: mailer
          image: registry.example.com/mailer:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 3
  status:
    replicas: 3
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: mailer-1
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: mailer
      controller: true
  spec:
    selector:
      matchLabels:
        app: mailer
        pod-template-hash: "1"
    template:
      metadata:
        labels:
          app: mailer
          pod-template-hash: "1"
        annotations: {}
      spec:
        containers:
        - name: mailer
          image: registry.example.com/mailer:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 3
  status:
    replicas: 3
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: reports
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
  spec:
    selector:
      matchLabels:
        app: reports
    template:
      metadata:
        labels:
          app: reports
        annotations: {}
      spec:
        containers:
        - name: reports
          image: registry.example.com/reports:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 0
  status:
    replicas: 0
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: reports-1
    namespace: default
    creationTimestamp: "2026-03-01T12:00:00Z"
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: reports
      controller: true
  spec:
    selector:
      matchLabels:
        app: reports
        pod-template-hash: "1"
    template:
      metadata:
        labels:
          app: reports
          pod-template-hash: "1"
        annotations: {}
      spec:
        containers:
        - name: reports
          image: registry.example.com/reports:1.0
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
    replicas: 0
  status:
    replicas: 0
