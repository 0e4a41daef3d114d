"""Upstream: InterPodAffinity. The pod's own preferences count, and so do those that other pods have about it."""

import numpy as np

from whyscale.cluster.shape import AffinityTerm, Shape
from whyscale.cluster.shaping import Shaper
from whyscale.kube.label_index import SelectorIndex
from whyscale.scheduler.node_table import ABSENT, Column
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.scoring.scorer import MAX_SCORE, Nodes, Scorer, Scores
from whyscale.scheduler.tallies import Tally

_REQUIRED_AFFINITY_WEIGHT = 1


def scorer(placement: Placement, shape: Shape) -> Scorer:
    tallies, shaper, column = placement.tallies, placement.cluster.shaper, placement.table.column
    others = tallies.follower(_Preferences, shaper)
    own = [(column(term.topology_key), weight, tallies.matching(term.pods)) for term, weight in _stated(shaper, shape)]
    pulls: list[tuple[Column, int, Tally]] = []
    known = -1

    def score(nodes: Nodes) -> Scores | None:
        nonlocal known
        if known != len(others.holders):
            known = len(others.holders)
            about = others.index.selecting(shape.namespace, shape.labels)
            pulls[:] = own + [
                (column(term.topology_key), weight, others.holders[term, weight]) for term, weight in about
            ]
        return _normalized(pulls, nodes) if pulls else None

    return score


class _Preferences:
    """Where the pods are that carry each weighted term."""

    def __init__(self, shaper: Shaper) -> None:
        self._shaper = shaper
        self.holders: dict[tuple[AffinityTerm, int], Tally] = {}
        self.index: SelectorIndex[tuple[AffinityTerm, int]] = SelectorIndex()

    def __call__(self, shape: Shape) -> list[Tally]:
        carried = _stated(self._shaper, shape) + [(term, _REQUIRED_AFFINITY_WEIGHT) for term in shape.affinity]
        for term, weight in carried:
            if (term, weight) not in self.holders:
                self.holders[term, weight] = {}
                self.index.add(term.pods.namespaces, term.pods.labels, (term, weight))
        return [self.holders[weighted] for weighted in carried]


def _stated(shaper: Shaper, shape: Shape) -> list[tuple[AffinityTerm, int]]:
    affinity = shape.spec.affinity
    return [
        (shaper.affinity_term(preferred.pod_affinity_term, shape.namespace), sign * preferred.weight)
        for sign, rules in ((1, affinity.pod_affinity), (-1, affinity.pod_anti_affinity))
        for preferred in rules.preferred
    ]


def _normalized(pulls: list[tuple[Column, int, Tally]], nodes: Nodes) -> Scores | None:
    raw = np.zeros(len(nodes))
    for column, weight, tally in pulls:
        by_domain = column.totals(tally)
        by_domain[ABSENT] = 0
        raw += weight * by_domain.take(column.codes.take(nodes))
    lowest, highest = raw.min(), raw.max()
    if lowest == highest:
        return None
    scores: Scores = (MAX_SCORE * ((raw - lowest) / (highest - lowest))).astype(np.int64)
    return scores
