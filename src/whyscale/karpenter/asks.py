"""What a pod asks of a node at each step of giving up its preferences. Upstream: scheduling.Preferences."""

from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.settings import KarpenterSettings
from whyscale.cluster.shape import AffinityTerm, HostPort, NodeRules, PodSelector, Shape, Spread
from whyscale.cluster.shaping import spread
from whyscale.cluster.storage import Claim
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.requirements import Requirements, canonical, conflict, joined, of_expressions, of_labels
from whyscale.kube.names import HOSTNAME
from whyscale.kube.objects.meta import Expression
from whyscale.kube.objects.scheduling import (
    NodeSelector,
    NodeSelectorTerm,
    PreferredPodTerm,
    Toleration,
    TopologySpreadConstraint,
)
from whyscale.kube.quantity import PODS, Resources
from whyscale.kube.selectors import NOTHING

ANY_SOFT_TAINT = Toleration(operator="Exists", effect="PreferNoSchedule")
_SOFT = "ScheduleAnyway"


class Kind(Enum):
    SPREAD = auto()
    AFFINITY = auto()
    ANTI_AFFINITY = auto()
    REPELLED = auto()
    """Another pod's anti-affinity, which selects this one."""


class Rule(msgspec.Struct, frozen=True, cache_hash=True):
    """A constraint that counts pods by the domains of a label. Upstream: TopologyGroup."""

    kind: Kind
    pods: PodSelector
    key: str
    max_skew: int = 0
    min_domains: int = 0
    affinity: NodeRules | None = None
    """Only nodes that match its selectors count."""
    taints: NodeRules | None = None
    """Only nodes whose taints it tolerates count."""

    @property
    def lacks_selector(self) -> bool:
        """To the scheduler such a spread counts no pod, and to Karpenter every pod. Upstream: TopologyListOptions."""
        return self.kind is Kind.SPREAD and self.pods.labels == NOTHING


class Ask(msgspec.Struct, frozen=True, eq=False, kw_only=True):
    """Compared by identity."""

    shape: Shape
    requests: Resources
    """With its own pod slot."""
    ports: tuple[HostPort, ...]
    node_rules: NodeRules
    requirements: Requirements
    strict: Requirements
    """Without preferences. Spread looks only at the domains that these allow."""
    volumes: tuple[Requirements, ...]
    """One of them must hold."""
    rules: tuple[Rule, ...]


class _Wishes(NamedTuple):
    """What is left of each kind of wish. They are given up in this order, each from the front."""

    terms: tuple[NodeSelectorTerm, ...]
    affinity: tuple[Rule, ...]
    anti_affinity: tuple[Rule, ...]
    preferred_nodes: tuple[NodeSelectorTerm, ...]
    spread: tuple[Spread, ...]


def asks_of(cluster: Cluster, settings: KarpenterSettings, shape: Shape, *, soft_taints: bool) -> Iterator[Ask]:
    """From the most demanding to the least. `soft_taints`: some pool has a `PreferNoSchedule` taint."""
    wishes, tolerations = _wishes(cluster, settings, shape), shape.node_rules.tolerations
    while True:
        yield _ask(cluster, settings, shape, wishes, tolerations)
        if len(wishes.terms) > 1:
            wishes = wishes._replace(terms=wishes.terms[1:])
        elif wishes.affinity:
            wishes = wishes._replace(affinity=wishes.affinity[1:])
        elif wishes.anti_affinity:
            wishes = wishes._replace(anti_affinity=wishes.anti_affinity[1:])
        elif wishes.preferred_nodes:
            wishes = wishes._replace(preferred_nodes=wishes.preferred_nodes[1:])
        elif wishes.spread:
            wishes = wishes._replace(spread=wishes.spread[1:])
        elif soft_taints and ANY_SOFT_TAINT not in tolerations:
            tolerations += (ANY_SOFT_TAINT,)
        else:
            return


def alternatives(rules: NodeRules) -> list[Requirements]:
    """The node selector with each required term. `matchFields` is not read."""
    selector = of_labels({wanted.key: wanted.values[0] for wanted in rules.selector})
    terms = rules.required.node_selector_terms if rules.required else ()
    return [joined(selector, of_expressions(term.match_expressions)) for term in terms] or [selector]


def regular_ports(shape: Shape) -> tuple[HostPort, ...]:
    """Those of sidecars are not read."""
    numbers = {port.host_port for container in shape.spec.containers for port in container.ports}
    return tuple(port for port in shape.host_ports if port.port in numbers)


