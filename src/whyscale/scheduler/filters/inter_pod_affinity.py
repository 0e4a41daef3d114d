"""Upstream: InterPodAffinity."""

from collections.abc import Iterator, Sequence

from whyscale.cluster.shape import AffinityTerm, PodSelector, Shape
from whyscale.cluster.versions import Kubernetes
from whyscale.kube.objects.scheduling import PodAffinity
from whyscale.kube.selectors import compile_selector, matches, selector_text
from whyscale.scheduler.filters.exclusive import Exclusive
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Refusal
from whyscale.scheduler.tallies import Tally, selects

_PLUGIN = "InterPodAffinity"


def checks(placement: Placement, shape: Shape) -> list[Check]:
    stated = shape.spec.affinity
    return [
        *([Together(placement, shape)] if shape.affinity else []),
        *(_own(placement, term) for term in _incoming(placement, shape.anti_affinity, stated.pod_anti_affinity)),
        *(_others(placement, term) for term in placement.tallies.repelling(shape)),
    ]


def _incoming(placement: Placement, terms: Sequence[AffinityTerm], stated: PodAffinity) -> Iterator[AffinityTerm]:
    """Some releases also try the incoming pod's namespace selectors on no labels, which `NotIn` passes."""
    faulty = placement.cluster.settings.kubernetes in Kubernetes.NEGATIVE_NAMESPACE_SELECTOR_MATCHES_ALL
    for term, source in zip(terms, stated.required, strict=False):
        everywhere = faulty and matches(compile_selector(source.namespace_selector), {})
        yield term._replace(pods=term.pods._replace(namespaces=None)) if everywhere else term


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
        terms = _incoming(placement, shape.affinity, shape.spec.affinity.pod_affinity)
        limits = [term.pods.namespaces for term in terms if term.pods.namespaces is not None]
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
