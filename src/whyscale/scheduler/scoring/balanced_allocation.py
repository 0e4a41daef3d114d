"""Upstream: NodeResourcesBalancedAllocation. It favours nodes whose CPU and memory are equally full."""

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import Kubernetes
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.scoring.node_resources import allocatable
from whyscale.scheduler.scoring.scorer import MAX_SCORE, Nodes, Scorer, Scores


def scorer(placement: Placement, shape: Shape) -> Scorer | None:
    return _scorer(placement, shape.requests.get(CPU, 0), shape.requests.get(MEMORY, 0))


@remembered
def _scorer(placement: Placement, cpu: int, memory: int) -> Scorer | None:
    version = placement.cluster.settings.kubernetes
    if not (cpu or memory) and version in Kubernetes.BALANCE_SKIPS_BEST_EFFORT:
        return None
    columns = [(placement.free(resource), allocatable(placement, resource)) for resource in (CPU, MEMORY)]
    lopsided = _lopsided(placement)

    def balance(nodes: Nodes, *added: int) -> Scores:
        fractions = []
        for (free, sizes), amount in zip(columns, added, strict=True):
            size = sizes.take(nodes)
            requested = size - free.take(nodes) + amount
            fractions.append(np.minimum(requested / (size if lopsided is None else np.maximum(size, 1)), 1.0))
        deviation = np.abs(fractions[0] - fractions[1]) / 2
        if lopsided is not None:
            deviation[lopsided.take(nodes)] = 0
        scores: Scores = ((1 - deviation) * MAX_SCORE).astype(np.int64)
        return scores

    if version in Kubernetes.BALANCE_SCORES_THE_CHANGE:
        return lambda nodes: 50 + (50 + balance(nodes, cpu, memory) - balance(nodes, 0, 0)) // 2
    return lambda nodes: balance(nodes, cpu, memory)


@remembered
def _lopsided(placement: Placement) -> NDArray[np.bool_] | None:
    """Nodes that lack one of the two resources, and so have nothing to balance."""
    lacking: NDArray[np.bool_] = (allocatable(placement, CPU) == 0) | (allocatable(placement, MEMORY) == 0)
    return lacking if lacking.any() else None
