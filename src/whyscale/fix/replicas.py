"""HPAs that keep more pods than the load needs."""

from collections.abc import Iterator

from whyscale.cluster.budgets import allowance
from whyscale.cluster.cluster import Cluster
from whyscale.explain.findings.finding import Finding
from whyscale.explain.findings.hpa_holds import HpaAtMinimum
from whyscale.explain.findings.hpa_tuning import MemoryBaselinePinsHpa
from whyscale.fix.hpa_patches import home, may_patch, minimum_patch, removal_patch
from whyscale.hpa.verdict import HpaVerdict
from whyscale.paper.cures import Action, Cure, Risk

_LOWEST = 2
"""With one replica, every eviction is an outage."""


def fewer_replicas(cluster: Cluster, findings: list[Finding]) -> list[Cure]:
    return [*_lower_minimums(cluster, findings), *_drop_memory_metrics(cluster, findings)]


def _drop_memory_metrics(cluster: Cluster, findings: list[Finding]) -> Iterator[Cure]:
    """Only where another metric is left: an HPA with none is given a CPU target that nobody chose."""
    for finding in findings:
        if not isinstance(finding, MemoryBaselinePinsHpa) or not may_patch(cluster, verdict := finding.verdict):
            continue
        if len(verdict.metrics) > 1 and verdict.deciding is not None:
            yield Cure(
                code=finding.code,
                action=Action.DROP_MEMORY_METRIC,
                risk=Risk.HIGH,
                subject=home(verdict.hpa),
                workloads=(verdict.target,),
                patches=(removal_patch(cluster, verdict, verdict.deciding),),
            )


def _lower_minimums(cluster: Cluster, findings: list[Finding]) -> Iterator[Cure]:
    for finding in findings:
        if not isinstance(finding, HpaAtMinimum) or not may_patch(cluster, verdict := finding.verdict):
            continue
        minimum = verdict.hpa.spec.min_replicas
        counts = range(max(verdict.recommendation or 0, _LOWEST), minimum)
        if lower := next((count for count in counts if _budgets_still_allow(cluster, verdict, count)), None):
            yield Cure(
                code=finding.code,
                action=Action.LOWER_MINIMUM,
                risk=Risk.HIGH if verdict.target.kind == "StatefulSet" else Risk.MEDIUM,
                subject=home(verdict.hpa),
                workloads=(verdict.target,),
                patches=(minimum_patch(cluster, verdict, lower),),
                before=minimum,
                after=lower,
            )


def _budgets_still_allow(cluster: Cluster, verdict: HpaVerdict, replicas: int) -> bool:
    fewer = verdict.hpa.spec.min_replicas - replicas
    return all(
        allowance(budget.source.spec, budget.allowance.expected - fewer, budget.allowance.healthy - fewer).disruptions
        for pod in verdict.pods[:1]
        for budget in cluster.budgets.covering(pod.shape)
        if budget.allowance.disruptions
    )
