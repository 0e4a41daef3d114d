"""How full the autoscaler thinks a node is. Upstream: simulator/utilization."""

from collections.abc import Iterable
from typing import NamedTuple

from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.requests import container_requests
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.drain import is_long_terminating
from whyscale.cluster_autoscaler.gpus import gpu_of
from whyscale.kube.quantity import CPU, MEMORY, Resources
from whyscale.kube.version import Version


class Utilization(NamedTuple):
    resource: str
    ratio: float
    threshold: float
    too_high: bool


def utilization(
    node: Node, pods: Iterable[Pod], flags: AutoscalerFlags, version: Version, now: float
) -> Utilization | None:
    """None when the node reports no allocatable CPU or memory."""
    gpu = gpu_of(node, flags, version)
    if gpu is None and not (node.allocatable.get(CPU) and node.allocatable.get(MEMORY)):
        return None
    counted, ignored = _requests(pods, flags, version, now)

    def ratio(resource: str) -> float:
        room = node.allocatable.get(resource, 0)
        if not room:
            return 0.0
        if version in ClusterAutoscaler.IGNORED_PODS_LEAVE_DENOMINATOR:
            room -= sum([requests.get(resource, 0) for requests in ignored])
        requested = sum([requests.get(resource, 0) for requests in counted])
        return requested / room if room else float(requested > 0)

    ratios = {resource: ratio(resource) for resource in ((gpu,) if gpu else (MEMORY, CPU))}
    resource = max(ratios, key=ratios.__getitem__)
    threshold = flags.scale_down_gpu_utilization_threshold if gpu else flags.scale_down_utilization_threshold
    at_threshold = ratios[resource] == threshold and version not in ClusterAutoscaler.THRESHOLD_IS_ELIGIBLE
    return Utilization(resource, ratios[resource], threshold, ratios[resource] > threshold or at_threshold)


def _requests(
    pods: Iterable[Pod], flags: AutoscalerFlags, version: Version, now: float
) -> tuple[list[Resources], list[Resources]]:
    effective = version in ClusterAutoscaler.UTILIZATION_COUNTS_EFFECTIVE_REQUESTS
    resizes = version in ClusterAutoscaler.UTILIZATION_COUNTS_RESIZES
    counted, ignored = [], []
    for pod in pods:
        shape = pod.shape
        requests = shape.held if resizes else shape.requests if effective else container_requests(shape.spec)
        if (flags.ignore_daemonsets_utilization and pod.is_daemon) or (
            flags.ignore_mirror_pods_utilization and pod.is_mirror
        ):
            ignored.append(requests)
        elif not (shape.terminating and is_long_terminating(pod, version, now)):
            counted.append(requests)
    return counted, ignored
