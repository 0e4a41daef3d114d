"""Upstream: NodeResourcesFit, with the strategy LeastAllocated or MostAllocated over CPU and memory."""

from collections.abc import Callable
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.requests import declared, effective_requests
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import PACKING_PROFILES, PACKING_SCHEDULER, Kubernetes
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.placement import Amounts, Placement, remembered
from whyscale.scheduler.scoring.scorer import MAX_SCORE, Nodes, Scorer, Scores

Strategy: TypeAlias = Literal["LeastAllocated", "MostAllocated"]

_UNSTATED_MILLI = {CPU: 100, MEMORY: 200 * 2**20 * 1000}


def strategy(cluster: Cluster, shape: Shape) -> Strategy:
    """Under a packing profile GKE names its scheduler in every new pod, whatever the template says."""
    packs = shape.spec.scheduler_name == PACKING_SCHEDULER or cluster.settings.autoscaler.profile in PACKING_PROFILES
    return "MostAllocated" if packs else "LeastAllocated"


def scorer(placement: Placement, shape: Shape) -> Scorer:
    cpu, memory = (shape.requests.get(resource, 0) + _padding(placement, resource)(shape) for resource in (CPU, MEMORY))
    return _scorer(placement, cpu, memory, strategy(placement.cluster, shape) == "MostAllocated")


@remembered
def allocatable(placement: Placement, resource: str) -> Amounts:
    return np.array([node.allocatable.get(resource, 0) for node in placement.table.nodes], np.int64)


@remembered
def _scorer(placement: Placement, cpu: int, memory: int, packs: bool) -> Scorer:
    parts = [
        (placement.free(resource), _padded(placement, resource), _divisors(placement, resource), np.array(wanted))
        for resource, wanted in ((CPU, cpu), (MEMORY, memory))
    ]
    offered = _resources_offered(placement)

    def score(nodes: Nodes) -> Scores:
        total = np.zeros(len(nodes), np.int64)
        for free, padding, divisors, wanted in parts:
            left = np.maximum(free.take(nodes) - padding.take(nodes) - wanted, 0)
            size = divisors.take(nodes)
            total += (size - left if packs else left) * MAX_SCORE // size
        if packs:  # A resource that a node lacks has scored as full.
            total -= MAX_SCORE * (len(parts) - offered.take(nodes))
        total //= offered.take(nodes)
        return total

    return score


@remembered
def _divisors(placement: Placement, resource: str) -> Amounts:
    return allocatable(placement, resource).clip(1)


@remembered
def _resources_offered(placement: Placement) -> Amounts:
    offered: Amounts = np.sign(allocatable(placement, CPU)) + np.sign(allocatable(placement, MEMORY))
    return offered.clip(1)


@remembered
def _padded(placement: Placement, resource: str) -> Amounts:
    return placement.total(resource, _padding(placement, resource))


@remembered
def _padding(placement: Placement, resource: str) -> Callable[[Shape], int]:
    """What this plugin alone adds for containers that state no request. Upstream: GetNonzeroRequests."""
    pod_level = placement.cluster.settings.kubernetes in Kubernetes.POD_LEVEL_RESOURCES
    unstated = {resource: _UNSTATED_MILLI[resource]}

    @cache
    def of_shape(shape: Shape) -> int:
        spec, requested = shape.spec, shape.requests.get(resource, 0)
        if all(resource in container.resources.requests for container in spec.containers + spec.init_containers):
            return 0
        if pod_level and spec.resources and spec.resources.requests and requested:
            return 0
        padded = effective_requests(spec, pod_level=pod_level, of_container=lambda found: unstated | declared(found))
        return padded.get(resource, 0) - requested

    return of_shape
