"""Disruption budgets that stop drains, or protect nothing."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.budgets import Allowance, Budget, EvictionRefusal, allowance
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import RUN_TO_COMPLETION, Broken, Finding, Severity, held_by_pods
from whyscale.explain.findings.silencing import silences
from whyscale.karpenter.blockers import Reason as KarpenterReason
from whyscale.kube.label_index import LabelIndex
from whyscale.kube.objects.meta import Ref

_BUDGETS_SPELL_CHECKED = 10
_DIGITS = re.compile("[0-9]+")


class PdbAllowsZero(Finding, frozen=True, kw_only=True):
    code = "pdb-allows-zero"
    budget: Budget
    lasting: bool = False
    """It is not waiting for a pod to get ready or a Job to end."""
    at_minimum: Allowance | None = None
    """Set when it allows a disruption now, but will not once the HPA has scaled in."""

    @property
    def severity(self) -> Severity:
        if self.nodes and self.lasting:
            return Severity.ERROR
        return Severity.WARNING if self.nodes or self.lasting else Severity.INFO


def pdb_allows_zero(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    blocked: dict[str, list[NodeVerdict]] = {}
    for verdict, blocker in analysis.blocked_by(PodReason.NOT_ENOUGH_PDB):
        for name in blocker.names:
            blocked.setdefault(name, []).append(verdict)
    # `safe-to-evict` gets such a pod past the autoscaler's plan, but not past the Eviction API.
    failing: dict[str, set[str]] = {}
    # Karpenter consults the budgets of DaemonSet pods too.
    stopped: dict[str, Counter[Ref]] = {}
    for node, pod in _failing_drains(analysis, EvictionRefusal.BUDGET_SPENT):
        failing.setdefault(key := cluster.budgets.covering(pod.shape)[0].ref.key, set()).add(node)
        stopped.setdefault(key, Counter())[pod.workload] += 1
    for budget in cluster.budgets:
        if not (owners := _evictable_owners(cluster, budget) or stopped.get(budget.ref.key)):
            continue
        workload = max(sorted(owners), key=lambda ref: (ref.kind not in RUN_TO_COMPLETION, owners[ref]))
        key, now = budget.ref.key, budget.allowance
        finding = PdbAllowsZero(subjects=(budget.ref, workload), workload=workload, budget=budget)
        if now.disruptions < 1:
            nodes = tuple(sorted({*held_by_pods(blocked.get(key, ())), *failing.get(key, ())}))
            ends = workload.kind in RUN_TO_COMPLETION
            yield replace(finding, nodes=nodes, lasting=now.desired_healthy >= now.expected and not ends)
        elif len(owners) == 1 and (hpa := analysis.hpa_of.get(workload)):
            fewest = max(hpa.hpa.spec.min_replicas, 1)
            if (later := allowance(budget.source.spec, fewest, fewest)).disruptions < 1:
                yield replace(finding, lasting=True, at_minimum=later)


def _evictable_owners(cluster: Cluster, budget: Budget) -> Counter[Ref]:
    owners = Counter([pod.workload for pod in cluster.select(budget.ref.namespace, budget.selector) if pod.node])
    return Counter(
        {ref: n for ref, n in owners.items() if ref in cluster.pods_of and _is_evicted(cluster.pods_of[ref][0])}
    )


def _is_evicted(pod: Pod) -> bool:
    return not (pod.is_daemon or pod.is_mirror)


def _failing_drains(analysis: Analysis, why: EvictionRefusal) -> Iterator[tuple[str, Pod]]:
    for verdict in analysis.nodes:
        for pod, refusal in verdict.refused_evictions if verdict.removable else ():
            if refusal is why:
                yield verdict.node.name, pod
    reason = KarpenterReason.SEVERAL_PDBS if why is EvictionRefusal.SEVERAL_BUDGETS else KarpenterReason.PDB
    for judged, blocker in analysis.karpenter.blocked_by(reason) if analysis.karpenter else ():
        if blocker.pod and not judged.needed:
            yield judged.node.name, blocker.pod


class PodUnderTwoPdbs(Broken, frozen=True, kw_only=True):
    code = "pod-under-two-pdbs"
    budgets: tuple[Budget, ...]


def pod_under_two_pdbs(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    failing: dict[Ref, set[str]] = {}
    for node, pod in _failing_drains(analysis, EvictionRefusal.SEVERAL_BUDGETS):
        failing.setdefault(pod.workload, set()).add(node)
    for workload, pods in cluster.pods_of.items():
        for shape, pod in {pod.shape: pod for pod in pods}.items():
            if len(covering := cluster.budgets.covering(shape)) > 1 and _is_evicted(pod):
                subjects = workload, *(budget.ref for budget in covering)
                yield PodUnderTwoPdbs(
                    subjects=subjects, nodes=tuple(sorted(failing.get(workload, ()))), budgets=covering
                )
                break


class Typo(NamedTuple):
    budget: str
    selects: str
    label: str
    """One that is spelt almost the same, on a pod that has no budget."""


class PdbSelectsNothing(Finding, frozen=True, kw_only=True):
    code = "pdb-selects-nothing"
    budgets: tuple[Budget, ...]
    """One finding tells of all those in a namespace."""
    typos: tuple[Typo, ...]

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.typos else Severity.INFO


def pdb_selects_nothing(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    if not (analysis.nodes or analysis.karpenter):
        return
    unused = [budget for budget in cluster.budgets if not cluster.select(budget.ref.namespace, budget.selector)]
    # A workload that is scaled to zero, or between runs, will have pods again.
    templates: LabelIndex[Ref] = LabelIndex()
    for workload in cluster.workloads if unused else ():
        if not workload.metadata.controller:
            templates.add(workload.metadata.namespace, workload.template.metadata.labels, workload.ref)
    idle: dict[str, list[Budget]] = {}
    for budget in unused:
        awaited = templates.select((budget.ref.namespace,), budget.selector)
        if not awaited and not silences(cluster, PdbSelectsNothing.code, budget.ref):
            idle.setdefault(budget.ref.namespace, []).append(budget)
    for budgets in idle.values():
        yield PdbSelectsNothing(
            subjects=tuple(budget.ref for budget in budgets),
            budgets=tuple(budgets),
            typos=tuple(_typos(cluster, budgets)),
        )


def _typos(cluster: Cluster, budgets: list[Budget]) -> Iterator[Typo]:
    import difflib

    shapes = {pod.shape for pod in cluster.select(budgets[0].ref.namespace, ())}
    unguarded = {f"{k}={v}" for shape in shapes if not cluster.budgets.covering(shape) for k, v in shape.labels.items()}
    labels = sorted(unguarded)
    for budget in budgets[:_BUDGETS_SPELL_CHECKED]:
        for wanted in map(str, budget.selector):
            close = [] if wanted in unguarded else difflib.get_close_matches(wanted, labels, 1, 0.9)
            # `shard-1` beside `shard-2` is no typo.
            if close and _DIGITS.sub("", close[0]) != _DIGITS.sub("", wanted):
                yield Typo(budget.ref.name, wanted, close[0])
