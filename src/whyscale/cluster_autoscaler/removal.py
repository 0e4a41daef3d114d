"""Finds new homes for a node's pods. Upstream: RemovalSimulator.findPlaceFor.

Pods go one at a time to the first node that passes the filters, going round from the last match. There is no
backtracking, and upstream's order of both pods and nodes is random.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.kube.names import TO_BE_DELETED_TAINT
from whyscale.kube.objects.scheduling import Taint
from whyscale.scheduler.fit import feasible, refusals
from whyscale.scheduler.node_table import Mask, first_from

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
        attempt = _attempt(fleet, pods, vacate(fleet, at, pods), cursor, explain=False)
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

        def attempt(seed: int, *, explain: bool) -> _Attempt:
            ordered, node_order = pods, None
            if seed:
                chance = np.random.default_rng(seed)
                ordered, node_order = (
                    [pods[i] for i in chance.permutation(len(pods))],
                    chance.permutation(len(destinations)),
                )
            with placement.trial():
                return _attempt(fleet, ordered, destinations, 0 if seed else at, node_order, explain=explain)

        def with_causes(stranded: list[Blocker]) -> list[Blocker]:
            return sorted((_alone(fleet, blocker, destinations) for blocker in stranded), key=lambda b: b.crowded_out)

        first = attempt(0, explain=True)
        stranded = with_causes(first.stranded)
        if not _order_may_matter(pods, first, stranded):
            return Rehoming(first.moves, stranded)
        attempts = [first, *(attempt(seed, explain=False) for seed in range(1, _OTHER_ORDERS + 1))]
        failed = [seed for seed, found in enumerate(attempts) if found.stranded]
        mixed = 0 < len(failed) < len(attempts)
        if 2 * len(failed) < len(attempts):
            return Rehoming(next(found.moves for found in attempts if not found.stranded), [], mixed)
        typical = first if stranded else attempt(failed[0], explain=True)
        return Rehoming(typical.moves, with_causes(typical.stranded), mixed)


class _Attempt(NamedTuple):
    moves: list[tuple[Pod, int]]
    stranded: list[Blocker]
    fewest_choices: int


def _attempt(
    fleet: Fleet,
    pods: Sequence[Pod],
    destinations: Mask,
    cursor: int,
    node_order: NDArray[np.int64] | None = None,
    *,
    explain: bool,
) -> _Attempt:
    """With `explain`, goes on past a pod that has no place, and says why it has none."""
    placement = fleet.placement
    moves, stranded, fewest = [], [], len(destinations)
    for pod in pods:
        nodes = feasible(placement, pod.shape, destinations)
        found = first_from(nodes if node_order is None else nodes.take(node_order), cursor)
        if found is None:
            why = tuple(refusals(placement, pod.shape, destinations)) if explain else ()
            stranded.append(Blocker(Reason.NO_PLACE, pod=pod, refusals=why))
            if not explain:
                break
            continue
        cursor, at = found + 1, found if node_order is None else int(node_order[found])
        fewest = min(fewest, int(np.count_nonzero(nodes)))
        placement.add(pod, at)
        moves.append((pod, at))
    return _Attempt(moves, stranded, fewest)


def _alone(fleet: Fleet, blocker: Blocker, destinations: Mask) -> Blocker:
    """Where a pod fails even when it goes first, the numbers from before its neighbours moved are the telling ones."""
    assert blocker.pod is not None
    placement, shape = fleet.placement, blocker.pod.shape
    if feasible(placement, shape, destinations).any():
        return Blocker(Reason.NO_PLACE, pod=blocker.pod, refusals=blocker.refusals, crowded_out=True)
    return Blocker(Reason.NO_PLACE, pod=blocker.pod, refusals=tuple(refusals(placement, shape, destinations)))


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
