"""How many new nodes of one group the pending pods need. Upstream: BinpackingNodeEstimator."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.requests import container_requests
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.readiness import Readiness
from whyscale.kube.names import HOSTNAME
from whyscale.kube.quantity import CPU, MEMORY, Resources
from whyscale.scheduler.fit import feasible, refusals
from whyscale.scheduler.node_table import Mask, first_from
from whyscale.scheduler.refusal import Cause


class Option(NamedTuple):
    group: NodeGroup
    node: Node
    """The group's template."""
    node_count: int
    pods: list[Pod]


def counted_requests(fleet: Fleet, shape: Shape) -> Resources:
    """What the estimator's order and the expanders go by."""
    if fleet.version in ClusterAutoscaler.ESTIMATES_WITH_EFFECTIVE_REQUESTS:
        return shape.requests
    return container_requests(shape.spec)


def estimate(fleet: Fleet, group: NodeGroup, node: Node, replicas: Sequence[list[Pod]], most: int) -> Option:
    """`replicas` holds one list for each shape. Changes nothing."""

    def size(pods: list[Pod]) -> float:
        requests = counted_requests(fleet, pods[0].shape)
        return sum(requests.get(name, 0) / room for name in (CPU, MEMORY) if (room := node.allocatable.get(name)))

    with fleet.placement.trial():
        # A node that stays empty ends the search, so one more than there are pods is always enough.
        packing = _Packing(fleet, iter(fleet.reserve(group, max(0, min(most, sum(map(len, replicas)) + 1)))))
        for pods in sorted(replicas, key=size, reverse=True):
            packing.onto_new_nodes(packing.onto_opened_nodes(pods))
        return Option(group, node, len(packing.used), packing.placed)


class _Packing:
    def __init__(self, fleet: Fleet, spare: Iterator[int]) -> None:
        self.used: set[int] = set()
        self.placed: list[Pod] = []
        self._fleet = fleet
        self._placement = fleet.placement
        self._spare = spare
        self._opened = fleet.placement.table.only(())
        self._newest: int | None = None
        self._exhausted = False
        self._cursor = 0

    def onto_opened_nodes(self, pods: list[Pod]) -> list[Pod]:
        """Returns the pods from the first that does not fit."""
        for count, pod in enumerate(pods):
            if not self._search(pod, self._opened):
                return pods[count:]
        return []

    def onto_new_nodes(self, pods: list[Pod]) -> None:
        if self._exhausted:
            return
        for pod in pods:
            if self._newest is not None:
                if self._try(pod, self._newest) or self._spread_elsewhere(pod, self._newest):
                    continue
                if self._newest not in self.used:
                    return
            if (at := next(self._spare, None)) is None:
                self._exhausted = True
                return
            self._fleet.start(at, Readiness.NOT_STARTED)
            self._opened[at], self._newest = True, at
            if not self._try(pod, at):
                return

    def _spread_elsewhere(self, pod: Pod, newest: int) -> bool:
        """A new node lowers the minimum of a hostname spread, which can open other nodes to the pod."""
        if self._fleet.version not in ClusterAutoscaler.ESTIMATOR_RETRIES_HOSTNAME_SPREAD:
            return False
        if not any(found.topology_key == HOSTNAME for found in pod.shape.spec.topology_spread_constraints):
            return False
        refused = refusals(self._placement, pod.shape, self._placement.table.only((newest,)))
        return refused[0].cause is Cause.SPREAD and self._search(pod, self._fleet.schedulable())

    def _search(self, pod: Pod, among: Mask) -> bool:
        at = first_from(feasible(self._placement, pod.shape, among), self._cursor)
        if at is not None:
            self._cursor = at + 1
            self._place(pod, at)
        return at is not None

    def _try(self, pod: Pod, at: int) -> bool:
        if fits := bool(feasible(self._placement, pod.shape)[at]):
            self._place(pod, at)
        return fits

    def _place(self, pod: Pod, at: int) -> None:
        self._placement.add(pod, at)
        self.used.add(at)
        self.placed.append(pod)
