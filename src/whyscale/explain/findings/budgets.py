"""Disruption budgets that stop drains, or protect nothing."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from whyscale.cluster.budgets import Budget, EvictionRefusal
from whyscale.cluster.cluster import Cluster
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, held_by_pods
from whyscale.kube.objects.meta import Ref

_BUDGETS_SPELL_CHECKED = 10
_DIGITS = re.compile("[0-9]+")


class PdbAllowsZero(Finding, frozen=True, kw_only=True):
    code = "pdb-allows-zero"
    budget: Budget


def pdb_allows_zero(analysis: Analysis) -> Iterator[Finding]:
    blocked: dict[str, list[NodeVerdict]] = {}
    for verdict, blocker in analysis.blocked_by(PodReason.NOT_ENOUGH_PDB):
        for name in blocker.names:
            blocked.setdefault(name, []).append(verdict)
    cluster = analysis.cluster
    # `safe-to-evict` gets such a pod past the autoscaler's plan, but not past the Eviction API.
    failing: dict[str, set[str]] = {}
    for verdict in analysis.nodes:
        for pod, refusal in verdict.refused_evictions if verdict.removable else ():
            if refusal is EvictionRefusal.BUDGET_SPENT:
                failing.setdefault(cluster.budgets.covering(pod.shape)[0].ref.key, set()).add(verdict.node.name)
    for budget in cluster.budgets:
        key = budget.ref.key
        if key in blocked or key in failing:
            owners = Counter(pod.workload for pod in cluster.select(budget.ref.namespace, budget.selector))
            workload: Ref = max(sorted(owners), key=owners.__getitem__)
            nodes = tuple(sorted({*held_by_pods(blocked.get(key, ())), *failing.get(key, ())}))
            yield PdbAllowsZero(subjects=(budget.ref, workload), workload=workload, nodes=nodes, budget=budget)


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


def pdb_selects_nothing(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    if not analysis.nodes:
        return
    idle: dict[str, list[Budget]] = {}
    for budget in cluster.budgets:
        if not cluster.select(budget.ref.namespace, budget.selector):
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
