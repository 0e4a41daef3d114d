"""The rules that turn verdicts into findings. A new one is a function, a line here, and its wording in `render`."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from whyscale.cluster.cluster import Cluster
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings import budgets, drains, fragmentation, groups, hpa_holds, placement, requests
from whyscale.explain.findings.finding import Finding
from whyscale.kube.names import IGNORE

Rule: TypeAlias = Callable[[Analysis], Iterable[Finding]]

# In the order of the chain, which is the order in which a workload's findings are told.
RULES: tuple[Rule, ...] = (
    hpa_holds.hpa_holds,
    placement.no_place,
    drains.pod_without_controller,
    drains.min_replica_count,
    drains.system_pod_without_pdb,
    drains.safe_to_evict_false,
    drains.waits_for_completion,
    drains.local_storage,
    budgets.pdb_allows_zero,
    budgets.pdb_selects_nothing,
    fragmentation.scale_in_leaves_pods_spread,
    requests.requests_not_usage,
    fragmentation.fragmented,
    groups.group_at_minimum,
    groups.node_not_in_any_group,
    groups.scale_down_disabled,
)


def find(analysis: Analysis) -> list[Finding]:
    return [finding for rule in RULES for finding in rule(analysis) if not is_silenced(analysis.cluster, finding)]


def is_silenced(cluster: Cluster, finding: Finding) -> bool:
    """By the settings file, or by an annotation on its first subject or its workload."""
    about = {finding.subjects[0], finding.workload or finding.subjects[0]}
    for ignore in cluster.settings.config.ignore:
        if ignore.code == finding.code and (ignore.subject is None or ignore.subject in map(str, about)):
            return True
    return any(
        finding.code in map(str.strip, found.metadata.annotations.get(IGNORE, "").split(","))
        for found in map(cluster.inventory.get, about)
        if found
    )
