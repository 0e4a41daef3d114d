"""Nodes that count as busy because of what their pods request."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding
from whyscale.explain.subjects import POOL
from whyscale.karpenter.verdicts import NodeVerdict as KarpenterVerdict
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU, MEMORY

Judged: TypeAlias = NodeVerdict | KarpenterVerdict

_FAR_LOWER = 0.5
_WORKLOADS_NAMED = 3


class Surplus(NamedTuple):
    """One workload's pods on the nodes in question, summed."""

    workload: Ref
    pods: int
    requested: int
    used: int


class RequestsNotUsage(Finding, frozen=True, kw_only=True):
    code = "requests-not-usage"
    resource: str
    requested: float
    """Of allocatable, over the nodes."""
    used: float
    threshold: float | None
    """None under Karpenter, which has none."""
    largest: tuple[Surplus, ...]


def requests_not_usage(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    idle: dict[tuple[str, str], list[tuple[NodeVerdict, int]]] = {}
    for verdict, blocker in analysis.blocked_by(Reason.NOT_UNDERUTILIZED):
        node, figure = verdict.node, verdict.utilization
        if (
            blocker is not verdict.blockers[0]
            or not verdict.group
            or not figure
            or figure.resource not in (CPU, MEMORY)
        ):
            continue
        if (used := cluster.usage.of_node(node.name, cluster.pods_on[node.name])) is None:
            continue
        share = {resource: used.get(resource, 0) / node.allocatable[resource] for resource in (CPU, MEMORY)}
        if max(share.values()) < figure.threshold and share[figure.resource] < figure.ratio * _FAR_LOWER:
            idle.setdefault((verdict.group.pool or verdict.group.name, figure.resource), []).append(
                (verdict, used.get(figure.resource, 0))
            )

    for (pool, resource), found in sorted(idle.items(), key=lambda entry: entry[0]):
        threshold = cluster.settings.autoscaler.flags.scale_down_utilization_threshold
        yield _finding(analysis, Ref(POOL, "", pool), resource, found, threshold)


def requests_not_usage_under_karpenter(analysis: Analysis) -> Iterator[Finding]:
    """Nodes that stay for lack of room elsewhere, though little of what their pods request is used."""
    idle: dict[tuple[str, str], list[tuple[KarpenterVerdict, int]]] = {}
    for verdict in analysis.karpenter.nodes.values() if analysis.karpenter else ():
        node, room = verdict.node, verdict.node.allocatable
        if len(verdict.blockers) != 1 or not verdict.needed or not (room.get(CPU) and room.get(MEMORY)):
            continue
        if any("/" in name for pod in verdict.to_move for name in pod.shape.requests):
            continue  # It is needed for a GPU or the like, however little CPU is used.
        if (used := analysis.cluster.usage.of_node(node.name, verdict.pods)) is None:
            continue
        asked = {
            name: sum([pod.shape.held.get(name, 0) for pod in verdict.pods]) / room[name] for name in (CPU, MEMORY)
        }
        resource = max(asked, key=asked.__getitem__)
        if (
            max(used.get(name, 0) / room[name] for name in asked) < asked[resource] * _FAR_LOWER
            and asked[resource] > 0.5
        ):
            idle.setdefault((verdict.pool or "", resource), []).append((verdict, used.get(resource, 0)))
    for (pool, resource), found in sorted(idle.items(), key=lambda entry: entry[0]):
        yield _finding(analysis, Ref("NodePool", "", pool), resource, found, None)


def _finding(
    analysis: Analysis, pool: Ref, resource: str, found: Sequence[tuple[Judged, int]], threshold: float | None
) -> Finding:
    verdicts = [verdict for verdict, _ in found]
    room = sum(verdict.node.allocatable[resource] for verdict in verdicts)
    largest = _largest_surpluses(analysis, verdicts, resource)
    return RequestsNotUsage(
        subjects=(pool, *(surplus.workload for surplus in largest)),
        nodes=tuple(verdict.node.name for verdict in verdicts),
        resource=resource,
        requested=sum(pod.shape.held.get(resource, 0) for verdict in verdicts for pod in verdict.pods) / room,
        used=sum(amount for _, amount in found) / room,
        threshold=threshold,
        largest=largest,
    )


def _largest_surpluses(analysis: Analysis, verdicts: list[Judged], resource: str) -> tuple[Surplus, ...]:
    pods, requested, used = Counter[Ref](), Counter[Ref](), Counter[Ref]()
    for verdict in verdicts:
        for pod in verdict.pods:
            if (sample := analysis.cluster.usage.of_pod(pod)) is not None:
                pods[pod.workload] += 1
                requested[pod.workload] += pod.shape.held.get(resource, 0)
                used[pod.workload] += sample.get(resource, 0)
    largest = (requested - used).most_common(_WORKLOADS_NAMED)
    return tuple(Surplus(workload, pods[workload], requested[workload], used[workload]) for workload, _ in largest)
