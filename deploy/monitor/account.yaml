apiVersion: v1
kind: ServiceAccount
metadata:
  name: whyscale
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: whyscale-monitor
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: whyscale
subjects:
  - kind: ServiceAccount
    name: whyscale
