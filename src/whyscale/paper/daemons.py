"""The DaemonSet controller: one pod on each node that suits it."""

from collections.abc import Mapping

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.kube.objects.meta import Expression
from whyscale.kube.objects.scheduling import NodeAffinity, NodeSelector, NodeSelectorTerm
from whyscale.kube.objects.workloads import Workload
from whyscale.paper.replicas import replica
from whyscale.paper.rollout import take_off
from whyscale.scheduler.fit import ever_feasible, feasible
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Placement


def nodes_suiting(placement: Placement, daemon_set: Workload) -> Mask:
    return ever_feasible(placement, placement.cluster.new_pod(daemon_set, "", 0).shape) & placement.present


def sync_daemons(placement: Placement, daemon_set: Workload, successors: Mapping[Pod, Pod], before: Mask) -> list[Pod]:
    """`successors` has each pod's replacement, or itself. Only nodes whose suitability changes gain or lose a pod."""
    suiting = nodes_suiting(placement, daemon_set)
    pods: list[Pod] = []
    served: set[int] = set()
    for old, new in successors.items():
        if (at := placement.node_of.get(old)) is None:
            pods.append(old)
            continue
        served.add(at)
        if before[at] and not suiting[at]:
            placement.remove(old)
        elif new is old:
            pods.append(old)
        else:
            take_off(placement, old)
            pods.append(_started(placement, new, at))
    model = next((pod for pod in successors.values() if pod.node), None)
    for at in positions(suiting & ~before):
        if at not in served:
            name = f"{daemon_set.metadata.name}-{placement.table.nodes[at].name}"
            model = replica(placement.cluster, daemon_set, name, model)
            pods.append(_started(placement, model, at))
    return pods


def _started(placement: Placement, pod: Pod, at: int) -> Pod:
    """A pod that finds its node full waits for that node alone."""
    if feasible(placement, pod.shape)[at]:
        placement.add(pod, at)
        return pod
    by_name = Expression("metadata.name", "In", (placement.table.nodes[at].name,))
    pinned = NodeAffinity(NodeSelector((NodeSelectorTerm(match_fields=(by_name,)),)))
    spec = replace(pod.source.spec, affinity=replace(pod.source.spec.affinity, node_affinity=pinned))
    return placement.cluster.shaper.pod(replace(pod.source, spec=spec))
