"""Carries a plan out on paper: cordon, then evict one pod at a time and let the scheduler place it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

import numpy as np

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.defrag.problem import Problem
from whyscale.kube.quantity import CPU, MEMORY, PODS
from whyscale.scheduler.filters.node_unschedulable import CORDON
from whyscale.scheduler.fit import ever_feasible, feasible
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Amounts, Placement
from whyscale.scheduler.scoring import best_of
from whyscale.scheduler.scoring.scorer import Nodes

_COMFORTABLE_CHOICES = 8
_SQUEEZE = 3


class Prospects(NamedTuple):
    """A pod's options if it were the first to be evicted."""

    nodes: int
    seats: int
    """How many such pods those nodes could take."""


class Risk(NamedTuple):
    """A pod that found no node, or so few with room that another tie-break might leave it none."""

    pod: Pod
    cramped: bool
    """Most of the nodes that suit it were too full. Otherwise a rule about other pods was the trouble."""


class Rehearsal(NamedTuple):
    destinations: dict[Pod, int]
    risks: list[Risk]
    left: list[Amounts]
    """The CPU and the memory that each node had free at the end."""


@contextmanager
def cordoned(problem: Problem, drained: Mask) -> Iterator[Mask]:
    """Gives the nodes that remain open. Everything done inside is undone."""
    with problem.placement.trial():
        for at in positions(drained):
            problem.placement.taint(at, CORDON)
        yield problem.destinations & ~drained


def prospects(problem: Problem, drained: Mask) -> dict[Shape, Prospects]:
    placement = problem.placement
    found: dict[Shape, Prospects] = {}
    with cordoned(problem, drained) as remaining:
        for shape, pod in {pod.shape: pod for pod in problem.pods_leaving(drained)}.items():
            at = placement.node_of[pod]
            placement.remove(pod)
            nodes = feasible(placement, shape, remaining).nonzero()[0]
            placement.add(pod, at)
            one_each = shape.anti_affinity or shape.host_ports
            found[shape] = Prospects(len(nodes), len(nodes) if one_each else int(_seats(placement, shape, nodes).sum()))
    return found


def rehearse(
    problem: Problem, drained: Mask, order: Sequence[Pod], outlook: Mapping[Shape, Prospects], rng: Random | None
) -> Rehearsal:
    """Goes on past a pod that has no place, so that one run shows everything that is wrong."""
    placement = problem.placement
    destinations: dict[Pod, int] = {}
    risks = []
    moved: Counter[Hashable] = Counter()
    with cordoned(problem, drained) as remaining:
        for pod in order:
            placement.remove(pod)
            nodes = feasible(placement, pod.shape, remaining)
            if (at := best_of(placement, pod.shape, nodes, rng)) is not None:
                placement.add(pod, at)
                destinations[pod] = at
            # Few choices are no sign of luck if they were few from the start, or its rivals had to take the rest.
            rivals = pod.shape.host_ports[:1] or pod.workload
            wanted = min(_COMFORTABLE_CHOICES, (outlook[pod.shape].nodes - moved[rivals]) // _SQUEEZE)
            if at is None or np.count_nonzero(nodes) < wanted:
                cramped = _is_cramped(placement, pod.shape, remaining)
                risks += [Risk(pod, cramped)] if at is None or cramped else []
            moved[rivals] += 1
        return Rehearsal(destinations, risks, [placement.free(resource).copy() for resource in (CPU, MEMORY)])


def _is_cramped(placement: Placement, shape: Shape, remaining: Mask) -> bool:
    suitable = (ever_feasible(placement, shape) & remaining).nonzero()[0]
    return bool(2 * np.count_nonzero(_seats(placement, shape, suitable) > 0) < len(suitable))


def _seats(placement: Placement, shape: Shape, nodes: Nodes) -> Amounts:
    seats = placement.free(PODS).take(nodes)
    for resource, amount in shape.requests.items():
        np.minimum(seats, placement.free(resource).take(nodes) // amount, out=seats)
    return seats
