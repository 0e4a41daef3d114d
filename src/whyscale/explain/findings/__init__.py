"""The rules that turn verdicts into findings. A new one is a function, a line here, and its wording in `render`."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from whyscale.explain.analysis import Analysis
from whyscale.explain.findings import (
    autoscaler,
    budgets,
    drains,
    fragmentation,
    groups,
    hpa_conflicts,
    hpa_faults,
    hpa_holds,
    hpa_room,
    hpa_tuning,
    karpenter_pods,
    karpenter_pools,
    keda,
    node_shapes,
    placement,
    requests,
    scale_up,
)
from whyscale.explain.findings.finding import Finding
from whyscale.explain.findings.silencing import is_silenced, require_known

Rule: TypeAlias = Callable[[Analysis], Iterable[Finding]]

# In the order of the chain, which is the order in which a workload's findings are told.
RULES: tuple[Rule, ...] = (
    keda.scaled_objects,
    keda.kafka_suspicions,
    hpa_faults.hpa_bad_target,
    hpa_faults.two_hpas_one_target,
    hpa_faults.hpa_missing_request,
    hpa_faults.failing_metrics,
    hpa_tuning.hpa_target_unreachable,
    hpa_conflicts.hpa_selector_overlap,
    hpa_conflicts.hpa_vpa_conflict,
    hpa_conflicts.gitops_resets_replicas,
    hpa_tuning.memory_baseline_pins_hpa,
    hpa_tuning.hpa_request_too_small,
    hpa_tuning.startup_cpu_spike,
    hpa_tuning.rollout_surge_feedback,
    hpa_room.hpa_stalled_by_pending_pods,
    hpa_room.hpa_max_does_not_fit,
    hpa_holds.hpa_holds,
    scale_up.unscheduled,
    karpenter_pods.no_pool_fits,
    placement.no_place,
    karpenter_pods.placement,
    karpenter_pods.do_not_disrupt,
    drains.pod_without_controller,
    drains.min_replica_count,
    drains.system_pod_without_pdb,
    drains.safe_to_evict_false,
    drains.waits_for_completion,
    drains.local_storage,
    budgets.pdb_allows_zero,
    budgets.pod_under_two_pdbs,
    budgets.pdb_selects_nothing,
    node_shapes.stray_pod_on_burst_node,
    fragmentation.scale_in_leaves_pods_spread,
    node_shapes.daemonsets_fill_threshold,
    node_shapes.max_pods_per_node,
    requests.requests_not_usage,
    requests.requests_not_usage_under_karpenter,
    fragmentation.fragmented,
    groups.group_at_minimum,
    groups.node_not_in_any_group,
    groups.scale_down_disabled,
    autoscaler.threshold_zero,
    autoscaler.scale_up_blocks_scale_down,
    autoscaler.autoscaler_version_skew,
    autoscaler.descheduler_loop,
    karpenter_pods.losses,
    karpenter_pods.ignored_annotations,
    karpenter_pools.stalled,
    karpenter_pools.policies,
    karpenter_pools.budget_blocks,
    karpenter_pools.spot_to_spot,
    karpenter_pools.limits,
    karpenter_pools.eager_consolidation,
)

SIMULATED = ("node-flapping", "replica-flapping", "scale-down-starved", "fragmented-after-peak")
"""The codes that only a run over time can show. One settings file serves every command."""


def find(analysis: Analysis, rules: Iterable[Rule] = RULES) -> list[Finding]:
    """Raises UsageError if the settings silence a code that does not exist."""
    require_known(analysis.cluster.settings.config, {*finding_types(), *SIMULATED})
    return [finding for rule in rules for finding in rule(analysis) if not is_silenced(analysis.cluster, finding)]


def finding_types(base: type[Finding] = Finding) -> dict[str, type[Finding]]:
    """By code."""
    found = {base.code: base} if "code" in vars(base) else {}
    for subclass in base.__subclasses__():
        found |= finding_types(subclass)
    return found
