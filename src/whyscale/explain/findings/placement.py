"""Pods that may be evicted, but have nowhere to go."""

from collections.abc import Iterator
from typing import TypeAlias

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import AffinityTerm, Shape
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, by_workload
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
    example_node: str


def no_place(analysis: Analysis) -> Iterator[Finding]:
    """A floor is a workload getting in its own way, which no amount of free room would cure."""
    by_cause: dict[Cause | None, list[Blocked]] = {}
    explained = {verdict.node for verdict, blocker in analysis.blocked_by(Reason.NO_PLACE) if not blocker.crowded_out}
    for verdict, blocker in analysis.blocked_by(Reason.NO_PLACE):
        own = own_doing(analysis, blocker)
        # With no refusal there is no other node. Pods that only lack room together are one cause, told by the first.
        if own or (blocker.refusals and not (blocker.crowded_out and verdict.node in explained)):
            explained.add(verdict.node)
            by_cause.setdefault(own.cause if own else None, []).append((verdict, blocker))

    for cause in (Cause.HOST_PORT, Cause.ANTI_AFFINITY, Cause.SPREAD):
        for blocking in by_workload(by_cause.get(cause, ())):
            refusal = own_doing(analysis, blocking.blockers[0])
            assert refusal is not None
            yield floor(analysis, blocking.pods[0], refusal, blocking.nodes)

    # That a busy node's pods fit nowhere else is no finding: it is what a well-packed cluster looks like.
    for blocking in by_workload(by_cause.get(None, ())):
        if nodes := blocking.nodes:
            verdict, blocker = next(
                pair for pair in zip(blocking.verdicts, blocking.blockers, strict=True) if pair[0].node.name == nodes[0]
            )
            yield NoPlaceToMove(
                subjects=(blocking.workload,), nodes=nodes, example=blocker, example_node=verdict.node.name
            )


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
