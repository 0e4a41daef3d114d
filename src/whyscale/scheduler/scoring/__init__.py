"""Which of the feasible nodes the scheduler picks. One file for each upstream plugin."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np

from whyscale.cluster.shape import Shape
from whyscale.scheduler.fit import feasible
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.scoring import (
    balanced_allocation,
    image_locality,
    inter_pod_affinity,
    node_affinity,
    node_resources,
    pod_topology_spread,
    taint_toleration,
)
from whyscale.scheduler.scoring.sampling import sample
from whyscale.scheduler.scoring.scorer import Nodes, Scorer, Scores


class Plugin(NamedTuple):
    name: str
    weight: int
    prepare: Callable[[Placement, Shape], Scorer | None]


PLUGINS = (
    Plugin("TaintToleration", 3, taint_toleration.scorer),
    Plugin("NodeAffinity", 2, node_affinity.scorer),
    Plugin("NodeResourcesFit", 1, node_resources.scorer),
    Plugin("PodTopologySpread", 2, pod_topology_spread.scorer),
    Plugin("InterPodAffinity", 2, inter_pod_affinity.scorer),
    Plugin("NodeResourcesBalancedAllocation", 1, balanced_allocation.scorer),
    Plugin("ImageLocality", 1, image_locality.scorer),
)


def choose_node(
    placement: Placement, shape: Shape, *, among: Mask | None = None, rng: Random | None = None
) -> int | None:
    """Upstream: schedulePod. None when no node fits. The pod is not added.

    Upstream breaks ties at random. Without `rng`, the first node that the search came to wins.
    """
    return best_of(placement, shape, feasible(placement, shape, among), rng)


def best_of(placement: Placement, shape: Shape, passing: Mask, rng: Random | None = None) -> int | None:
    """The scoring half of `choose_node`, for a caller that has run the filters itself."""
    nodes = sample(placement, passing, rng)
    if len(nodes) < 2:
        return int(nodes[0]) if len(nodes) else None
    totals = total_scores(placement, shape, nodes)
    best = totals.argmax()
    if rng:
        tied = (totals == totals[best]).nonzero()[0]
        best = tied[rng.randrange(len(tied))]
    return int(nodes[best])


def total_scores(placement: Placement, shape: Shape, nodes: Nodes) -> Scores:
    totals = np.zeros(len(nodes), np.int64)
    for weighted in scores(placement, shape, nodes).values():
        totals += weighted
    return totals


def scores(placement: Placement, shape: Shape, nodes: Nodes) -> dict[str, Scores]:
    """Weighted, by plugin, for one or more feasible nodes. A plugin that would score them all alike may be absent."""
    return {
        plugin.name: found if plugin.weight == 1 else plugin.weight * found
        for plugin, scorer in _scorers(placement, shape)
        if (found := scorer(nodes)) is not None
    }


@remembered
def _scorers(placement: Placement, shape: Shape) -> list[tuple[Plugin, Scorer]]:
    return [(plugin, scorer) for plugin in PLUGINS if (scorer := plugin.prepare(placement, shape))]
