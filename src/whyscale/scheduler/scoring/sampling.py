"""In a large cluster the scheduler scores only the first feasible nodes that it comes to."""

from itertools import zip_longest
from random import Random

import numpy as np

from whyscale.kube.names import REGION
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.scoring.scorer import Nodes

_ALWAYS_FINDS = 100


def nodes_to_find(cluster_size: int) -> int:
    """Upstream: numFeasibleNodesToFind."""
    return max(_ALWAYS_FINDS, cluster_size * max(5, 50 - cluster_size // 125) // 100)


def sample(placement: Placement, feasible: Mask, rng: Random | None) -> Nodes:
    """With `rng` the search starts anywhere, as other pods move it on. Otherwise it resumes where it stopped."""
    nodes = feasible.nonzero()[0]
    wanted = nodes_to_find(int(np.count_nonzero(placement.present)))
    if len(nodes) <= wanted:
        return nodes
    search = _search(placement)
    places = feasible.take(search.order).nonzero()[0]
    first = int(places.searchsorted(rng.randrange(len(feasible)) if rng else search.start))
    found = places.take(np.arange(first, first + wanted), mode="wrap")
    placement.on_undo(setattr, search, "start", search.start)
    search.start = int(found[-1]) + 1
    return search.order.take(found)


class _Search:
    def __init__(self, order: Nodes) -> None:
        self.order = order
        self.start = 0


@remembered
def _search(placement: Placement) -> _Search:
    """Upstream: nodeTree.list, which takes a node from each zone in turn."""
    zones: dict[object, list[int]] = {}
    for position, node in enumerate(placement.table.nodes):
        zones.setdefault((node.labels.get(REGION), node.zone), []).append(position)
    return _Search(np.array([at for turn in zip_longest(*zones.values()) for at in turn if at is not None], np.intp))
