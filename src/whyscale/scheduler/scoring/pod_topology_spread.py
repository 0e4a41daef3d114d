"""Upstream: PodTopologySpread, for `ScheduleAnyway` constraints and the defaults of pods that have none."""

import math

import numpy as np

from whyscale.cluster.shape import PodSelector, Shape, Spread
from whyscale.cluster.shaping import spread
from whyscale.kube.label_index import SelectorIndex
from whyscale.kube.names import HOSTNAME, ZONE
from whyscale.kube.objects.policy import Service
from whyscale.kube.selectors import Selector, compile_selector, equal_to
from whyscale.scheduler.filters.pod_topology_spread import domains_of
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.scoring.scorer import MAX_SCORE, Nodes, Scorer, Scores

_DEFAULT_SKEWS = {HOSTNAME: 3, ZONE: 5}
# A Deployment owns a pod only on paper, where it stands in for its ReplicaSet.
_SPREADING_OWNERS = ("ReplicaSet", "StatefulSet", "ReplicationController", "Deployment")


def scorer(placement: Placement, shape: Shape) -> Scorer | None:
    if stated := shape.spec.topology_spread_constraints:
        soft = [found for found in stated if found.when_unsatisfiable == "ScheduleAnyway"]
        constraints = [spread(found, shape.namespace, shape.labels) for found in soft]
        return _Spreading(placement, shape, constraints, needs_every_key=True) if soft else None
    if not (selector := _default_selector(placement, shape)):
        return None
    peers = PodSelector(frozenset((shape.namespace,)), selector, terminating_too=False)
    defaults = [Spread(peers, key, skew, 1, True, False) for key, skew in _DEFAULT_SKEWS.items()]
    return _Spreading(placement, shape, defaults, needs_every_key=False)


class _Spreading:
    def __init__(self, placement: Placement, shape: Shape, constraints: list[Spread], *, needs_every_key: bool) -> None:
        keys = tuple(found.topology_key for found in constraints) if needs_every_key else ()
        self._required = [placement.table.column(key).labelled for key in keys]
        self._constraints = [
            (
                found,
                domains_of(placement, shape, found, keys),
                placement.tallies.matching(found.pods) if found.pods.labels else {},
            )
            for found in constraints
        ]

    def __call__(self, nodes: Nodes) -> Scores:
        if self._required:
            counted = np.logical_and.reduce([labelled.take(nodes) for labelled in self._required])
            if not counted.all():
                scores = np.zeros(len(nodes), np.int64)
                if counted.any():
                    scores[counted] = self._normalized(nodes[counted])
                return scores
        return self._normalized(nodes)

    def _normalized(self, nodes: Nodes) -> Scores:
        crowding = np.full(len(nodes), 0.5)  # So that truncating rounds.
        for constraint, domains, peers in self._constraints:
            codes = domains.column.codes.take(nodes)
            size = len(nodes) if constraint.topology_key == HOSTNAME else np.count_nonzero(np.bincount(codes))
            counts = domains.counts(peers)[0].take(codes)
            crowding += (counts * math.log(size + 2) + (constraint.max_skew - 1)) * codes.astype(np.bool_)
        raw = crowding.astype(np.int64)
        highest = int(raw.max())
        return MAX_SCORE * (highest + int(raw.min()) - raw) // highest if highest else raw + MAX_SCORE


def _default_selector(placement: Placement, shape: Shape) -> Selector:
    """Upstream: helper.DefaultSelector."""
    selectors = _services(placement).selecting(shape.namespace, shape.labels)
    if shape.controller and shape.controller.kind in _SPREADING_OWNERS:
        if owner := placement.cluster.workloads.of_owner(shape.controller, shape.namespace):
            selectors.append(compile_selector(owner.spec.selector))
        elif shape.controller.kind == "ReplicaSet":  # It was not read, but its pods all carry the same labels.
            selectors.append(equal_to(shape.labels))
    return tuple(sorted({term for selector in selectors for term in selector}))


@remembered
def _services(placement: Placement) -> SelectorIndex[Selector]:
    services: SelectorIndex[Selector] = SelectorIndex()
    for service in placement.cluster.inventory.of(Service):
        if selector := equal_to(service.spec.selector):
            services.add((service.metadata.namespace,), selector, selector)
    return services
