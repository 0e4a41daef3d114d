"""Nodes that a simulation plans: each is still a set of instance types, narrowed by every pod that it takes.

Upstream: scheduling.NodeClaim.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import ANY_ADDRESS, HostPort
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.asks import Ask
from whyscale.karpenter.blockers import Miss, Obstacle
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.pools import NODES, Pool
from whyscale.karpenter.requirements import ABSENT, Allowed, Requirements, conflict, joined
from whyscale.karpenter.topology import Constraint, Topology, rule_text
from whyscale.kube.names import CAPACITY_TYPE, HOSTNAME, ZONE
from whyscale.kube.quantity import Resources
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered


class _Fit(NamedTuple):
    requirements: Requirements
    requests: Resources
    types: Mask


class Claim:
    def __init__(self, fleet: Fleet, pool: Pool, headroom: Resources, number: int) -> None:
        self._fleet, self.pool, self._headroom = fleet, pool, dict(headroom)
        self.requirements = joined(pool.requirements, {HOSTNAME: Allowed.among(f"planned node {number}")})
        self.types = pool.types.copy()
        for resource, left in headroom.items():
            self.types &= fleet.catalogue.amounts("capacity", resource) <= left
        self.requests: Resources = dict.fromkeys(pool.overhead, 0)
        self.min_values = pool.min_values if fleet.catalogue.priced else {}
        self.pods: list[Pod] = []
        self.guessed = False
        """No type that is known suits it, but there is no catalogue to say that none does."""
        self._ports = list(pool.ports)

    def add(self, pod: Pod, ask: Ask, constraints: Sequence[Constraint], topology: Topology) -> Miss | None:
        """Takes the pod, or says why not. Upstream: CanAdd and Add.

        Upstream tests limits first. Here they come last, so that they are blamed only where raising them would help.
        """
        if miss := self.mismatch(ask):
            return miss
        requirements = joined(self.requirements, ask.requirements) if ask.requirements else self.requirements
        for volumes in ask.volumes or ({},):
            fit = self._fit(ask, requirements, volumes, constraints, topology)
            if isinstance(fit, _Fit):
                if not self.pods and (miss := self._exhausted(ask)):
                    return miss
                self.requirements, self.requests, self.types = fit
                self.pods.append(pod)
                self._ports += ask.ports
                topology.planned.record(ask.shape, self.requirements, self.pool.taints)
                return None
        assert isinstance(fit, Miss)
        return fit

    def mismatch(self, ask: Ask) -> Miss | None:
        """What rules the pod out whatever its size, and wherever other pods are."""
        if not self.pods and self._fleet.catalogue.priced and not self.pool.types.any():
            return Miss(self.pool.name, Obstacle.NO_TYPES)
        if (miss := self._repels(ask)) or not ask.requirements:
            return miss
        return self._conflict(self.requirements, ask.requirements, Obstacle.REQUIREMENT)

    def short_of_values(self, types: Mask) -> Miss | None:
        """Upstream: InstanceTypes.SatisfiesMinValues."""
        for key, needed in self.min_values.items():
            if (found := self._fleet.catalogue.distinct(key, types)) < needed:
                return Miss(self.pool.name, Obstacle.MIN_VALUES, key, needed=needed, available=found)
        return None

    def _exhausted(self, ask: Ask) -> Miss | None:
        priced = self._fleet.catalogue.priced
        for resource, left in self._headroom.items():
            needed = 1 if resource == NODES else 0 if priced else ask.requests.get(resource, 0)
            if left < needed:
                return Miss(self.pool.name, Obstacle.LIMIT, resource, needed=needed or None, available=left)
        return None

    def _repels(self, ask: Ask) -> Miss | None:
        for taint in self.pool.taints:
            if not ask.node_rules.tolerates(taint):
                return Miss(self.pool.name, Obstacle.TAINT, str(taint))
        for port in ask.ports:
            if any(_clash(port, other) for other in self._ports):
                return Miss(self.pool.name, Obstacle.HOST_PORT, str(port))
        return None

    def _conflict(self, offered: Requirements, wanted: Requirements, obstacle: Obstacle) -> Miss | None:
        key = conflict(offered, wanted, self._fleet.catalogue.is_well_known)
        if key is None:
            return None
        if key not in offered:
            obstacle = Obstacle.UNDEFINED_LABEL if obstacle is Obstacle.REQUIREMENT else obstacle
        instead = offered[key].describe(key) if key in offered and key != HOSTNAME else ""
        return Miss(self.pool.name, obstacle, wanted[key].describe(key), instead)

    def _fit(
        self,
        ask: Ask,
        requirements: Requirements,
        volumes: Requirements,
        constraints: Sequence[Constraint],
        topology: Topology,
    ) -> _Fit | Miss:
        if volumes:
            if miss := self._conflict(requirements, volumes, Obstacle.VOLUME):
                return miss
            requirements = joined(requirements, volumes)
        before = requirements
        for constraint in constraints:
            key, domains = constraint.rule.key, topology.domains_for(constraint, before)
            if key == HOSTNAME and domains != ABSENT:
                continue
            if domains == ABSENT or self._conflict(requirements, {key: domains}, Obstacle.TOPOLOGY):
                return Miss(self.pool.name, Obstacle.TOPOLOGY, rule_text(constraint.rule))
            requirements = joined(requirements, {key: domains})
        return self._sized(ask, requirements)

    def _sized(self, ask: Ask, requirements: Requirements) -> _Fit | Miss:
        """Upstream: filterInstanceTypesByRequirements."""
        fleet, catalogue, types = self._fleet, self._fleet.catalogue, self.types
        if requirements is not self.requirements and requirements != self.requirements:
            types = types & catalogue.matching(requirements) & catalogue.offered(requirements)
        requests = self.requests.copy()
        for resource, amount in ask.requests.items():
            requests[resource] = requests.get(resource, 0) + amount
        for resource in ask.requests if self.pods else requests:
            types = types & (self.pool.room(resource) >= requests[resource])
        if not types[types.argmax()] if len(types) else True:
            if self.pods:
                return Miss(self.pool.name, Obstacle.TOO_SMALL)
            if catalogue.priced:
                return self._nearest_miss(requirements, requests)
            self.guessed = True
        if (
            self.min_values
            and not self.pods
            and fleet.settings.relaxes_min_values
            and fleet.version in Karpenter.MIN_VALUES_POLICY
        ):
            self.min_values = {key: min(n, catalogue.distinct(key, types)) for key, n in self.min_values.items()}
        return self.short_of_values(types) or _Fit(requirements, requests, types)

    def _nearest_miss(self, requirements: Requirements, requests: Resources) -> Miss:
        """The first demand that leaves no type; for size, the type that falls least short."""
        catalogue, name, types = self._fleet.catalogue, self.pool.name, self.pool.types
        for key, allowed in requirements.items():
            if not (types := types & catalogue.matching({key: allowed})).any():
                return Miss(name, Obstacle.NO_MATCHING_TYPE, allowed.describe(key))
        if not (types := types & catalogue.offered(requirements)).any():
            where = [requirements[key].describe(key) for key in (ZONE, CAPACITY_TYPE) if key in requirements]
            return Miss(name, Obstacle.NO_OFFERING, ",".join(where))
        lacking = {key: (amount - self.pool.room(key)) / max(amount, 1) for key, amount in requests.items()}
        worst = np.where(types, np.max(list(lacking.values()), axis=0), np.inf)
        if (worst <= 0).any():
            return self._over_limit(worst <= 0)
        at = int(worst.argmin())
        resource = max(lacking, key=lambda key: lacking[key][at])
        room = max(0, int(self.pool.room(resource)[at]))
        return Miss(name, Obstacle.TOO_SMALL, resource, catalogue.names([at])[0], requests[resource], room)

    def _over_limit(self, suitable: Mask) -> Miss:
        """Of the types that would do, the one that goes least over the pool's limits."""
        catalogue, limits = self._fleet.catalogue, self.pool.limits
        excess = {
            key: (catalogue.amounts("capacity", key) - left) / max(limits[key], 1)
            for key, left in self._headroom.items()
        }
        at = int(np.where(suitable, np.max(list(excess.values()), axis=0), np.inf).argmin())
        resource = max(excess, key=lambda key: excess[key][at])
        needed = int(catalogue.amounts("capacity", resource)[at])
        return Miss(
            self.pool.name, Obstacle.LIMIT, resource, catalogue.names([at])[0], needed, self._headroom[resource]
        )


@remembered
def turned_away(placement: Placement, fleet: Fleet, pool: Pool, ask: Ask) -> Miss | None:
    """Why no new node of the pool could ever take the pod."""
    return Claim(fleet, pool, {}, 0).mismatch(ask)


def _clash(one: HostPort, other: HostPort) -> bool:
    same_address = one.address == other.address or ANY_ADDRESS in (one.address, other.address)
    return same_address and (one.port, one.protocol) == (other.port, other.protocol)
