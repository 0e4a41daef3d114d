# The autoscaler's version, flags and group are read from its own Deployment.
now: "2026-03-02T12:00:00Z"
kubernetesVersion: "1.34"
completeInput: true
