"""What Karpenter makes of a plan: which empty nodes it keeps, and for which pods it launches new ones."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.defrag.holds import Hold, HoldReason
from whyscale.defrag.owners import Owners
from whyscale.karpenter.blockers import Blocker, Reason
from whyscale.karpenter.candidates import Method, budget_blocker
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.simulation import Options, simulate
from whyscale.karpenter.verdicts import judge_node
from whyscale.scheduler.filters.node_unschedulable import CORDON
from whyscale.scheduler.fit import feasible

_LONG_WAIT_SECONDS = 600


def never_consolidated(owners: Owners) -> list[int]:
    """The nodes of NodePools whose settings keep even an empty node."""
    if (fleet := owners.karpenter) is None:
        return []
    keeping = set()
    for pool in fleet.pools.values():
        budget = budget_blocker(fleet, pool, Method.EMPTY)
        if pool.consolidate_after is None or (budget and not budget.limit and budget.until is None):
            keeping.add(pool)
    return [at for at in range(len(owners.cluster.nodes)) if owners.node_pool(at) in keeping]


def kept_by_karpenter(owners: Owners, drain: Sequence[int], moves: Mapping[Pod, int]) -> dict[int, Blocker]:
    """For each of its nodes that it would not delete soon after the moves, the blocker that lasts longest."""
    if (fleet := owners.karpenter) is None:
        return {}
    placement = fleet.placement
    with placement.trial():
        disturbed = {placement.node_of[pod] for pod in moves}
        for pod, at in moves.items():
            placement.remove(pod)
            placement.add(pod, at)
        found = {at: list(_blockers(fleet, at, disturbed=at in disturbed)) for at in drain if at in fleet.members}
    return {at: min(blockers, key=is_a_wait) for at, blockers in found.items() if blockers}


def is_a_wait(blocker: Blocker) -> bool:
    return blocker.until is not None


def _blockers(fleet: Fleet, at: int, *, disturbed: bool) -> Iterator[Blocker]:
    for pod in fleet.placement.pods_on(at):
        if pod.shape.terminating:
            fleet.placement.remove(pod)
    if disturbed:  # An eviction starts `consolidateAfter` again.
        fleet.enrol(at, replace(fleet.members[at], last_pod_event=fleet.now))
    for blocker in judge_node(fleet, at).blockers:
        brief = blocker.reason is Reason.NOT_YET and (blocker.until or 0) - fleet.now <= _LONG_WAIT_SECONDS
        if not brief:
            yield blocker


def with_new_nodes(owners: Owners, holds: list[list[Hold]]) -> list[list[Hold]]:
    """Tells apart, among the pods that have no other place, those for which Karpenter would launch one."""
    if (fleet := owners.karpenter) is None:
        return holds
    launches: dict[Shape, bool] = {}

    def sharpened(hold: Hold, at: int) -> Hold:
        if hold.reason is not HoldReason.NO_PLACE or hold.pod is None:
            return hold
        if hold.pod.shape not in launches:
            launches[hold.pod.shape] = _would_launch(fleet, hold.pod, [at])
        return hold._replace(reason=HoldReason.NEEDS_NEW_NODE) if launches[hold.pod.shape] else hold

    return [[sharpened(hold, at) for hold in found] for at, found in enumerate(holds)]


def launching_moves(owners: Owners, drain: Sequence[int], moves: Mapping[Pod, int]) -> list[Pod]:
    """Karpenter sees only pods that the scheduler has refused, which a replacement is while the evicted pod is in
    its way. It then takes preferences for rules, and may launch a node though the pod is about to have a place.
    """
    if (fleet := owners.karpenter) is None:
        return []
    placement, launching = fleet.placement, []
    ending = cache(lambda shape: replace(shape, terminating=True))
    with placement.trial():
        for at in drain:
            placement.taint(at, CORDON)
        for pod, at in moves.items():
            # A StatefulSet makes the replacement only once the old pod has gone.
            if pod.shape.anti_affinity and pod.shape.controller and pod.shape.controller.kind != "StatefulSet":
                with placement.trial():
                    source = placement.node_of[pod]
                    placement.remove(pod)
                    placement.add(replace(pod, shape=ending(pod.shape)), source)
                    refused = not feasible(placement, pod.shape).any()
                if refused and _would_launch(fleet, pod, drain):
                    launching.append(pod)
            placement.remove(pod)
            placement.add(pod, at)
    return launching


def _would_launch(fleet: Fleet, pod: Pod, closed: Sequence[int]) -> bool:
    return any(not claim.guessed for claim in simulate(fleet, closed, [pod], Options()).claims)
