"""Cluster Autoscaler's other flags, from 1.18 to 1.36. They are listed only to tell them from misspellings."""

_NAMES = """
    address allowed-scheduler-names alsologtostderr async-node-groups aws-use-static-instance-list
    bulk-mig-instances-listing-enabled bypassed-scheduler-names capacity-buffer-controller-enabled
    capacity-buffer-pod-dry-run-enabled capacity-buffer-pod-injection-enabled capacity-quotas-enabled
    check-capacity-batch-processing check-capacity-processor-instance
    check-capacity-provisioning-request-batch-timebox check-capacity-provisioning-request-max-batch-size
    cloud-config cluster-name cluster-snapshot-parallelism clusterapi-cloud-config-authoritative
    cordon-node-before-terminating daemonset-eviction-for-empty-nodes daemonset-eviction-for-occupied-nodes
    debugging-snapshot-enabled drain-priority-config dynamic-node-delete-delay-after-taint-enabled
    emit-per-nodegroup-metrics enable-csi-node-aware-scheduling enable-dynamic-resource-allocation
    enable-graceful-degradation enable-proactive-scaleup enable-provisioning-requests estimator
    fastpath-binpacking-enabled feature-gates force-delete-failed-nodes force-delete-unregistered-nodes
    frequent-loops-enabled gce-concurrent-refreshes gce-expander-ephemeral-storage-support
    gce-mig-instances-min-refresh-wait-time gpu-total grpc-expander-cert grpc-expander-url
    initial-node-group-backoff-duration kube-api-content-type kube-client-burst kube-client-qps kubeconfig
    kubernetes leader-elect leader-elect-lease-duration leader-elect-renew-deadline leader-elect-resource-lock
    leader-elect-resource-name leader-elect-resource-namespace leader-elect-retry-period lease-resource-name log-dir
    log-file log-flush-frequency logging-format logtostderr max-allocatable-difference-ratio
    max-autoprovisioned-node-group-count max-binpacking-time max-bulk-soft-taint-count max-bulk-soft-taint-time
    max-empty-bulk-delete max-failing-time max-free-difference-ratio max-graceful-termination-sec max-inactivity
    max-node-group-backoff-duration max-node-skip-eval-time-tracker-enabled max-nodegroup-binpacking-duration
    max-startup-time memory-difference-ratio namespace node-autoprovisioning-enabled node-delete-delay-after-taint
    node-deletion-batcher-interval node-deletion-candidate-ttl node-deletion-delay-timeout node-group-auto-discovery
    node-group-backoff-reset-timeout node-info-cache-expire-time node-removal-latency-tracking-enabled
    parallel-drain parallel-scale-up pod-injection-limit predicate-parallelism profiling
    provisioning-request-initial-backoff-time provisioning-request-max-backoff-cache-size
    provisioning-request-max-backoff-time record-duplicated-events regional salvo-scale-up salvo-scale-up-budget
    scale-down-candidates-pool-min-count scale-down-candidates-pool-ratio scale-down-non-empty-candidates-count
    scale-down-simulation-timeout scale-from-unschedulable scale-up-from-zero
    scaleup-simulation-for-skipped-node-groups-enabled scheduler-config-file startup-taint-prefix
    status-config-map-name stderrthreshold user-agent v vmodule write-status-configmap
"""

UNMODELLED_FLAGS = frozenset(_NAMES.split())
