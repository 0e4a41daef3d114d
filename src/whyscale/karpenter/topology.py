"""Spread, affinity and anti-affinity in one simulation. Upstream: scheduling.Topology and TopologyGroup.

Unlike the scheduler's, the domains include those in which a pool could launch a node, and a planned node may lie in
any of several.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from whyscale.cluster.shape import AffinityTerm, NodeRules, Shape
from whyscale.karpenter.asks import Ask, Kind, Rule, alternatives
from whyscale.karpenter.existing import matching, tolerated
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.requirements import ABSENT, ANY, Allowed, Requirements, canonical, conflict
from whyscale.kube.names import HOSTNAME
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.selectors import Requirement, selector_text
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Refusal
from whyscale.scheduler.tallies import Tally, selects

_CAUSES = {
    Kind.SPREAD: Cause.SPREAD,
    Kind.AFFINITY: Cause.POD_AFFINITY,
    Kind.ANTI_AFFINITY: Cause.ANTI_AFFINITY,
    Kind.REPELLED: Cause.OTHERS_ANTI_AFFINITY,
}


class _Arrival(NamedTuple):
    shape: Shape
    requirements: Requirements
    """The planned node's, as they were then. Upstream does not count a pod again when they narrow."""
    taints: tuple[Taint, ...]


class Planned:
    """Pods on nodes that do not exist yet."""

    def __init__(self) -> None:
        self._arrivals: dict[str | AffinityTerm | None, list[_Arrival]] = defaultdict(list)
        """Under the pod's namespace, under each of its anti-affinity terms, and under None."""
        self._counted: dict[Rule, tuple[int, Counter[str]]] = {}

    def __bool__(self) -> bool:
        return bool(self._arrivals)

    def record(self, shape: Shape, requirements: Requirements, taints: tuple[Taint, ...]) -> None:
        for heading in (None, shape.namespace, *shape.anti_affinity):
            self._arrivals[heading].append(_Arrival(shape, requirements, taints))

    def counts(self, rule: Rule) -> Counter[str]:
        """Upstream: Topology.Record."""
        namespaces = rule.pods.namespaces or ()
        heading = next(iter(namespaces)) if len(namespaces) == 1 else None
        arrivals = self._arrivals.get(AffinityTerm(rule.pods, rule.key) if rule.kind is Kind.REPELLED else heading, [])
        done, counts = self._counted.get(rule) or (0, Counter())
        for arrival in arrivals[done:]:
            domains = arrival.requirements.get(rule.key, ANY)
            settled = len(domains.values) == 1 or rule.kind in (Kind.ANTI_AFFINITY, Kind.REPELLED)
            if settled and not domains.excluding and (rule.kind is Kind.REPELLED or _counts_in(rule, arrival)):
                counts.update(domains.values)
        self._counted[rule] = len(arrivals), counts
        return counts


def _counts_in(rule: Rule, arrival: _Arrival) -> bool:
    if not selects(rule.pods, arrival.shape) or (rule.taints and not all(map(rule.taints.tolerates, arrival.taints))):
        return False
    choices = (
        alternatives(rule.affinity) if rule.affinity and (rule.affinity.selector or rule.affinity.required) else ()
    )
    return not choices or any(conflict(arrival.requirements, one, lambda _: False) is None for one in choices)


class Constraint(NamedTuple):
    """A rule, prepared for one pod."""

    rule: Rule
    peers: Tally
    itself: int
    """1 if the pod counts in its own rule."""
    wanted: Allowed
    """The domains that the pod's own selectors allow."""


@remembered
def _constraints(placement: Placement, ask: Ask, revision: int) -> list[Constraint]:
    tallies = placement.tallies
    own = [
        (rule, tallies.matching(rule.pods._replace(labels=()) if rule.lacks_selector else rule.pods))
        for rule in ask.rules
    ]
    others = [
        (Rule(Kind.REPELLED, t.pods, canonical(t.topology_key)), tallies.holding(t))
        for t in tallies.repelling(ask.shape)
    ]
    return [
        Constraint(rule, peers, int(selects(rule.pods, ask.shape)), ask.strict.get(rule.key, ANY))
        for rule, peers in own + others
    ]


