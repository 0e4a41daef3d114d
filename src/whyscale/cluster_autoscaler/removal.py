"""Finds new homes for a node's pods. Upstream: RemovalSimulator.findPlaceFor.

Pods go one at a time to the first node that passes the filters, going round from the last match. There is no
backtracking, and upstream's order of both pods and nodes is random.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.pod import Pod
from whyscale.cluster.usage import total
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.blockers import Blocker, Room
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.kube.names import TO_BE_DELETED_TAINT
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import PODS
from whyscale.scheduler.fit import ever_feasible, feasible, refusals
from whyscale.scheduler.node_table import Mask, first_from
from whyscale.scheduler.refusal import Cause

_DELETING = Taint(TO_BE_DELETED_TAINT, effect="NoSchedule")
_OTHER_ORDERS = 8


class Rehoming(NamedTuple):
    moves: list[tuple[Pod, int]]
    stranded: list[Blocker]
    order_dependent: bool = False
    """Some orders of pods and nodes succeed and others fail. The more common outcome is the one given."""


def vacate(fleet: Fleet, at: int, pods: Sequence[Pod]) -> Mask:
    """Takes the pods off the node and returns where they may go.

    What is left of the node meanwhile decides whether it still counts as a topology domain.
    """
    placement = fleet.placement
    if fleet.version in ClusterAutoscaler.CANDIDATE_STAYS_AS_GHOST:
        placement.close(at)
        placement.open(at)
        placement.taint(at, _DELETING)
    elif fleet.version in ClusterAutoscaler.CANDIDATE_LEAVES_SNAPSHOT:
        placement.close(at)
    else:
        for pod in pods:
            placement.remove(pod)
    destinations = fleet.destinations()
    destinations[at] = False
    return destinations


def move_pods(fleet: Fleet, at: int, pods: Sequence[Pod], cursor: int) -> list[tuple[Pod, int]] | None:
    """Moves all the pods, or changes nothing and returns None. The node is left for the caller to stop."""
    with fleet.placement.trial() as trial:
        attempt = _attempt(fleet, pods, vacate(fleet, at, pods), cursor)
        if attempt.stranded:
            return None
        fleet.placement.taint(at, _DELETING, on=False)
        trial.keep()
        return attempt.moves


def rehome(fleet: Fleet, at: int, pods: Sequence[Pod]) -> Rehoming:
    """What would happen to each pod if this node alone were drained. Changes nothing."""
    if not pods:
        return Rehoming([], [])
    placement = fleet.placement
    with placement.trial():
        destinations = vacate(fleet, at, pods)

        def attempt(seed: int, *, past_failures: bool) -> _Attempt:
            ordered, cursor, node_order = pods, at, None
            if seed:
                chance = np.random.default_rng(seed)
                ordered = [pods[position] for position in chance.permutation(len(pods)).tolist()]
                cursor, node_order = 0, chance.permutation(len(destinations))
            with placement.trial():
                return _attempt(fleet, ordered, destinations, cursor, node_order, past_failures=past_failures)

        first = attempt(0, past_failures=True)
        blockers = _blockers(fleet, first, destinations)
        if not _order_may_matter(pods, first, blockers):
            return Rehoming(first.moves, blockers)
        attempts = [first, *(attempt(seed, past_failures=False) for seed in range(1, _OTHER_ORDERS + 1))]
        failed = [seed for seed, found in enumerate(attempts) if found.stranded]
        mixed = 0 < len(failed) < len(attempts)
        if 2 * len(failed) < len(attempts):
            return Rehoming(next(found.moves for found in attempts if not found.stranded), [], mixed)
        if blockers:
            return Rehoming(first.moves, blockers, mixed)
        typical = attempt(failed[0], past_failures=True)
        return Rehoming(typical.moves, _blockers(fleet, typical, destinations), mixed)


class _Attempt(NamedTuple):
    moves: list[tuple[Pod, int]]
    stranded: dict[Pod, int]
    """With the number of moves made before each."""
    fewest_choices: int


def _attempt(
    fleet: Fleet,
    pods: Sequence[Pod],
    destinations: Mask,
    cursor: int,
    node_order: NDArray[np.int64] | None = None,
    *,
    past_failures: bool = False,
) -> _Attempt:
    placement = fleet.placement
    moves: list[tuple[Pod, int]] = []
    stranded, fewest = {}, len(destinations)
    for pod in pods:
        nodes = feasible(placement, pod.shape, destinations)
        found = first_from(nodes if node_order is None else nodes.take(node_order), cursor)
        if found is None:
            stranded[pod] = len(moves)
            if past_failures:
                continue
            break
        cursor, at = found + 1, found if node_order is None else int(node_order[found])
        fewest = min(fewest, int(np.count_nonzero(nodes)))
        placement.add(pod, at)
        moves.append((pod, at))
    return _Attempt(moves, stranded, fewest)


def _blockers(fleet: Fleet, attempt: _Attempt, destinations: Mask) -> list[Blocker]:
    """Where a pod fails even when it goes first, the numbers from before its neighbours moved are the telling ones."""
    placement = fleet.placement
    crowded_out = [pod for pod in attempt.stranded if feasible(placement, pod.shape, destinations).any()]
    blockers = [
        Blocker(Reason.NO_PLACE, pod=pod, refusals=tuple(refusals(placement, pod.shape, destinations)))
        for pod in attempt.stranded
        if pod not in crowded_out
    ]
    rooms = _rooms(fleet, [*(pod for pod, _ in attempt.moves), *attempt.stranded], destinations) if crowded_out else {}
    with placement.trial():
        replayed = 0
        for pod in crowded_out:
            for neighbour, at in attempt.moves[replayed : attempt.stranded[pod]]:
                placement.add(neighbour, at)
            replayed, why = attempt.stranded[pod], tuple(refusals(placement, pod.shape, destinations))
            lacking = [rooms[refusal.rule] for refusal in why if refusal.cause is Cause.RESOURCE]
            room = min(lacking, key=lambda room: room.free / room.needed, default=None)
            blockers.append(Blocker(Reason.NO_PLACE, pod=pod, refusals=why, crowded_out=True, room=room))
    return blockers


def _rooms(fleet: Fleet, pods: Sequence[Pod], destinations: Mask) -> dict[str, Room]:
    placement = fleet.placement
    usable = destinations & np.logical_or.reduce([ever_feasible(placement, pod.shape) for pod in pods])
    needed = total(pod.shape.requests for pod in pods) | {PODS: len(pods)}
    return {
        resource: Room(resource, amount, int(placement.free(resource)[usable].clip(0).sum(dtype=float)))
        for resource, amount in needed.items()
    }


def _order_may_matter(pods: Sequence[Pod], attempt: _Attempt, stranded: list[Blocker]) -> bool:
    if len(pods) == 1:
        return False
    if not stranded:
        # Each neighbour can spoil one node for a pod, or be the partner that it needs.
        return attempt.fewest_choices < len(pods) or any(pod.shape.affinity for pod in pods)
    # Only a neighbour's arrival can open a node to a pod with affinity or spread; for others it can only close one.
    return all(
        blocker.crowded_out or (blocker.pod is not None and (blocker.pod.shape.affinity or blocker.pod.shape.spread))
        for blocker in stranded
    )
