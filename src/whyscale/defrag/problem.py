"""The choice to be made: which nodes may go, what each is worth, and what bounds the whole."""

from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.prices import hourly_price
from whyscale.cluster_autoscaler.readiness import Readiness
from whyscale.defrag.holds import HoldReason, Holds
from whyscale.defrag.owners import Owners
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.scoring import choose_node
from whyscale.scheduler.scoring.node_resources import allocatable

PerNode: TypeAlias = NDArray[np.float64]


class Limits(NamedTuple):
    headroom: float = 0.0
    """The share of CPU and of memory to leave unrequested."""
    max_moves: int | None = None
    pools: frozenset[str] = frozenset()
    """Empty only nodes of these NodePools, pools or groups. Pods may still land anywhere."""
    effort: float = 1.0
    """Scales the search's budget, which is counted in pods placed and so is the same on every machine."""


class Quota(NamedTuple):
    """The weights of the nodes emptied may add up to the limit and no more."""

    reason: HoldReason
    weights: PerNode
    limit: float


class Problem:
    def __init__(self, cluster: Cluster, limits: Limits) -> None:
        self.placement = placement = Placement(cluster)
        self.owners = owners = Owners(placement)
        self.rules = holds = Holds(owners, limits.pools)
        fleet, everywhere = owners.fleet, range(len(cluster.nodes))
        self.destinations: Mask = fleet.destinations() & placement.table.only(
            at for at in everywhere if fleet.readiness[at] is Readiness.READY and not owners.is_going(at)
        )
        self._seat_pending_pods()
        self.holds = [holds.on(at) for at in everywhere]
        self.candidates: Mask = np.array([not found for found in self.holds], np.bool_)
        self.leaving: list[list[Pod]] = [list(filter(holds.must_move, placement.pods_on(at))) for at in everywhere]
        """For each node, the pods that would have to be evicted."""
        self.evictions: PerNode = np.array([len(pods) for pods in self.leaving], np.float64)
        self.prices = [hourly_price(cluster.settings.config, node) for node in cluster.nodes]
        self.by_price = any(self.prices) and all(self.prices[at] is not None for at in positions(self.candidates))
        self.values: PerNode = np.array([(price or 0) if self.by_price else 1 for price in self.prices], np.float64)
        self.quotas = self._minimums() + (self._headroom(limits.headroom) if limits.headroom else [])
        if limits.max_moves is not None:
            self.quotas.append(Quota(HoldReason.MAX_MOVES, self.evictions, limits.max_moves))

    def pods_leaving(self, drained: Mask) -> list[Pod]:
        return [pod for at in positions(drained) for pod in self.leaving[at]]

    def limits_on_more(self, drained: Mask) -> dict[HoldReason, Mask]:
        """For each kind of quota, the nodes that it forbids emptying as well."""
        forbidden: dict[HoldReason, Mask] = {}
        for reason, weights, limit in self.quotas:
            forbidden[reason] = (weights > limit - weights[drained].sum()) | forbidden.get(reason, False)
        return forbidden

    def _seat_pending_pods(self) -> None:
        """A pod that is pending, or on a node that is being deleted, has first claim to the room."""
        cluster = self.placement.cluster
        doomed = (
            pod for at in range(len(cluster.nodes)) if self.owners.is_going(at) for pod in self.placement.pods_on(at)
        )
        successors = [_successor(pod) for pod in doomed if pod.shape.controller and self.rules.must_move(pod)]
        for pod in sorted((*cluster.pending, *successors), key=lambda pod: -pod.shape.priority):
            if not (pod.shape.terminating or pod.shape.spec.scheduling_gates):
                at = self.placement.table.index.get(pod.source.status.nominated_node_name)
                at = choose_node(self.placement, pod.shape, among=self.destinations) if at is None else at
                if at is not None:
                    self.placement.add(pod, at)

    def _minimums(self) -> list[Quota]:
        table = self.placement.table
        quotas = []
        for group in self.owners.fleet.groups.values():
            if group.min:
                members = table.named(group.nodes)
                staying = sum(not self.owners.is_going(at) for at in positions(members))
                quotas.append(Quota(HoldReason.MIN_SIZE, members.astype(np.float64), max(0, staying - group.min)))
        return quotas

    def _headroom(self, share: float) -> list[Quota]:
        """Over all nodes, and over each set with the same taints: room behind a taint is no use to other pods."""
        tainted = list(self.placement.table.by_hard_taints.values())
        sets = [self.destinations, *tainted, *([~np.logical_or.reduce(tainted)] if tainted else [])]
        quotas = []
        for resource in (CPU, MEMORY):
            spare = self.placement.free(resource) - share * allocatable(self.placement, resource)
            moving = [sum([pod.shape.held.get(resource, 0) for pod in pods]) for pods in self.leaving]
            lost = np.maximum(spare + moving, 0)
            for nodes in sets:
                counted = nodes & self.destinations
                quotas.append(Quota(HoldReason.HEADROOM, lost * counted, max(0.0, float(spare[counted].sum()))))
        return quotas


def _successor(pod: Pod) -> Pod:
    metadata = replace(pod.source.metadata, uid=f"{pod.source.metadata.uid}-successor")
    return replace(pod, node=None, source=replace(pod.source, metadata=metadata))
