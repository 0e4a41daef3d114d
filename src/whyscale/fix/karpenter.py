"""The narrowest patches that let Karpenter consider a node. Custom resources take no strategic merge patch."""

from collections.abc import Iterator, Sequence
from typing import Any

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.karpenter.blockers import Blocker, Reason
from whyscale.karpenter.candidates import Method
from whyscale.kube.names import DO_NOT_DISRUPT, KARPENTER_POOL
from whyscale.kube.objects.karpenter import NodeBudget, NodePool
from whyscale.kube.objects.meta import Ref
from whyscale.paper.cures import Action, Cure, Obstacle, Risk, Withheld, patch_of
from whyscale.paper.ownership import is_add_on
from whyscale.paper.rest import irreplaceable
from whyscale.paper.unpinning import DO_NOT_DISRUPT_CODE, Answer, Unpinner

SETTLING = "10m"
"""As long as Cluster Autoscaler waits. Karpenter's own default of 0s churns."""
_CONSOLIDATION = (Method.EMPTY.value, Method.UNDERUTILIZED.value)
_OF_POOLS = {
    Reason.DISABLED: "karpenter-consolidation-disabled",
    Reason.WHEN_EMPTY: "karpenter-when-empty",
    Reason.BUDGET: "karpenter-budget-exhausted",
}
_OF_PODS = (Reason.DO_NOT_DISRUPT_POD, Reason.PDB, Reason.SEVERAL_PDBS)


class KarpenterCures:
    def __init__(self, cluster: Cluster, unpinner: Unpinner) -> None:
        self._cluster, self._unpinner = cluster, unpinner
        self._of_pools: dict[tuple[Ref, Reason], Answer] = {}

    def for_node(self, node: Node, blockers: Sequence[Blocker]) -> list[Answer] | None:
        """None if it is held by something that is no one's setting, such as a launch that has not finished."""
        if any(blocker.reason not in (*_OF_POOLS, *_OF_PODS, Reason.DO_NOT_DISRUPT_NODE) for blocker in blockers):
            return None
        return list(dict.fromkeys(answer for blocker in blockers for answer in self._for_blocker(node, blocker)))

    def _for_blocker(self, node: Node, blocker: Blocker) -> Iterator[Answer]:
        unpinner, reason = self._unpinner, blocker.reason
        pool = self._cluster.inventory.get(Ref("NodePool", "", node.labels.get(KARPENTER_POOL, "")))
        if reason is Reason.DO_NOT_DISRUPT_NODE:
            yield unpinner.unless_silenced(Withheld(DO_NOT_DISRUPT_CODE, node.source.ref, Obstacle.NODE_OPTS_OUT))
        elif blocker.pod and reason is Reason.DO_NOT_DISRUPT_POD:
            yield unpinner.for_do_not_disrupt(blocker.pod)
        elif blocker.pod:
            yield unpinner.for_budgets(blocker.pod)
        elif isinstance(pool, NodePool):
            if (pool.ref, reason) not in self._of_pools:
                found = Obstacle.ADD_ON if is_add_on(self._cluster, pool.ref) else self._for_pool(pool, blocker)
                answer = found if isinstance(found, Cure) else Withheld(_OF_POOLS[reason], pool.ref, found)
                self._of_pools[pool.ref, reason] = unpinner.unless_silenced(answer)
            yield self._of_pools[pool.ref, reason]

    def _for_pool(self, pool: NodePool, blocker: Blocker) -> Cure | Obstacle:
        """Nothing outside `disruption` is touched, since a change to the template replaces every node."""
        stated, risk = pool.spec.disruption, Risk.MEDIUM
        change: dict[str, Any]
        if blocker.reason is Reason.DISABLED:
            action, change = Action.ALLOW_CONSOLIDATION, {"consolidateAfter": SETTLING}
            risk = Risk.LOW if stated.consolidation_policy == "WhenEmpty" else risk
        elif blocker.reason is Reason.WHEN_EMPTY:
            action, change = Action.CONSOLIDATE_UNDERUTILIZED, {"consolidationPolicy": "WhenEmptyOrUnderutilized"}
        elif blocker.names:
            return Obstacle.NODES_USE_BUDGET
        elif not any(map(_forbids_for_good, stated.budgets)):
            return Obstacle.SCHEDULE
        else:
            action, change = Action.OPEN_NODE_BUDGET, {"budgets": list(_opened(stated.budgets))}
        patch = patch_of(self._cluster, pool.ref, "merge", {"spec": {"disruption": change}})
        return Cure(
            code=_OF_POOLS[blocker.reason], action=action, risk=risk, subject=pool.ref, workloads=(), patches=(patch,)
        )


def protections(cluster: Cluster) -> Iterator[Cure]:
    """One for each bare pod on Karpenter's nodes that has none."""
    body = {"metadata": {"annotations": {DO_NOT_DISRUPT: "true"}}}
    for _, pod in irreplaceable(cluster):
        if pod.shape.controller is None and pod.shape.annotations.get(DO_NOT_DISRUPT) != "true":
            yield Cure(
                code="karpenter-loses-bare-pod",
                action=Action.PROTECT_BARE_POD,
                risk=Risk.LOW,
                subject=pod.workload,
                workloads=(pod.workload,),
                patches=(patch_of(cluster, pod.workload, "strategic", body),),
            )


def _forbids_for_good(budget: NodeBudget) -> bool:
    consolidation = budget.reasons is None or any(reason in _CONSOLIDATION for reason in budget.reasons)
    return consolidation and budget.schedule is None and not int(str(budget.nodes).removesuffix("%"))


def _opened(budgets: Sequence[NodeBudget]) -> Iterator[dict[str, Any]]:
    """A ban on drift stays: lifting it could replace every node in the pool."""
    for budget in budgets:
        if not _forbids_for_good(budget):
            fields = {name: getattr(budget, name) for name in ("reasons", "schedule", "duration")}
            kept = {name: list(v) if isinstance(v, tuple) else v for name, v in fields.items() if v is not None}
            yield {"nodes": str(budget.nodes)} | kept
            continue
        reasons = budget.reasons or (*_CONSOLIDATION, Method.DRIFTED.value)
        yield {"nodes": "10%", "reasons": [reason for reason in reasons if reason in _CONSOLIDATION]}
        if Method.DRIFTED in reasons:
            yield {"nodes": "0", "reasons": [Method.DRIFTED.value]}
