# Unit tests of the alert rules, for `promtool test rules`.
rule_files: [../../deploy/monitor/alerts.yaml]
evaluation_interval: 5m
tests:
  - name: a healthy cluster raises nothing
    interval: 5m
    input_series:
      - {series: 'whyscale_stale{instance="a"}', values: 0x100}
      - {series: 'whyscale_nodes_held{instance="a",workload="Deployment/shop/web",cause="local-storage"}', values: 2x100}
      - {series: 'whyscale_nodes_held{instance="a",workload="(other)",cause="local-storage"}', values: 9x100}
      - {series: 'whyscale_nodes_held{instance="a",workload="NodeGroup/system",cause="group-at-minimum"}', values: 3x100}
      - {series: 'whyscale_hpa_held{instance="a",hpa="shop/web",reason="MinReplicas"}', values: 1x100}
      - {series: 'whyscale_hpas{instance="a",reason="WithinTolerance"}', values: 9x100}
      - {series: 'whyscale_pending_pods{instance="a",outcome="TriggeredScaleUp"}', values: 4x100}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 7h, exp_samples: []}

  - name: a monitor that goes away is missed
    interval: 5m
    input_series:
      - {series: 'whyscale_stale{instance="a"}', values: 0 0 stale}
    alert_rule_test:
      - {alertname: WhyscaleAbsent, eval_time: 20m}
      - alertname: WhyscaleAbsent
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: No whyscale monitor is being scraped.}

  - name: each trouble fires once it has lasted, and only from the monitor that is fresh
    interval: 5m
    input_series:
      - {series: 'whyscale_stale{instance="a"}', values: 0x100}
      - {series: 'whyscale_input_gaps{instance="a",kind="PodMetrics",cause="unavailable"}', values: 1x100}
      - {series: 'whyscale_nodes_held{instance="a",workload="Deployment/shop/web",cause="local-storage"}', values: 3x100}
      - {series: 'whyscale_hpa_held{instance="a",hpa="shop/web",reason="MaxReplicas"}', values: 1x100}
      - {series: 'whyscale_hpas{instance="a",reason="MetricsFailed"}', values: 2x100}
      - {series: 'whyscale_pending_pods{instance="a",outcome="RemainsUnschedulable"}', values: 4x100}
      - {series: 'whyscale_stale{instance="b"}', values: 1x100}
      - {series: 'whyscale_input_gaps{instance="b",kind="PodMetrics",cause="unavailable"}', values: 1x100}
      - {series: 'whyscale_nodes_held{instance="b",workload="Deployment/shop/web",cause="local-storage"}', values: 3x100}
      - {series: 'whyscale_hpa_held{instance="b",hpa="shop/web",reason="MaxReplicas"}', values: 1x100}
      - {series: 'whyscale_hpas{instance="b",reason="MetricsFailed"}', values: 2x100}
      - {series: 'whyscale_pending_pods{instance="b",outcome="RemainsUnschedulable"}', values: 4x100}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 10m, exp_samples: []}
    alert_rule_test:
      - alertname: WhyscaleStale
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: b}
            exp_annotations: {summary: whyscale cannot refresh its answer. Its /healthz says why.}
      - alertname: WhyscaleCannotRead
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: info, instance: a, kind: PodMetrics, cause: unavailable}
            exp_annotations: {summary: "PodMetrics objects are unavailable, so some verdicts are weaker."}
      - {alertname: WhyscaleNodesHeld, eval_time: 5h}
      - alertname: WhyscaleNodesHeld
        eval_time: 6h
        exp_alerts:
          - exp_labels: {severity: info, instance: a, workload: Deployment/shop/web, cause: local-storage}
            exp_annotations: {summary: Deployment/shop/web holds 3 nodes (local-storage).}
      - alertname: WhyscaleHpaAtMaximum
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, hpa: shop/web, reason: MaxReplicas}
            exp_annotations: {summary: HPA shop/web wants more replicas than maxReplicas allows.}
      - alertname: WhyscaleHpaFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, reason: MetricsFailed}
            exp_annotations: {summary: "HPAs that cannot act (MetricsFailed): 2."}
      - alertname: WhyscalePodsGetNoNode
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, outcome: RemainsUnschedulable}
            exp_annotations: {summary: "Pending pods for which no node will be added (RemainsUnschedulable): 4."}
