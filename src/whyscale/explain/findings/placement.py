"""Pods that may be evicted, but have nowhere to go."""

from collections.abc import Iterator
from typing import TypeAlias

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import AffinityTerm, Shape
from whyscale.cluster_autoscaler.blockers import Blocker, Room
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, by_workload, held_by_pods
from whyscale.kube.objects.meta import Ref
from whyscale.kube.selectors import matches
from whyscale.scheduler.refusal import Cause, Refusal

Blocked: TypeAlias = tuple[NodeVerdict, Blocker]


class HostPortFloor(Finding, frozen=True, kw_only=True):
    code = "host-port-floor"
    ports: tuple[str, ...]
    through_host_network: bool
    replicas: int


class AntiAffinityFloor(Finding, frozen=True, kw_only=True):
    code = "anti-affinity-floor"
    rule: str
    replicas: int


class TopologySpreadFloor(Finding, frozen=True, kw_only=True):
    code = "topology-spread-floor"
    refusal: Refusal


class NoPlaceToMove(Finding, frozen=True, kw_only=True):
    code = "no-place-to-move"
    example: Blocker
    room: Room | None = None
    """Given when it is about all of a node's pods together. The node is then the first subject."""


def no_place(analysis: Analysis) -> Iterator[Finding]:
    """A floor is a workload getting in its own way, which no amount of free room would cure."""
    by_cause: dict[Cause | None, list[Blocked]] = {}
    crowded = {verdict.node: found for verdict in analysis.nodes if (found := _crowded(analysis, verdict))}
    yield from crowded.values()
    for verdict, blocker in analysis.blocked_by(Reason.NO_PLACE):
        own = own_doing(analysis, blocker)
        # With no refusal there is no other node.
        if own or (blocker.refusals and not (verdict.node in crowded and _lacks_room(blocker))):
            by_cause.setdefault(own.cause if own else None, []).append((verdict, blocker))

    for cause in (Cause.HOST_PORT, Cause.ANTI_AFFINITY, Cause.SPREAD):
        for blocking in by_workload(by_cause.get(cause, ())):
            refusal = own_doing(analysis, blocking.blockers[0])
            assert refusal is not None
            yield floor(analysis, blocking.pods[0], refusal, blocking.nodes)

    # That a busy node's pods fit nowhere else is no finding: it is what a well-packed cluster looks like.
    for blocking in by_workload(by_cause.get(None, ())):
        if nodes := blocking.nodes:
            blocker = blocking.blockers[[verdict.node.name for verdict in blocking.verdicts].index(nodes[0])]
            yield NoPlaceToMove(subjects=(blocking.workload,), nodes=nodes, example=blocker)


def _crowded(analysis: Analysis, verdict: NodeVerdict) -> NoPlaceToMove | None:
    """When pods only lack room together, those that happen to be tried last are no more to blame than the rest."""
    example = next((found for found in verdict.blockers if found.room and not own_doing(analysis, found)), None)
    if example is None or not (nodes := held_by_pods([verdict])):
        return None
    workloads = sorted({pod.workload for pod in verdict.to_move})
    if len(workloads) == 1:
        return None
    name = verdict.node.name
    return NoPlaceToMove(subjects=(Ref("Node", "", name), *workloads), nodes=nodes, example=example, room=example.room)


def _lacks_room(blocker: Blocker) -> bool:
    """A pod that is refused only by other rules has a cause of its own."""
    return any(refusal.cause is Cause.RESOURCE for refusal in blocker.refusals)


def floor(analysis: Analysis, pod: Pod, refusal: Refusal, nodes: tuple[str, ...]) -> Finding:
    replicas = len(analysis.cluster.pods_of.get(pod.workload, ()))
    if refusal.cause is Cause.HOST_PORT:
        return host_port_floor(pod.workload, pod.shape, replicas, nodes)
    if refusal.cause is Cause.ANTI_AFFINITY:
        return AntiAffinityFloor(subjects=(pod.workload,), nodes=nodes, rule=refusal.rule, replicas=replicas)
    return TopologySpreadFloor(subjects=(pod.workload,), nodes=nodes, refusal=refusal)


def host_port_floor(workload: Ref, shape: Shape, replicas: int, nodes: tuple[str, ...]) -> HostPortFloor:
    ports, host_network = tuple(map(str, shape.host_ports)), shape.spec.host_network
    return HostPortFloor(
        subjects=(workload,), nodes=nodes, ports=ports, through_host_network=host_network, replicas=replicas
    )


def keeps_apart(shape: Shape) -> list[AffinityTerm]:
    """The required anti-affinity terms that select the pod's own replicas."""
    return [
        term
        for term in shape.anti_affinity
        if (term.pods.namespaces is None or shape.namespace in term.pods.namespaces)
        and matches(term.pods.labels, shape.labels)
    ]


def own_doing(analysis: Analysis, blocker: Blocker) -> Refusal | None:
    pod = blocker.pod
    assert pod is not None
    lacking_room = max((found.count for found in blocker.refusals if found.cause is Cause.RESOURCE), default=0)
    for refusal in blocker.refusals:
        # Ports are tested before room, and affinity and spread after it: a node that they refuse has room.
        if refusal.cause is Cause.HOST_PORT and refusal.count >= lacking_room and _by_replica(analysis, pod, refusal):
            return refusal
        if refusal.cause is Cause.SPREAD or (
            refusal.cause is Cause.ANTI_AFFINITY and _by_replica(analysis, pod, refusal)
        ):
            return refusal
    return None


def _by_replica(analysis: Analysis, pod: Pod, refusal: Refusal) -> bool:
    other = analysis.cluster.pod_keyed.get(refusal.pod or "")
    return other is not None and other.workload == pod.workload