def constraints(placement: Placement, ask: Ask) -> list[Constraint]:
    return _constraints(placement, ask, placement.tallies.revision)


def rule_text(rule: Rule) -> str:
    return rule.key if rule.kind is Kind.SPREAD else f"{selector_text(rule.pods.labels) or 'any pod'} per {rule.key}"


class Topology:
    def __init__(self, fleet: Fleet, staying: Mask, underway: Planned | None, *, backwards: bool) -> None:
        """`backwards` breaks ties between domains the other way. Upstream breaks them at random."""
        self._fleet, self._placement, self._staying = fleet, fleet.placement, staying
        self.planned = Planned()
        self._underway = underway
        self._backwards = backwards
        self.broke_tie = False
        self._known: dict[tuple[object, ...], dict[str, int]] = {}

    def narrow(self, constraint: Constraint, nodes: Mask) -> None:
        """Clears the existing nodes that fail."""
        rule, peers, itself, _ = constraint
        if rule.key != HOSTNAME:
            nodes &= self._placement.table.meeting(Requirement(rule.key, "In", tuple(self._open(constraint))))
        elif rule.kind is not Kind.AFFINITY:
            most = rule.max_skew - itself if rule.kind is Kind.SPREAD else 0
            if peers:
                nodes[[at for at, count in peers.items() if count > most] if most else list(peers)] = False
        elif not self._starts_group(constraint):
            nodes &= self._placement.table.only(peers)

    def domains_for(self, constraint: Constraint, offered: Requirements) -> Allowed:
        """Where a planned node must lie to take the pod. Upstream: TopologyGroup.Get."""
        rule, possible = constraint.rule, offered.get(constraint.rule.key, ANY)
        if rule.key == HOSTNAME:
            count = self.planned.counts(rule).get(next(iter(possible.values), ""), 0) if self.planned else 0
            if rule.kind is Kind.AFFINITY:
                return possible if count or self._starts_group(constraint) else ABSENT
            return (
                possible if count <= (rule.max_skew - constraint.itself if rule.kind is Kind.SPREAD else 0) else ABSENT
            )
        counts = {domain: count for domain, count in self._open(constraint).items() if possible.has(domain)}
        if counts and (rule.kind is Kind.SPREAD or (rule.kind is Kind.AFFINITY and not any(counts.values()))):
            fewest = min(counts.values())
            tied = sorted((domain for domain, count in counts.items() if count == fewest), reverse=self._backwards)
            self.broke_tie |= len(tied) > 1
            return Allowed.among(tied[0])
        return Allowed.among(*counts)

    def skew(self, constraint: Constraint, at: int) -> int:
        """What placing the pod on an existing node would make."""
        if constraint.rule.key == HOSTNAME:
            return constraint.peers.get(at, 0) + constraint.itself
        counts, domain = self._counts(constraint), self._fleet.node(at).labels.get(constraint.rule.key, "")
        return counts.get(domain, 0) + constraint.itself - int(min(_fewest(constraint, counts), counts.get(domain, 0)))

    def _open(self, constraint: Constraint) -> dict[str, int]:
        """The domains that the pod may go to, and the pods in each."""
        rule, _, itself, wanted = constraint
        counts = self._counts(constraint)
        if rule.kind is Kind.SPREAD:
            most = _fewest(constraint, counts) + rule.max_skew - itself
            return {domain: count for domain, count in counts.items() if count <= most}
        counts = {domain: count for domain, count in counts.items() if wanted.has(domain)}
        occupied = rule.kind is Kind.AFFINITY and (any(counts.values()) or not itself)
        return {domain: count for domain, count in counts.items() if bool(count) == occupied}

    def _starts_group(self, constraint: Constraint) -> bool:
        """The first of a group that wants to share a node has to go somewhere."""
        rule, peers, itself, _ = constraint
        return bool(itself) and not peers and not any(planned.counts(rule) for planned in self._plans())

    def _counts(self, constraint: Constraint) -> dict[str, int]:
        rule = constraint.rule
        domain_of, counted = _domains(self._placement, self._fleet, rule.key, rule.affinity, rule.taints)
        heading = rule.key, rule.affinity, rule.taints, rule.kind is Kind.REPELLED
        if heading not in self._known:
            known = _launchable(self._placement, self._fleet, rule.key, rule.taints)
            if rule.kind is not Kind.REPELLED or not self._fleet.catalogue.priced:
                column = self._placement.table.column(rule.key)
                codes = np.bincount(column.codes[counted & self._staying]).nonzero()[0]
                known = known | {column.values[code] or "" for code in codes if code}
            self._known[heading] = dict.fromkeys(sorted(known), 0)
        counts = self._known[heading].copy()
        for at, count in constraint.peers.items():
            if (domain := domain_of[at]) is not None:
                counts[domain] = counts.get(domain, 0) + count
        for planned in self._plans():
            for domain, count in planned.counts(rule).items():
                counts[domain] = counts.get(domain, 0) + count
        return counts

    def _plans(self) -> Iterator[Planned]:
        return filter(None, (self.planned, self._underway))


