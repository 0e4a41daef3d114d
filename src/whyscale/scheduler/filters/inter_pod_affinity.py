"""Upstream: InterPodAffinity."""

from whyscale.cluster.shape import AffinityTerm, PodSelector, Shape
from whyscale.kube.selectors import selector_text
from whyscale.scheduler.filters.exclusive import Exclusive
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Refusal
from whyscale.scheduler.tallies import Tally, selects

_PLUGIN = "InterPodAffinity"


def checks(placement: Placement, shape: Shape) -> list[Check]:
    return [
        *([Together(placement, shape)] if shape.affinity else []),
        *(_own(placement, term) for term in shape.anti_affinity),
        *(_others(placement, term) for term in placement.tallies.repelling(shape)),
    ]


def _term_text(term: AffinityTerm) -> str:
    return f"{selector_text(term.pods.labels) or 'any pod'} per {term.topology_key}"


@remembered
def _own(placement: Placement, term: AffinityTerm) -> Check:
    about = Refusal(_PLUGIN, Cause.ANTI_AFFINITY, "node(s) didn't match pod anti-affinity rules", _term_text(term))
    return _apart(about, placement, placement.tallies.matching(term.pods), term.topology_key)


@remembered
def _others(placement: Placement, term: AffinityTerm) -> Check:
    reason = "node(s) didn't satisfy existing pods anti-affinity rules"
    about = Refusal(_PLUGIN, Cause.OTHERS_ANTI_AFFINITY, reason, _term_text(term))
    return _apart(about, placement, placement.tallies.holding(term), term.topology_key)


def _apart(about: Refusal, placement: Placement, others: Tally, key: str) -> Check:
    each_node_is_a_domain = len(placement.table.column(key).values) == len(placement.table) + 1
    return Exclusive(about, placement, others) if each_node_is_a_domain else Apart(about, placement, others, key)


class Apart(Exclusive):
    """Exclusive over whole domains. A node without the topology key passes."""

    def __init__(self, about: Refusal, placement: Placement, others: Tally, key: str) -> None:
        super().__init__(about, placement, others)
        self._column = placement.table.column(key)

    def narrow(self, nodes: Mask) -> None:
        if self._holders:
            nodes &= ~self._column.sharing_domain_with(self._holders)

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        node = int(refusing.argmax())
        occupied = self._column.sharing_domain_with((node,)) & self._placement.table.only(self._holders)
        return node, super().evidence(occupied)[1]


class Together(Check):
    """A pod counts only if it matches all the terms at once."""

    def __init__(self, placement: Placement, shape: Shape) -> None:
        rule = " and ".join(map(_term_text, shape.affinity))
        self.about = Refusal(_PLUGIN, Cause.POD_AFFINITY, "node(s) didn't match pod affinity rules", rule)
        limits = [term.pods.namespaces for term in shape.affinity if term.pods.namespaces is not None]
        labels = tuple(wanted for term in shape.affinity for wanted in term.pods.labels)
        wanted = PodSelector(frozenset.intersection(*limits) if limits else None, labels)
        self._partners = placement.tallies.matching(wanted)
        self._matches_itself = selects(wanted, shape)
        self._columns = [placement.table.column(term.topology_key) for term in shape.affinity]

    def narrow(self, nodes: Mask) -> None:
        allowed = [column.sharing_domain_with(self._partners) for column in self._columns]
        if self._matches_itself and not any(mask.any() for mask in allowed):
            # The first of a group that wants to be together has to go somewhere.
            allowed = [column.labelled for column in self._columns]
        for mask in allowed:
            nodes &= mask
