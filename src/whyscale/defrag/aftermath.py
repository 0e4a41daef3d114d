"""What follows a plan: whether Cluster Autoscaler removes the empty nodes, and what spreads the pods out again."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.eligibility import candidate
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.scale_down import blockers_after_placement, blockers_before_placement
from whyscale.kube.names import POD_DELETION_COST
from whyscale.kube.objects.meta import Ref
from whyscale.scheduler.scoring.node_resources import strategy


class Relapse(NamedTuple):
    """The habits that fragmented the cluster, which a plan does not change."""

    scheduler_spreads: bool
    above_threshold: int
    """Nodes of the plan that the autoscaler would not even have looked at."""
    scaled_in_blindly: list[Ref]
    """Deployments on those nodes that an HPA scales in, and whose pods have no deletion cost."""


def relapse(fleet: Fleet, drain: Sequence[int], moved: Mapping[Pod, int]) -> Relapse:
    """Asked before the pods have moved. `drain` is Cluster Autoscaler's part of the plan."""
    cluster = fleet.cluster
    utilizations = (candidate(fleet, at, cluster_unhealthy=False).utilization for at in drain)
    scaled = {
        Ref(target.kind, hpa.metadata.namespace, target.name)
        for hpa in cluster.hpas
        if (target := hpa.spec.scale_target_ref).kind == "Deployment"
    }
    uncosted = {pod.workload for pod in moved if POD_DELETION_COST not in pod.shape.annotations}
    return Relapse(
        scheduler_spreads=any(strategy(cluster, pod.shape) == "LeastAllocated" for pod in moved),
        above_threshold=sum(bool(found and found.too_high) for found in utilizations),
        scaled_in_blindly=sorted(scaled & uncosted),
    )


def not_removed(fleet: Fleet, drain: Sequence[int]) -> Iterator[tuple[int, Blocker]]:
    """Asked once the pods have moved. The nodes that the autoscaler does remove leave the fleet."""
    unhealthy = fleet.is_unhealthy()
    for at in drain:
        for pod in fleet.placement.pods_on(at):
            if pod.shape.terminating:
                fleet.placement.remove(pod)
        found = candidate(fleet, at, cluster_unhealthy=unhealthy)
        if blocker := next(blockers_before_placement(found), None) or next(blockers_after_placement(found), None):
            yield at, blocker
        elif found.group:
            fleet.stop(at)
            fleet.resize(found.group, -1)
