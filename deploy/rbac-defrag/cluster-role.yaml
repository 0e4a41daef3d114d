# What `whyscale defrag --apply` and `--undo` write. Bind it beside the `whyscale` role, which does the reading.
# It cannot delete a node or a pod, so every disruption goes through the Eviction API and its budgets.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: whyscale-defrag
  labels:
    app.kubernetes.io/name: whyscale
rules:
  # To cordon, mark and uncordon. RBAC cannot narrow this to those fields.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, patch]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
