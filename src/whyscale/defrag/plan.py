"""From a cluster to a plan, with the evidence for each node that stays."""

import math
from typing import NamedTuple

import msgspec
import numpy as np

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.defrag.aftermath import Relapse, not_removed, relapse
from whyscale.defrag.holds import Hold, HoldReason
from whyscale.defrag.problem import Limits, Problem
from whyscale.defrag.relaxation import Relaxation
from whyscale.defrag.search import Search
from whyscale.defrag.trials import Proven, Trials
from whyscale.defrag.under_karpenter import kept_by_karpenter, launching_moves, with_new_nodes
from whyscale.karpenter.blockers import Blocker as KarpenterBlocker
from whyscale.kube.quantity import CPU, MEMORY, Resources
from whyscale.progress import Progress, silent
from whyscale.scheduler.node_table import positions

# The search's budget, in pods placed.
_BASE_BUDGET, _BUDGET_PER_POD, _LARGEST_BUDGET = 10_000, 8, 500_000


class Move(NamedTuple):
    pod: Pod
    source: Node
    destination: Node
    """Under one tie-break. The real scheduler may well pick another."""


class NodeOutcome(NamedTuple):
    node: Node
    group: str | None
    """Its NodePool or node group."""
    under_karpenter: bool
    price: float | None
    requested_before: Resources
    requested_after: Resources
    holds: list[Hold]
    """Empty for a node that the plan empties."""
    not_removed: Blocker | KarpenterBlocker | None
    """Why its autoscaler will keep it, for good or for long, even once it is empty."""


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    drain: list[Node]
    """In the order in which they become empty."""
    moves: list[Move]
    nodes: list[NodeOutcome]
    most_nodes: int
    """No plan within the same limits, moving only the pods of the nodes that it empties, empties more."""
    most_savings: float | None
    """The same for the price per hour, when nodes were chosen by price."""
    tie_breaks: int
    relapse: Relapse
    launching: list[Pod]
    """Evicted pods for which Karpenter would launch a node."""


def plan_defrag(cluster: Cluster, limits: Limits, progress: Progress = silent) -> Plan:
    problem = Problem(cluster, limits)
    best, most_nodes, most_worth = Proven(problem.candidates, {}, 0), 0, 0.0
    apart: set[int] = set()
    if problem.candidates.any():
        relaxation = Relaxation(problem)
        most_nodes = math.floor(relaxation.ceiling(np.ones(len(cluster.nodes))) + 1e-4)
        most_worth = relaxation.ceiling(problem.values) if problem.by_price else most_nodes
        pods = problem.evictions[problem.candidates].sum()
        budget = limits.effort * min(_BASE_BUDGET + _BUDGET_PER_POD * pods, _LARGEST_BUDGET)
        best = Search(problem, relaxation, Trials(problem, budget, progress), most_worth).run()
        apart = relaxation.needed_apart(best.drained)

    nodes, node_of = cluster.nodes, problem.placement.node_of
    emptied_at = dict.fromkeys(positions(best.drained), -1) | {
        node_of[pod]: i for i, pod in enumerate(best.destinations)
    }
    drain = sorted(emptied_at, key=emptied_at.__getitem__)
    grouped = [at for at in drain if not problem.owners.member(at)]
    return Plan(
        drain=[nodes[at] for at in drain],
        moves=[Move(pod, nodes[node_of[pod]], nodes[at]) for pod, at in best.destinations.items()],
        nodes=_outcomes(problem, best, drain, grouped, apart),
        most_nodes=most_nodes,
        most_savings=most_worth if problem.by_price else None,
        tie_breaks=best.tie_breaks,
        relapse=relapse(problem.owners.fleet, grouped, best.destinations),
        launching=launching_moves(problem.owners, drain, best.destinations),
    )


def _outcomes(
    problem: Problem, best: Proven, drain: list[int], grouped: list[int], apart: set[int]
) -> list[NodeOutcome]:
    placement, owners = problem.placement, problem.owners
    before = _requested(problem)
    with placement.trial():
        for pod, at in best.destinations.items():
            placement.remove(pod)
            placement.add(pod, at)
        after = _requested(problem)
        kept_empty = dict(not_removed(owners.fleet, grouped))
    kept_empty_too = kept_by_karpenter(owners, drain, best.destinations)
    held = with_new_nodes(owners, problem.holds)
    limited = problem.limits_on_more(best.drained) | {HoldReason.PODS_APART: placement.table.only(apart)}

    def holds(at: int) -> list[Hold]:
        if best.drained[at] or held[at]:
            return held[at]
        return [Hold(reason) for reason, nodes in limited.items() if nodes[at]] or [Hold(HoldReason.ROOM_NEEDED)]

    return [
        NodeOutcome(
            node=node,
            group=next(iter(owners.names(at)), None),
            under_karpenter=owners.member(at) is not None,
            price=problem.prices[at],
            requested_before=before[at],
            requested_after=after[at],
            holds=holds(at),
            not_removed=kept_empty.get(at) or kept_empty_too.get(at),
        )
        for at, node in enumerate(placement.cluster.nodes)
    ]


def _requested(problem: Problem) -> list[Resources]:
    free = {resource: problem.placement.free(resource).tolist() for resource in (CPU, MEMORY)}
    return [
        {resource: node.allocatable.get(resource, 0) - left[at] for resource, left in free.items()}
        for at, node in enumerate(problem.placement.cluster.nodes)
    ]
