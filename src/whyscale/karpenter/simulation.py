"""Karpenter's own scheduler. Upstream: scheduling.Scheduler.Solve and disruption.SimulateScheduling.

Pods go largest first, each to the first existing node that takes it, else to a planned node, else to a new one. Only
when all of those fail does a pod give up a preference.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.asks import Ask
from whyscale.karpenter.blockers import Displaced, Miss, Obstacle
from whyscale.karpenter.claims import Claim, turned_away
from whyscale.karpenter.existing import prepared, within_allocatable
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.topology import Constraint, Planned, Topology, TopologyCheck, constraints
from whyscale.kube.quantity import Resources
from whyscale.scheduler.fit import refusals_by
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.refusal import Cause, Fixed, Refusal

_SHAPES_EXPLAINED = 5


class Solution(NamedTuple):
    moves: dict[Pod, int]
    """To existing nodes."""
    claims: list[Claim]
    failed: dict[Pod, tuple[Miss, ...]]
    displaced: dict[Shape, Displaced]
    """Evidence for the first few kinds of pod that no existing node took."""
    broke_tie: bool


class Options(NamedTuple):
    explain: bool = False
    most_claims: float = np.inf
    """Stops as soon as more are needed."""
    all_or_nothing: bool = False
    """Stops as soon as a pod is stranded for good."""
    consolidating: bool = False
    backwards: bool = False
    underway: Planned | None = None


def simulate(fleet: Fleet, leaving: Sequence[int], pods: Iterable[Pod], options: Options) -> Solution:
    """Where these pods would go if these nodes, and those being deleted, were gone. Changes nothing."""
    placement = fleet.placement
    with placement.trial():
        queue = sorted(pods, key=fleet.rules.rank)
        origins = {pod: placement.node_of[pod] for pod in queue if pod in placement.node_of}
        for shape in dict.fromkeys([pod.shape for pod in queue]):
            fleet.asks(shape)
        return _Simulation(fleet, list(leaving), origins, options).solve(queue)


def evicted_pods(fleet: Fleet, nodes: Iterable[int]) -> list[Pod]:
    return [pod for at in nodes for pod in fleet.movable(at) if fleet.rules.can_ever_leave(pod)]


def leaves_too_soon(fleet: Fleet, pod: Pod, origin: int | None, destination: int | None) -> bool:
    """Only a pod that has to move anyway may count on a node that is still starting."""
    return destination in fleet.uninitialized and pod not in fleet.waiting and origin not in fleet.deleting


def _may_fit_later(shape: Shape) -> bool:
    """Only spread and affinity can come to admit a pod because another has been placed."""
    return bool(shape.spread or shape.affinity)


class _Simulation:
    def __init__(self, fleet: Fleet, leaving: list[int], origins: dict[Pod, int], options: Options) -> None:
        self._fleet, self._leaving, self._origins, self._options = fleet, leaving, origins, options
        self._staying = fleet.placement.present.copy()
        self._staying[[*leaving, *fleet.deleting, *fleet.shunned]] = False
        self._sources = set(origins.values())
        self._aboard: dict[Shape, list[Pod]] = defaultdict(list)
        """Still on nodes that take no pods. Most simulations end early, so they are lifted only once they matter."""
        for pod, at in origins.items():
            if self._staying[at]:
                fleet.placement.remove(pod)
            else:
                self._aboard[pod.shape].append(pod)
        self._roomy = within_allocatable(fleet)
        self._open = self._staying & self._roomy
        self._starting = list(fleet.uninitialized)
        self._settled: Mask | None = None
        if options.consolidating and fleet.version in Karpenter.UNSETTLED_NODES_TAKE_NO_PODS:
            self._settled = fleet.settled()
        self._topology = Topology(fleet, self._staying, options.underway, backwards=options.backwards)
        self._headroom: dict[str, Resources] = {}
        self._moves: dict[Pod, int] = {}
        self._claims: list[Claim] = []
        self._full: set[tuple[Claim, Ask]] = set()
        self._displaced: dict[Shape, Displaced] = {}
        self._explained = 0

    def solve(self, pods: list[Pod]) -> Solution:
        """A pod that fails goes to the back, until a whole round places none."""
        queue, failed, fruitless = deque(pods), dict[Pod, tuple[Miss, ...]](), 0
        hopeless: dict[Shape, tuple[Miss, ...]] = {}
        while fruitless < len(queue) and len(self._claims) <= self._options.most_claims:
            pod = queue.popleft()
            misses = hopeless[pod.shape] if pod.shape in hopeless else self._place(pod)
            if misses is None:
                fruitless = 0
                if failed:
                    failed.pop(pod, None)
                    hopeless = {shape: why for shape, why in hopeless.items() if not _may_fit_later(shape)}
            else:
                failed[pod] = hopeless[pod.shape] = misses
                queue.append(pod)
                fruitless += 1
            if self._options.all_or_nothing and self._is_stranded(pod, failed=misses is not None):
                break
        return Solution(self._moves, self._claims, failed, self._displaced, self._topology.broke_tie)

    def _is_stranded(self, pod: Pod, *, failed: bool) -> bool:
        if failed:
            return pod not in self._fleet.waiting and not _may_fit_later(pod.shape)
        return leaves_too_soon(self._fleet, pod, self._origins.get(pod), self._moves.get(pod))

    def _place(self, pod: Pod) -> tuple[Miss, ...] | None:
        """None if it finds a place."""
        fleet = self._fleet
        if fleet.refuses_device_claims and pod.shape.spec.resource_claims:
            self._displaced.setdefault(pod.shape, Displaced(pod, device_claims=True))
            return ()
        self._lift(pod.shape)
        misses: tuple[Miss, ...] | None = ()
        for ask in fleet.asks(pod.shape):
            if (at := self._first(self._existing(pod, ask))) is not None:
                fleet.placement.add(pod, at)
                self._moves[pod] = at
                return None
            if (misses := self._plan(pod, ask)) is None:
                break
        if self._options.explain and pod.shape not in self._displaced:
            if pod in fleet.waiting:
                self._displaced[pod.shape] = Displaced(pod)
            elif misses is not None or self._explained < _SHAPES_EXPLAINED:
                self._displaced[pod.shape] = self._explain(pod, ask)
                self._explained += 1
        return misses

    def _lift(self, shape: Shape) -> None:
        for pod in self._aboard.pop(shape, ()):
            self._fleet.placement.remove(pod)

    def _existing(self, pod: Pod, ask: Ask) -> Mask:
        found = prepared(self._fleet, ask)
        nodes = found.fixed & self._open
        if self._settled is not None and self._origins.get(pod) in self._leaving:
            nodes &= self._settled
        for check in found.changing:
            check.narrow(nodes)
        for constraint in self._constraints(ask):
            self._topology.narrow(constraint, nodes)
        return nodes

    def _constraints(self, ask: Ask) -> list[Constraint]:
        """A spread without a selector counts the pods that were there at the start, and none that is placed."""
        placement = self._fleet.placement
        found = constraints(placement, ask)
        for constraint in found:
            if not self._sources.isdisjoint(constraint.peers):
                for shape in [one for one in self._aboard if placement.tallies.counts_in(one, constraint.peers)]:
                    self._lift(shape)
        if not ask.rules or not any(rule.lacks_selector for rule in ask.rules):
            return found
        moved = Counter(at for pod, at in self._moves.items() if pod.namespace == ask.shape.namespace)
        return [one._replace(peers=Counter(one.peers) - moved) if one.rule.lacks_selector else one for one in found]

    def _first(self, nodes: Mask) -> int | None:
        """Initialized nodes come first, then by name."""
        spare = None
        if self._starting:
            spare = min(
                (at for at in self._starting if nodes[at]), key=lambda at: self._fleet.node(at).name, default=None
            )
            nodes[self._starting] = False
        return at if len(nodes) and nodes[at := int(nodes.argmax())] else spare

    def _plan(self, pod: Pod, ask: Ask) -> tuple[Miss, ...] | None:
        fleet, rules = self._fleet, self._constraints(ask)
        self._claims.sort(key=lambda claim: len(claim.pods))
        for claim in self._claims:
            if (claim, ask) not in self._full:
                if (miss := claim.add(pod, ask, rules, self._topology)) is None:
                    return None
                if not rules or miss.obstacle in (Obstacle.TAINT, Obstacle.HOST_PORT, Obstacle.REQUIREMENT):
                    self._full.add((claim, ask))
        misses = []
        for pool in fleet.launching:
            if miss := turned_away(fleet.placement, fleet, pool, ask):
                misses.append(miss)
                continue
            if pool.name not in self._headroom:
                self._headroom[pool.name] = fleet.headroom(pool, self._leaving)
            headroom = self._headroom[pool.name]
            claim = Claim(fleet, pool, headroom, len(self._claims))
            if (miss := claim.add(pod, ask, rules, self._topology)) is None:
                self._claims.append(claim)
                # It may be launched as any of its types, so it is charged as the largest. Upstream: subtractMax.
                for resource in headroom:
                    headroom[resource] -= int(fleet.catalogue.amounts("capacity", resource)[claim.types].max(initial=0))
                return None
            misses.append(miss)
        return tuple(misses)

    def _explain(self, pod: Pod, ask: Ask) -> Displaced:
        """Upstream never says why the existing nodes would not do."""
        fleet, placement = self._fleet, self._fleet.placement
        among, asks = self._staying, fleet.asks(pod.shape)
        lenient = np.any([self._existing(pod, later) for later in asks[asks.index(ask) + 1 :]], axis=0)
        checks = list(prepared(fleet, ask).checks)
        checks += [TopologyCheck(placement, self._topology, found) for found in self._constraints(ask)]
        checks.append(Fixed(Refusal("Overcommitted", Cause.OVERCOMMITTED, "exceeds node resources"), self._roomy))
        if self._settled is not None and self._origins.get(pod) in self._leaving:
            checks.append(Fixed(Refusal("Unsettled", Cause.UNSETTLED, "within consolidateAfter"), self._settled))
        preference, with_room = bool(lenient.any()), self._open.copy()
        for check in checks:
            if check.about.cause is Cause.RESOURCE:
                check.narrow(with_room)
        refusals = refusals_by(placement, checks, np.asarray(lenient) if preference else among)
        return Displaced(pod, tuple(refusals), preference, roomless=not with_room.any())
