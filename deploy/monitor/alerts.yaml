# A Prometheus rule file. Its `groups` also serve as the `spec` of a PrometheusRule.
# A stale answer raises only WhyscaleStale, since what it says of the cluster may no longer be so.
groups:
  - name: whyscale
    rules:
      - alert: WhyscaleAbsent
        expr: absent(whyscale_stale)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: No whyscale monitor is being scraped.

      - alert: WhyscaleStale
        expr: whyscale_stale == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: whyscale cannot refresh its answer. Its /healthz says why.

      - alert: WhyscaleCannotRead
        expr: whyscale_input_gaps and ignoring (kind, cause) whyscale_stale == 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.kind }} objects are {{ $labels.cause }}, so some verdicts are weaker."

      - alert: WhyscaleNodesHeld
        expr: >-
          whyscale_nodes_held{workload!="(other)", cause!="group-at-minimum"} >= 3
          and ignoring (workload, cause) whyscale_stale == 0
        for: 6h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.workload }} holds {{ $value }} nodes ({{ $labels.cause }})."

      - alert: WhyscaleHpaAtMaximum
        expr: whyscale_hpa_held{reason="MaxReplicas"} and ignoring (hpa, reason) whyscale_stale == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "HPA {{ $labels.hpa }} wants more replicas than maxReplicas allows."

      - alert: WhyscaleHpaFailing
        expr: >-
          whyscale_hpas{reason=~"MetricsFailed|FailedMetricBlocksScaleDown|NoTarget|InvalidSelector|AmbiguousSelector"}
          and ignoring (reason) whyscale_stale == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "HPAs that cannot act ({{ $labels.reason }}): {{ $value }}."

      - alert: WhyscalePodsGetNoNode
        expr: >-
          whyscale_pending_pods{outcome=~"RemainsUnschedulable|MaxNodesTotalReached|ClusterUnhealthy"}
          and ignoring (outcome) whyscale_stale == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Pending pods for which no node will be added ({{ $labels.outcome }}): {{ $value }}."
