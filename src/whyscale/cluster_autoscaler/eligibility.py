"""Whether a node is a candidate at all. Upstream: core/scaledown/eligibility, and the filters before and after it."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.fleet import Fleet, cores, memory
from whyscale.cluster_autoscaler.readiness import Readiness, is_being_deleted
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.utilization import Utilization, utilization
from whyscale.kube.names import SCALE_DOWN_DISABLED
from whyscale.kube.quantity import CPU, MEMORY

GIB = 2**30


class Candidate(NamedTuple):
    fleet: Fleet
    flags: AutoscalerFlags
    at: int
    node: Node
    group: NodeGroup | None
    pods: list[Pod]
    utilization: Utilization | None
    cluster_unhealthy: bool


def candidate(fleet: Fleet, at: int, *, cluster_unhealthy: bool) -> Candidate:
    node, placement = fleet.node(at), fleet.placement
    # A node that is still starting has been replaced in the snapshot by a copy of its group's template.
    pods = placement.pods_on(at) if placement.present[at] else fleet.cluster.pods_on[node.name]
    used = utilization(node, pods, fleet.flags, fleet.version, fleet.now)
    return Candidate(fleet, fleet.flags, at, node, fleet.group_of(at), pods, used, cluster_unhealthy)


def autoscaled(candidate: Candidate) -> Blocker | None:
    return None if candidate.group else Blocker(Reason.NOT_AUTOSCALED)


def above_minimum(candidate: Candidate) -> Blocker | None:
    group = candidate.group
    if group is None or (size := candidate.fleet.sizes[group.name]) > (group.min or 0):
        return None
    return Blocker(Reason.MIN_SIZE, names=(group.name,), actual=size, limit=group.min)


def cluster_healthy(candidate: Candidate) -> Blocker | None:
    return Blocker(Reason.CLUSTER_UNHEALTHY) if candidate.cluster_unhealthy else None


def scale_down_enabled(candidate: Candidate) -> Blocker | None:
    return None if candidate.flags.scale_down_enabled else Blocker(Reason.SCALE_DOWN_OFF)


def started(candidate: Candidate) -> Blocker | None:
    state = candidate.fleet.readiness.get(candidate.at, Readiness.NOT_STARTED)
    return Blocker(Reason.NOT_STARTED) if state is Readiness.NOT_STARTED else None


def not_being_deleted(candidate: Candidate) -> Blocker | None:
    return Blocker(Reason.BEING_DELETED) if is_being_deleted(candidate.node, candidate.fleet.now) else None


def not_disabled(candidate: Candidate) -> Blocker | None:
    """An annotation: a label of the same name does nothing."""
    return (
        Blocker(Reason.DISABLED_ANNOTATION) if candidate.node.annotations.get(SCALE_DOWN_DISABLED) == "true" else None
    )


def measurable(candidate: Candidate) -> Blocker | None:
    return None if candidate.utilization else Blocker(Reason.UNEXPECTED_ERROR)


def ready_or_allowed(candidate: Candidate) -> Blocker | None:
    unready = candidate.fleet.readiness.get(candidate.at) is Readiness.UNREADY
    return Blocker(Reason.UNREADY_DISABLED) if unready and not candidate.flags.scale_down_unready_enabled else None


def underutilized(candidate: Candidate) -> Blocker | None:
    """Empty and unready nodes must pass this too, so DaemonSets alone can keep a node."""
    used = candidate.utilization
    if used is None or not used.too_high:
        return None
    return Blocker(Reason.NOT_UNDERUTILIZED, names=(used.resource,), actual=used.ratio, limit=used.threshold)


def above_cluster_minimums(candidate: Candidate) -> Blocker | None:
    """Upstream tests this last, just before it deletes."""
    flags, node = candidate.flags, candidate.node
    minimums = (CPU, cores(node), flags.cores_total.min), (MEMORY, memory(node), flags.memory_total.min * GIB)
    for resource, share, minimum in minimums:
        if minimum and (total := candidate.fleet.capacity[resource]) - share < minimum:
            return Blocker(Reason.CLUSTER_MINIMUM, names=(resource,), actual=total, limit=minimum)
    return None


Test: TypeAlias = Callable[[Candidate], Blocker | None]

ELIGIBILITY: tuple[Test, ...] = (
    autoscaled,
    above_minimum,
    cluster_healthy,
    scale_down_enabled,
    started,
    not_being_deleted,
    not_disabled,
    measurable,
    ready_or_allowed,
    underutilized,
)