class TopologyCheck(Check):
    def __init__(self, placement: Placement, topology: Topology, constraint: Constraint) -> None:
        rule = constraint.rule
        self.about = Refusal("Topology", _CAUSES[rule.kind], "unsatisfiable topology constraint", rule_text(rule))
        self._placement, self._topology, self._constraint = placement, topology, constraint

    def narrow(self, nodes: Mask) -> None:
        self._topology.narrow(self._constraint, nodes)

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        at, (rule, peers, _, _) = int(refusing.argmax()), self._constraint
        if rule.key != HOSTNAME and rule.key not in self._placement.table.nodes[at].labels:
            return at, self._with(cause=Cause.TOPOLOGY_LABEL, rule=rule.key)
        if rule.kind is Kind.SPREAD:
            return at, self._with(needed=self._topology.skew(self._constraint, at), available=rule.max_skew)
        peer = self._placement.one_of(peers, at)
        return at, self._with(pod=peer and peer.key)


def _fewest(constraint: Constraint, counts: dict[str, int]) -> float:
    """Upstream: domainMinCount."""
    wanted = constraint.wanted
    eligible = counts.values() if wanted is ANY else [count for domain, count in counts.items() if wanted.has(domain)]
    return 0 if 1 < constraint.rule.min_domains > len(eligible) else min(eligible, default=math.inf)


@remembered
def _domains(
    placement: Placement, fleet: Fleet, key: str, affinity: NodeRules | None, taints: NodeRules | None
) -> tuple[list[str | None], Mask]:
    """Each node's domain, or None where a rule does not count it; and the nodes that it counts."""
    counted = placement.table.everywhere()
    if affinity:
        counted &= np.any([matching(placement, one) for one in alternatives(affinity)], axis=0)
    if taints:
        counted &= tolerated(fleet, taints)
    column = placement.table.column(key)
    return [column.values[code] for code in (column.codes * counted).tolist()], counted


@remembered
def _launchable(placement: Placement, fleet: Fleet, key: str, taints: NodeRules | None) -> set[str]:
    """Upstream: buildDomainGroups."""
    domains: set[str] = set()
    for pool in fleet.launching:
        if taints is None or all(map(taints.tolerates, pool.taints)):
            stated = pool.stated.get(key, ANY)
            domains |= set(filter(stated.has, fleet.catalogue.values(key))) if stated.excluding else stated.values
    return domains
