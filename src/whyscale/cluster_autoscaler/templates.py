"""What the autoscaler expects a group's next node to be. Upstream: nodeinfosprovider and node_info_utils.go."""

from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.readiness import Readiness, is_startup_taint, readiness
from whyscale.kube import names
from whyscale.kube.objects.meta import Condition
from whyscale.kube.objects.scheduling import Taint
from whyscale.scheduler.fit import ever_feasible
from whyscale.scheduler.placement import Placement

_SETTLING_SECONDS = 60
_PASSING_TAINTS = {
    names.TO_BE_DELETED_TAINT,
    names.DELETION_CANDIDATE_TAINT,
    names.UNSCHEDULABLE_TAINT,
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/pid-pressure",
    "node.kubernetes.io/network-unavailable",
    "node.cloudprovider.kubernetes.io/uninitialized",
    "node.cloudprovider.kubernetes.io/shutdown",
    "cloud.google.com/impending-node-termination",
    "NodeWithImpairedVolumes",
}


class Template(NamedTuple):
    node: Node
    pods: tuple[Pod, ...]
    """DaemonSet and mirror pods, which every new node starts with."""

    def node_named(self, name: str) -> Node:
        return replace(self.node, name=name, labels=self.node.labels | {names.HOSTNAME: name})

    def pods_for(self, node_name: str) -> list[Pod]:
        return [replace(pod, key=f"{pod.key}-{node_name}", node=node_name) for pod in self.pods]


def template_of(placement: Placement, group: NodeGroup) -> Template | None:
    """None for an empty group whose template the settings do not give: only the cloud knows it."""
    cluster = placement.cluster
    members = [cluster.node_named[name] for name in group.nodes]
    sample = next((node for node in members if _is_good_sample(node, cluster)), None)
    if sample is None and group.template:
        node = _sanitized(Node.of(group.template), cluster, group)
        return Template(node, _daemons(placement, node, running=(), all_of_them=True))
    if (sample := sample or next(iter(members), None)) is None:
        return None
    node = _sanitized(sample, cluster, group)
    running = tuple(
        pod for pod in cluster.pods_on[sample.name] if (pod.is_daemon or pod.is_mirror) and not pod.shape.terminating
    )
    return Template(node, running + _daemons(placement, node, running, cluster.settings.autoscaler.flags.force_ds))


def _is_good_sample(node: Node, cluster: Cluster) -> bool:
    autoscaler, now = cluster.settings.autoscaler, cluster.settings.now
    if node.cordoned or node.taint(names.TO_BE_DELETED_TAINT):
        return False
    ready = node.condition("Ready") or Condition("Ready")
    settled = ready.last_transition_time is None or ready.last_transition_time.timestamp() + _SETTLING_SECONDS < now
    return settled and readiness(node, autoscaler.flags, autoscaler.version, now) is Readiness.READY


def _sanitized(node: Node, cluster: Cluster, group: NodeGroup) -> Node:
    """A new node has no CSINode yet, so no attach limits."""
    flags, version = cluster.settings.autoscaler.flags, cluster.settings.autoscaler.version

    def passes(taint: Taint) -> bool:
        key = taint.key
        by_prefix = version in ClusterAutoscaler.STARTUP_AND_STATUS_TAINTS
        is_status = key in flags.status_taint or (by_prefix and key.startswith(f"status-taint.{names.AUTOSCALER}"))
        return key in _PASSING_TAINTS or is_status or is_startup_taint(key, flags, version)

    clean = replace(node, taints=tuple(t for t in node.taints if not passes(t)), cordoned=False, attach_limits={})
    return Template(clean, ()).node_named(f"template-node-for-{group.name}")


def _daemons(placement: Placement, node: Node, running: tuple[Pod, ...], all_of_them: bool) -> tuple[Pod, ...]:
    """Pods of the DaemonSets that suit the node and are not among `running`."""
    cluster = placement.cluster
    adds_critical = cluster.settings.autoscaler.version in ClusterAutoscaler.CRITICAL_DAEMON_SETS_IN_TEMPLATES
    present = {pod.workload for pod in running}
    absent = [
        cluster.new_pod(workload, workload.metadata.name, cluster.settings.now)
        for workload in cluster.workloads
        if workload.kind == "DaemonSet" and workload.ref not in present
    ]
    wanted = [pod for pod in absent if all_of_them or (adds_critical and _preempts_as_critical(pod))]
    if not wanted:
        return ()
    with placement.trial():
        (position,) = placement.reserve([node])
        return tuple(pod for pod in wanted if ever_feasible(placement, pod.shape)[position])


def _preempts_as_critical(pod: Pod) -> bool:
    spec = pod.shape.spec
    return spec.priority_class_name == "system-node-critical" and spec.preemption_policy != "Never"
