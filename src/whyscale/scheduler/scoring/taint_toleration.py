"""Upstream: TaintToleration. Each PreferNoSchedule taint that the pod does not tolerate counts against a node."""

import numpy as np

from whyscale.cluster.shape import NodeRules, Shape
from whyscale.kube.objects.scheduling import Taint
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.scoring.scorer import MAX_SCORE, Nodes, Scorer, Scores, scaled_to_highest


def scorer(placement: Placement, shape: Shape) -> Scorer:
    return _scorer(placement, shape.node_rules)


@remembered
def _scorer(placement: Placement, rules: NodeRules) -> Scorer:
    own = np.zeros(len(placement.table), np.int64)
    for taint, carriers in _carriers(placement).items():
        if _deters(taint, rules):
            own[carriers] += 1
    any_own = bool(own.any())

    def score(nodes: Nodes) -> Scores | None:
        added = [without for taint, without in placement.without_taint.items() if _deters(taint, rules)]
        if not (any_own or added):
            return None
        counts = own.take(nodes)
        for without in added:
            counts += ~without.take(nodes)
        against = scaled_to_highest(counts)
        return None if against is None else MAX_SCORE - against

    return score


@remembered
def _carriers(placement: Placement) -> dict[Taint, list[int]]:
    carriers: dict[Taint, list[int]] = {}
    for position, node in enumerate(placement.table.nodes):
        for taint in node.taints:
            carriers.setdefault(taint, []).append(position)
    return carriers


def _deters(taint: Taint, rules: NodeRules) -> bool:
    return taint.effect == "PreferNoSchedule" and not rules.tolerates(taint)
