"""Follows the cluster on paper while a plan is carried out, so that each eviction can be checked just before it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.defrag.holds import HoldReason, opt_outs
from whyscale.defrag.problem import Limits, Problem
from whyscale.defrag.rehearsal import prospects, rehearse
from whyscale.defrag.steps import Eviction
from whyscale.errors import ClusterError
from whyscale.kube.names import DISRUPTED_TAINT, TO_BE_DELETED_TAINT
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject
from whyscale.scheduler.filters.node_unschedulable import CORDON
from whyscale.scheduler.fit import feasible
from whyscale.scheduler.node_table import is_hard, positions
from whyscale.scheduler.scoring import choose_node

# A budget is waited for, room is checked where the pod would land, and the cordons see to the other two.
_PASSING_HOLDS = (PodReason.NOT_ENOUGH_PDB, HoldReason.NO_PLACE, HoldReason.CORDONED, HoldReason.POD_ARRIVING)


class DriftError(ClusterError):
    """The cluster is no longer as the plan needs it."""


class Tracker:
    def __init__(self, cluster: Cluster, drain: Sequence[str]) -> None:
        self.cluster = cluster
        self._problem = Problem(cluster, Limits())
        self._placement = self._problem.placement
        self._holds = self._problem.rules
        self._drained = self._placement.table.named(drain)
        for at in positions(self._drained):
            self._placement.taint(at, CORDON)
        self._open = self._problem.destinations & ~self._drained
        self._by_uid = {pod.source.metadata.uid: pod for pod in self._placement.node_of}

    def check_plan(self, remaining: Sequence[Eviction]) -> None:
        """Raises DriftError unless these evictions would still empty the nodes and place every pod."""
        problem, planned = self._problem, {step.uid for step in remaining}
        for at in positions(self._drained):
            node = self.cluster.nodes[at]
            require_planned(problem.leaving[at], planned)
            done_with = node.cordoned and not problem.leaving[at]  # Its autoscaler may be deleting it by now.
            for reason, pod, _ in () if done_with else problem.holds[at]:
                if reason not in _PASSING_HOLDS:
                    raise DriftError(f"{f'Pod {pod.key}' if pod else f'Node {node.name}'} must now stay ({reason}).")
        leaving = {pod.source.metadata.uid: pod for pod in problem.pods_leaving(self._drained)}
        order = [pod for pod in leaving.values() if pod.node is None]
        order += [leaving[step.uid] for step in remaining if step.uid in leaving]
        placed = rehearse(problem, self._drained, order, prospects(problem, self._drained), None).destinations
        if stranded := [pod for pod in order if pod not in placed]:
            raise DriftError(f"The cluster has changed, and pod {stranded[0].key} would no longer fit anywhere.")

    def planned(self, evictions: Sequence[Eviction]) -> list[Pod]:
        """Their pods, less those that have gone."""
        return [self._by_uid[step.uid] for step in evictions if step.uid in self._by_uid]

    def pod(self, source: PodObject) -> Pod:
        """The pod on paper, brought up to date."""
        known = self._by_uid.get(source.metadata.uid)
        if known and source.metadata.resource_version == known.source.metadata.resource_version:
            return known
        self._forget(source.metadata.uid)
        pod = self.cluster.shaper.pod(source)
        if not pod.finished and (at := self._placement.table.index.get(pod.node or "")) is not None:
            self._placement.add(pod, at)
            self._by_uid[source.metadata.uid] = pod
        return pod

    def update(self, before: Iterable[Pod], now: Iterable[PodObject]) -> list[Pod]:
        """Takes in a fresh listing. Pods of the previous one that it lacks have gone."""
        pods = [self.pod(source) for source in now]
        for uid in {pod.source.metadata.uid for pod in before} - {pod.source.metadata.uid for pod in pods}:
            self._forget(uid)
        return pods

    def siblings(self, pod: Pod) -> list[Pod]:
        """As they were when the cluster was read."""
        return [other for other in self.cluster.pods_of.get(pod.workload, ()) if same_controller(pod, other)]

    def occupants(self, sources: Iterable[PodObject]) -> Iterator[Pod]:
        """Those of these pods that keep a node from counting as empty."""
        return (pod for pod in map(self.pod, sources) if not pod.finished and self._holds.must_move(pod))

    def check_eviction(self, pod: Pod, look_at: Callable[[str], tuple[NodeObject | None, list[PodObject]]]) -> None:
        """Raises DriftError unless the pod may go, and a node has just been seen to have room for it."""
        placement = self._placement
        source = placement.node_of[pod]
        for hold in self._holds.of_pod(pod, source):
            if hold.reason not in _PASSING_HOLDS:
                raise DriftError(f"Pod {pod.key} must now stay ({hold.reason}).")
        unseen = self._open.copy()
        placement.remove(pod)
        try:
            while (at := choose_node(placement, pod.shape, among=unseen)) is not None:
                unseen[at] = False
                node, pods = look_at(placement.table.nodes[at].name)
                self.update(placement.pods_on(at), pods)
                self._open[at] = node is not None and _schedules_alike(Node.of(node), placement.table.nodes[at])
                if feasible(placement, pod.shape, self._open)[at]:
                    return
        finally:
            placement.add(pod, source)
        raise DriftError(f"The cluster has changed, and no node has room for pod {pod.key} any more.")

    def _forget(self, uid: str) -> None:
        if pod := self._by_uid.pop(uid, None):
            self._placement.remove(pod)


def check_node(source: NodeObject) -> None:
    """Raises DriftError unless its pods are still ours to evict. An autoscaler that drains it evicts them too."""
    node = Node.of(source)
    for reason in opt_outs(node):
        raise DriftError(f"Node {node.name} must now stay ({reason}).")
    if source.metadata.deletion_timestamp or node.taint(DISRUPTED_TAINT) or node.taint(TO_BE_DELETED_TAINT):
        raise DriftError(f"Someone else has begun to delete node {node.name}.")


def require_planned(pods: Iterable[Pod], planned: set[str]) -> None:
    for pod in pods:
        if pod.node and pod.source.metadata.uid not in planned:
            raise DriftError(f"Pod {pod.key} has started on {pod.node} since the plan was made.")


def same_controller(pod: Pod, other: Pod) -> bool:
    return pod.shape.controller is not None and pod.shape.controller == other.shape.controller


def _schedules_alike(node: Node, before: Node) -> bool:
    new_taints = set(filter(is_hard, node.taints)) - set(before.taints)
    same = node.allocatable == before.allocatable and before.labels.items() <= node.labels.items()
    return same and not (node.cordoned or new_taints or node.source.metadata.deletion_timestamp)
