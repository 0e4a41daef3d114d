"""Upstream: PodTopologySpread."""

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.shape import NodeRules, Shape, Spread
from whyscale.scheduler.filters.node_affinity import affinity_checks
from whyscale.scheduler.filters.taint_toleration import taint_checks
from whyscale.scheduler.node_table import ABSENT, Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Fixed, Refusal
from whyscale.scheduler.tallies import Tally, selects

_PLUGIN = "PodTopologySpread"
_REASON = "node(s) didn't match pod topology spread constraints"


def checks(placement: Placement, shape: Shape) -> list[Check]:
    found: list[Check] = []
    for spread in shape.spread:
        found += _labelled(placement, spread.topology_key), Skew(placement, shape, spread)
    return found


@remembered
def _labelled(placement: Placement, key: str) -> Check:
    about = Refusal(_PLUGIN, Cause.TOPOLOGY_LABEL, f"{_REASON} (missing required label)", key)
    return Fixed(about, placement.table.column(key).labelled)


class Domains:
    """The domains of one topology key, over the nodes that a constraint counts."""

    def __init__(self, placement: Placement, key: str, admitting: list[Check]) -> None:
        self.column = placement.table.column(key)
        self._placement = placement
        self._admitting = admitting
        self._epoch = -1

    def counts(self, tally: Tally) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Pods in each domain of the column, and which of those domains exist."""
        size = len(self.column.values)
        if self._epoch != self._placement.epoch:
            self._epoch, counted = self._placement.epoch, self._placement.present.copy()
            for check in self._admitting:
                check.narrow(counted)
            self._codes = self.column.codes * counted
            exists = np.zeros(size, np.bool_)
            exists[self._codes] = True
            exists[ABSENT] = False
            self._existing = np.flatnonzero(exists)
        return self.column.totals(tally, self._codes), self._existing


def domains_of(placement: Placement, shape: Shape, spread: Spread, required_keys: tuple[str, ...]) -> Domains:
    affinity = shape.node_rules if spread.honors_affinity else None
    taints = shape.node_rules if spread.honors_taints else None
    return _domains(placement, spread.topology_key, required_keys, affinity, taints)


@remembered
def _domains(
    placement: Placement, key: str, required_keys: tuple[str, ...], affinity: NodeRules | None, taints: NodeRules | None
) -> Domains:
    admitting = [_labelled(placement, required) for required in required_keys]
    admitting += affinity_checks(placement, affinity) if affinity else []
    admitting += taint_checks(placement, taints) if taints else []
    return Domains(placement, key, admitting)


class Skew(Check):
    def __init__(self, placement: Placement, shape: Shape, spread: Spread) -> None:
        self.about = Refusal(_PLUGIN, Cause.SPREAD, _REASON, spread.topology_key, available=spread.max_skew)
        self._spread = spread
        self._domains = domains_of(placement, shape, spread, tuple(other.topology_key for other in shape.spread))
        # Unlike elsewhere, an empty selector counts no pod.
        self._peers = placement.tallies.matching(spread.pods) if spread.pods.labels else {}
        self._itself = int(selects(spread.pods, shape))

    def narrow(self, nodes: Mask) -> None:
        within = self._skews() <= self._spread.max_skew
        within[ABSENT] = True
        if not within.all():
            nodes &= within.take(self._domains.column.codes)

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        skews = np.where(refusing, self._skews().take(self._domains.column.codes), np.inf)
        closest = int(skews.argmin())
        return closest, self._with(needed=int(skews[closest]))

    def _skews(self) -> NDArray[np.float64]:
        """For each domain, the skew if the pod went there."""
        counts, existing = self._domains.counts(self._peers)
        fewest = float(counts.take(existing).min()) if len(existing) >= max(self._spread.min_domains, 1) else 0.0
        return counts + (self._itself - fewest)
