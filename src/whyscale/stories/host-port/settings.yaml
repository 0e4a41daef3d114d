now: "2026-03-02T12:00:00Z"
kubernetesVersion: "1.34"
completeInput: true
# Upstream's defaults. GKE's own autoscaler has drained pods with local storage since 1.22.
clusterAutoscaler:
  version: "1.34"
nodeGroups:
  - name: app-dev
    selector: {cloud.google.com/gke-nodepool: app-dev}
    min: 1
    max: 12
