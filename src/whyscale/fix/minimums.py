"""HPAs whose minReplicas keeps more pods than their metrics ask for."""

from collections.abc import Iterator

from whyscale.cluster.budgets import allowance
from whyscale.cluster.cluster import Cluster
from whyscale.explain.findings.finding import Finding
from whyscale.explain.findings.hpa_holds import HpaAtMinimum
from whyscale.fix.hpas import may_patch
from whyscale.hpa.verdict import HpaVerdict
from whyscale.paper.cures import Action, Cure, Risk, patch_of

_LOWEST = 2
"""With one replica, every eviction is an outage."""


def lower_minimums(cluster: Cluster, findings: list[Finding]) -> Iterator[Cure]:
    for finding in findings:
        if not isinstance(finding, HpaAtMinimum) or not may_patch(cluster, verdict := finding.verdict):
            continue
        minimum = verdict.hpa.spec.min_replicas
        counts = range(max(verdict.recommendation or 0, _LOWEST), minimum)
        if lower := next((count for count in counts if _budgets_still_allow(cluster, verdict, count)), None):
            yield Cure(
                code=finding.code,
                action=Action.LOWER_MINIMUM,
                risk=Risk.HIGH,
                subject=verdict.ref,
                workloads=(verdict.target,),
                patches=(patch_of(cluster, verdict.ref, "merge", {"spec": {"minReplicas": lower}}),),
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
