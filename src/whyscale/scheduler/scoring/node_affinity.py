"""Upstream: NodeAffinity, for preferred terms."""

import numpy as np

from whyscale.cluster.shape import Shape
from whyscale.kube.objects.scheduling import PreferredNodeTerm
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.scoring.scorer import Scorer, scaled_to_highest


def scorer(placement: Placement, shape: Shape) -> Scorer | None:
    terms = shape.spec.affinity.node_affinity.preferred
    return _scorer(placement, terms) if terms else None


@remembered
def _scorer(placement: Placement, terms: tuple[PreferredNodeTerm, ...]) -> Scorer:
    weights = np.zeros(len(placement.table), np.int64)
    for term in terms:
        weights += term.weight * placement.table.matching_any((term.preference,))
    return lambda nodes: scaled_to_highest(weights.take(nodes))
