# Everything that whyscale reads. No writes, no Secrets, and no ConfigMaps but Cluster Autoscaler's two.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: whyscale
  labels:
    app.kubernetes.io/name: whyscale
rules:
  - apiGroups: [""]
    resources:
      - events
      - limitranges
      - namespaces
      - nodes
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - replicationcontrollers
      - services
    verbs: [list]
  # Add your own name here if the autoscaler runs with --status-config-map-name.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cluster-autoscaler-status, cluster-autoscaler-priority-expander]
    verbs: [get]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [list]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments]
    verbs: [list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list]
  - apiGroups: [karpenter.sh]
    resources: [nodeclaims, nodepools]
    verbs: [list]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes, pods]
    verbs: [list]
  # In these two APIs, the metrics that HPAs name take the place of resources.
  - apiGroups: [custom.metrics.k8s.io]
    resources: ["*"]
    verbs: [get]
  - apiGroups: [external.metrics.k8s.io]
    resources: ["*"]
    verbs: [list]
  # The pod selector of an HPA's target, when that is a custom resource.
  - apiGroups: ["*"]
    resources: ["*/scale"]
    verbs: [get]
