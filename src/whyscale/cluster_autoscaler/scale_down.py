"""Each node's verdict as the sole candidate, with every blocker. Upstream: core/scaledown/planner."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from whyscale.cluster.budgets import EvictionRefusal
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.drain import Fate
from whyscale.cluster_autoscaler.eligibility import ELIGIBILITY, Candidate, above_cluster_minimums, candidate
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.cluster_autoscaler.removal import Rehoming, rehome
from whyscale.cluster_autoscaler.utilization import Utilization


class RefusedEviction(NamedTuple):
    pod: Pod
    refusal: EvictionRefusal


class NodeVerdict(msgspec.Struct, frozen=True, gc=False, kw_only=True):
    node: Node
    group: NodeGroup | None
    utilization: Utilization | None
    blockers: tuple[Blocker, ...]
    """The first is the one that the autoscaler stops at."""
    pods: list[Pod]
    """As the autoscaler sees them: without expendable pods, and with pending ones that it expects to land here."""
    to_move: list[Pod]
    moves: list[tuple[Pod, int]]
    """Where those that have a place would go, in an order that works."""
    order_dependent: bool
    refused_evictions: tuple[RefusedEviction, ...]
    """Pods that the autoscaler would plan to evict, and the Eviction API would not let go."""

    @property
    def removable(self) -> bool:
        return not self.blockers


def judge_node(fleet: Fleet, at: int, *, cluster_unhealthy: bool) -> NodeVerdict:
    found = candidate(fleet, at, cluster_unhealthy=cluster_unhealthy)
    to_move = pods_to_move(found)
    rehoming = rehome(fleet, at, to_move) if fleet.placement.present[at] else Rehoming([], [])
    blockers = (*blockers_before_placement(found), *rehoming.stranded, *blockers_after_placement(found))
    return NodeVerdict(
        node=found.node,
        group=found.group,
        utilization=found.utilization,
        blockers=blockers,
        pods=found.pods,
        to_move=to_move,
        moves=rehoming.moves,
        order_dependent=rehoming.order_dependent,
        refused_evictions=tuple(refused_evictions(fleet, to_move)),
    )


def pods_to_move(found: Candidate) -> list[Pod]:
    judge = found.fleet.drain.judge
    return [pod for pod in found.pods if judge(pod).fate is Fate.MOVES]


def blockers_before_placement(found: Candidate) -> Iterator[Blocker]:
    """Lazily, so that a caller who needs only the first pays for no more."""
    yield from filter(None, (test(found) for test in ELIGIBILITY))
    judge = found.fleet.drain.judge
    blocked = [(pod, blocks) for pod in found.pods if (blocks := judge(pod).blocks)]
    if found.fleet.version not in ClusterAutoscaler.RULE_LIST:
        # Budgets were looked at only after every pod had passed the other rules.
        blocked.sort(key=lambda entry: entry[1][0].reason is PodReason.NOT_ENOUGH_PDB)
    for pod, blocks in blocked:
        for block in blocks:
            yield block.by(pod)


def blockers_after_placement(found: Candidate) -> Iterator[Blocker]:
    if minimum := above_cluster_minimums(found):
        yield minimum
    judge = found.fleet.drain.judge
    for pod in found.pods:
        if judge(pod).fate is Fate.RUNS_TO_COMPLETION:
            yield Blocker(Reason.ON_COMPLETION, pod=pod)


def passes_rules(found: Candidate) -> bool:
    """Whether the node would go if its pods had somewhere to go."""
    return not (any(blockers_before_placement(found)) or any(blockers_after_placement(found)))


def refused_evictions(fleet: Fleet, to_move: list[Pod]) -> Iterator[RefusedEviction]:
    drain = fleet.drain
    for pod in to_move:
        if (refusal := drain.budgets.eviction_refusal(pod)) and not drain.judge(pod).blocks:
            yield RefusedEviction(pod, refusal)
