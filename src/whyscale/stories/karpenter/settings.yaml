now: "2026-03-02T12:00:00Z"
kubernetesVersion: "1.34"
completeInput: true
karpenter:
  version: "1.13"
  flags: {preference-policy: Respect, feature-gates: SpotToSpotConsolidation=false}
# The types and their prices are made up. An offering with no zone stands for every zone.
instanceTypes:
  - name: m.large
    capacity: {cpu: "2", memory: 8Gi, pods: "110"}
    offerings: [{price: 0.1}]
  - name: m.xlarge
    capacity: {cpu: "4", memory: 16Gi, pods: "110"}
    offerings: [{price: 0.2}]
