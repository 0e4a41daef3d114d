now: "2026-03-02T12:00:00Z"
kubernetesVersion: "1.35"
completeInput: true
clusterAutoscaler:
  version: "1.35"
nodeGroups:
  - name: general
    selector: {cloud.google.com/gke-nodepool: general}
    min: 1
    max: 3
