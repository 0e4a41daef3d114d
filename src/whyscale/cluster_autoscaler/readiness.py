"""Whether the autoscaler counts a node as working. Upstream: utils/kubernetes/ready.go and clusterstate."""

from enum import Enum, auto

from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.node import Node
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.gpus import gpu_of
from whyscale.kube.names import AUTOSCALER, TO_BE_DELETED_TAINT
from whyscale.kube.version import Version

_UNREADY_TAINTS = {f"node.kubernetes.io/{key}" for key in ("not-ready", "disk-pressure", "network-unavailable")}
_DELETION_TIMEOUT = 300


class Readiness(Enum):
    READY = auto()
    NOT_STARTED = auto()
    UNREADY = auto()


def readiness(node: Node, flags: AutoscalerFlags, version: Version, now: float) -> Readiness:
    if _is_ready(node, flags, version):
        return Readiness.READY
    young = node.created is not None and now < node.created + flags.max_node_startup_time
    return Readiness.NOT_STARTED if young else Readiness.UNREADY


def _is_ready(node: Node, flags: AutoscalerFlags, version: Version) -> bool:
    statuses = {found.type: found.status for found in node.source.status.conditions}
    if statuses.get("Ready") != "True" or "True" in (statuses.get("DiskPressure"), statuses.get("NetworkUnavailable")):
        return False
    if any(taint.key in _UNREADY_TAINTS or is_startup_taint(taint.key, flags, version) for taint in node.taints):
        return False
    gpu = gpu_of(node, flags, version)
    return gpu is None or bool(node.allocatable.get(gpu))


def is_startup_taint(key: str, flags: AutoscalerFlags, version: Version) -> bool:
    if key in flags.ignore_taint or key in flags.startup_taint or key.startswith(f"ignore-taint.{AUTOSCALER}"):
        return True
    return key.startswith(f"startup-taint.{AUTOSCALER}") and version in ClusterAutoscaler.STARTUP_AND_STATUS_TAINTS


def is_being_deleted(node: Node, now: float) -> bool:
    tainted = node.tainted_at(TO_BE_DELETED_TAINT)
    return tainted is not None and now - tainted < _DELETION_TIMEOUT


def too_many_unready(unready: int, of: int, flags: AutoscalerFlags) -> bool:
    return unready > flags.ok_total_unready_count and unready > flags.max_total_unready_percentage / 100 * of
