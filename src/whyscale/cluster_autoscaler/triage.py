"""The start of each loop: the snapshot is prepared, and the pending pods that need a new node are picked out.

Upstream: StaticAutoscaler.RunOnce and core/podlistprocessor.
"""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.gpus import gpu_resources
from whyscale.cluster_autoscaler.readiness import Readiness
from whyscale.kube.names import POD_SCALE_UP_DELAY
from whyscale.kube.times import duration_seconds
from whyscale.scheduler.fit import feasible
from whyscale.scheduler.node_table import first_from

_BATCH_SECONDS, _GPU_BATCH_SECONDS = 2, 30


class Outcome(StrEnum):
    """What one loop does about a pending pod."""

    NOT_CONSIDERED = "NotConsidered"
    """The scheduler has not marked it unschedulable, or it is being deleted."""
    EXPENDABLE = "Expendable"
    PREEMPTING = "Preempting"
    FITS_EXISTING_NODE = "FitsExistingNode"
    FITS_UPCOMING_NODE = "FitsUpcomingNode"
    DAEMON_SET_POD = "DaemonSetPod"
    TOO_NEW = "TooNew"
    CLUSTER_UNHEALTHY = "ClusterUnhealthy"
    MAX_NODES_TOTAL = "MaxNodesTotalReached"
    TRIGGERS_SCALE_UP = "TriggeredScaleUp"
    AWAITS_LATER_LOOP = "AwaitsEvaluation"
    """A group could take it, but only one group grows in each loop."""
    REMAINS_UNSCHEDULABLE = "RemainsUnschedulable"


class Triage(NamedTuple):
    to_help: list[Pod]
    set_aside: dict[Pod, Outcome]


def begin_loop(fleet: Fleet, pending: Sequence[Pod]) -> Triage:
    """Changes the placement into the autoscaler's snapshot. Pending pods that fit are placed, and stay."""
    placement, cutoff = fleet.placement, fleet.flags.expendable_pods_priority_cutoff
    for pod in [pod for pod in placement.node_of if (pod.shape.spec.priority or 0) < cutoff]:
        placement.remove(pod)
    _add_upcoming_nodes(fleet)

    set_aside: dict[Pod, Outcome] = {}
    for pod in pending:
        nominated = placement.table.index.get(pod.source.status.nominated_node_name)
        if not pod.marked_unschedulable or pod.shape.terminating:
            set_aside[pod] = Outcome.NOT_CONSIDERED
        elif pod.shape.priority < cutoff:
            set_aside[pod] = Outcome.EXPENDABLE
        elif nominated is not None and placement.present[nominated]:
            set_aside[pod] = Outcome.PREEMPTING
            placement.add(pod, nominated)
    remaining = place_where_they_fit(fleet, [pod for pod in pending if pod not in set_aside])
    for pod in pending:
        if pod not in set_aside and pod in placement.node_of:
            upcoming = fleet.readiness[placement.node_of[pod]] is Readiness.NOT_STARTED
            set_aside[pod] = Outcome.FITS_UPCOMING_NODE if upcoming else Outcome.FITS_EXISTING_NODE
    if fleet.version in ClusterAutoscaler.IGNORES_PENDING_DAEMON_SET_PODS:
        set_aside |= {pod: Outcome.DAEMON_SET_POD for pod in remaining if pod.is_daemon}
    set_aside |= dict.fromkeys(_too_new(fleet, [pod for pod in remaining if pod not in set_aside]), Outcome.TOO_NEW)
    return Triage([pod for pod in remaining if pod not in set_aside], set_aside)


def place_where_they_fit(fleet: Fleet, pods: Sequence[Pod]) -> list[Pod]:
    """Upstream: filterOutSchedulable. Returns the pods that are left."""
    nodes, cursor = fleet.schedulable(), 0
    left: list[Pod] = []
    hopeless: set[Shape] = set()
    for pod in sorted(pods, key=lambda pod: -pod.shape.priority):
        at = None if pod.shape in hopeless else first_from(feasible(fleet.placement, pod.shape, nodes), cursor)
        if at is None:
            hopeless.add(pod.shape)
            left.append(pod)
        else:
            fleet.placement.add(pod, at)
            cursor = at + 1
    return left


def _add_upcoming_nodes(fleet: Fleet) -> None:
    """Copies of the template stand in for nodes that were asked for and are not ready yet."""
    members: dict[str, list[int]] = {name: [] for name in fleet.groups}
    for at in fleet.readiness:
        if at in fleet.group_name:
            members[fleet.group_name[at]].append(at)
    for group in fleet.groups.values():
        if group.backoff is not None and fleet.version in ClusterAutoscaler.BACKOFF_HAS_NO_UPCOMING_NODES:
            continue
        real = [at for at in members[group.name] if at < len(fleet.cluster.nodes)]
        starting = [at for at in real if fleet.readiness[at] is Readiness.NOT_STARTED]
        upcoming = fleet.sizes[group.name] - len(members[group.name]) + len(starting)
        if upcoming > 0 and fleet.template(group):
            for at in starting:
                fleet.stop(at)
            for at in fleet.reserve(group, min(upcoming, fleet.flags.max_nodes_per_scaleup * 5)):
                fleet.start(at, Readiness.NOT_STARTED)


def _too_new(fleet: Fleet, pods: list[Pod]) -> list[Pod]:
    """Upstream: filterOutYoungPods, then allPodsAreNew, which waits for a batch to gather."""
    ages = {pod: float("inf") if pod.created is None else fleet.now - pod.created for pod in pods}
    if fleet.cluster.settings.provenance["now"].assumed and fleet.now == fleet.cluster.settings.now:
        # The time was taken from the newest object, which may be the pending pod itself.
        ages = {pod: age + _GPU_BATCH_SECONDS + 1 for pod, age in ages.items()}
    old_enough = {pod: age for pod, age in ages.items() if age > _delay(fleet, pod)}
    gpus = gpu_resources(fleet.version)
    gpu_ages = [age for pod, age in old_enough.items() if any(gpu in pod.shape.requests for gpu in gpus)]
    if max(old_enough.values(), default=0) < _BATCH_SECONDS or (gpu_ages and max(gpu_ages) < _GPU_BATCH_SECONDS):
        return pods
    return [pod for pod in pods if pod not in old_enough]


def _delay(fleet: Fleet, pod: Pod) -> float:
    """The annotation can only lengthen the flag's delay."""
    delay: float = fleet.flags.new_pod_scale_up_delay
    if (
        asked := pod.shape.annotations.get(POD_SCALE_UP_DELAY)
    ) and fleet.version in ClusterAutoscaler.POD_SCALE_UP_DELAY:
        with suppress(ValueError):
            delay = max(delay, duration_seconds(asked))
    return delay