def _wishes(cluster: Cluster, settings: KarpenterSettings, shape: Shape) -> _Wishes:
    affinity = shape.spec.affinity
    terms = affinity.node_affinity.required.node_selector_terms if affinity.node_affinity.required else ()
    if settings.ignores_preferences and settings.version in Karpenter.PREFERENCE_POLICY:
        return _Wishes(terms, (), (), (), ())

    def heaviest_first(kind: Kind, preferred: tuple[PreferredPodTerm, ...]) -> tuple[Rule, ...]:
        ordered = sorted(preferred, key=lambda term: -term.weight)
        return tuple(_rule(kind, cluster.shaper.affinity_term(t.pod_affinity_term, shape.namespace)) for t in ordered)

    return _Wishes(
        terms,
        heaviest_first(Kind.AFFINITY, affinity.pod_affinity.preferred),
        heaviest_first(Kind.ANTI_AFFINITY, affinity.pod_anti_affinity.preferred),
        tuple(term.preference for term in sorted(affinity.node_affinity.preferred, key=lambda term: -term.weight)),
        _spread(settings, shape, _as_given_up(shape.spec.topology_spread_constraints)),
    )


def _ask(
    cluster: Cluster, settings: KarpenterSettings, shape: Shape, wishes: _Wishes, tolerations: tuple[Toleration, ...]
) -> Ask:
    node_rules = NodeRules(tolerations, shape.node_rules.selector, NodeSelector(wishes.terms) if wishes.terms else None)
    strict = alternatives(node_rules)[0]
    requirements = joined(strict, *(of_expressions(term.match_expressions) for term in wishes.preferred_nodes[:1]))
    volumes = _volumes(cluster, settings, shape)
    if volumes and settings.version not in Karpenter.VOLUMES_LEAVE_SPREAD_ALONE:
        strict = joined(strict, volumes[0])
    policies = settings.version in Karpenter.SPREAD_POLICIES
    hard = [found for found in shape.spec.topology_spread_constraints if found.when_unsatisfiable != _SOFT]
    rules = [_rule(Kind.AFFINITY, term) for term in shape.affinity]
    rules += [_rule(Kind.ANTI_AFFINITY, term) for term in shape.anti_affinity]
    for found in _spread(settings, shape, hard) + wishes.spread:
        affinity = node_rules if found.honors_affinity or not policies else None
        taints = node_rules if found.honors_taints and policies else None
        key = canonical(found.topology_key)
        rules.append(Rule(Kind.SPREAD, found.pods, key, found.max_skew, found.min_domains, affinity, taints))
    return Ask(
        shape=shape,
        requests=shape.requests | {PODS: 1},
        ports=regular_ports(shape) if shape.host_ports else (),
        node_rules=node_rules,
        requirements=requirements,
        strict=strict,
        volumes=volumes,
        rules=tuple(dict.fromkeys((*rules, *wishes.affinity, *wishes.anti_affinity))),
    )


def _rule(kind: Kind, term: AffinityTerm) -> Rule:
    return Rule(kind, term.pods._replace(terminating_too=False), canonical(term.topology_key))


def _spread(
    settings: KarpenterSettings, shape: Shape, stated: Iterable[TopologySpreadConstraint]
) -> tuple[Spread, ...]:
    labels = shape.labels if settings.version in Karpenter.SPREAD_POLICIES else {}
    return tuple(spread(constraint, shape.namespace, labels) for constraint in stated)


def _as_given_up(stated: Iterable[TopologySpreadConstraint]) -> Iterator[TopologySpreadConstraint]:
    """The first soft one, whose place the last then takes. Upstream: removeTopologySpreadScheduleAnyway."""
    left = deque(stated)
    while left:
        if (first := left.popleft()).when_unsatisfiable == _SOFT:
            yield first
            left.rotate()


def _volumes(cluster: Cluster, settings: KarpenterSettings, shape: Shape) -> tuple[Requirements, ...]:
    """Upstream: VolumeTopology.GetRequirements."""
    merged: list[Requirements] = [{}]
    for claim in cluster.storage.claims(shape):
        terms = [of_expressions(term) for term in _volume_terms(claim)]
        pairs = list(product(merged, terms if settings.version in Karpenter.EVERY_VOLUME_TERM else terms[:1]))
        agreeing = [pair for pair in pairs if conflict(*pair, lambda _: True) is None]
        merged = [joined(*pair) for pair in agreeing or pairs] or merged
    return () if merged == [{}] else tuple(merged)


def _volume_terms(claim: Claim) -> Iterator[list[Expression]]:
    if claim.volume:
        spec = claim.volume.spec
        # A replacement could never have the same host name, so upstream drops it, and with it the volume's data.
        dropped = HOSTNAME if spec.local or spec.host_path else None
        for term in spec.node_affinity.required.node_selector_terms if spec.node_affinity.required else ():
            if term.match_expressions:
                yield [found for found in term.match_expressions if found.key != dropped]
    elif claim.storage_class and claim.object and not claim.object.spec.volume_name:
        for topology in claim.storage_class.allowed_topologies:
            if topology.match_label_expressions:
                yield [Expression(found.key, "In", found.values) for found in topology.match_label_expressions]
