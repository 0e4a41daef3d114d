"""Nodes whose size or limits do not suit what runs on them."""

from collections.abc import Iterator

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.cluster_autoscaler.utilization import utilization
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import RUN_TO_COMPLETION, Finding, Severity, held_by_pods
from whyscale.explain.subjects import POOL
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU, PODS
from whyscale.scheduler.node_table import is_hard

_CLOSE_TO_THRESHOLD = 0.8
_LARGE, _NEARLY_EMPTY, _LONG_LIVED_SECONDS = 2, 0.2, 3600


class DaemonSetsFillThreshold(Finding, frozen=True, kw_only=True):
    code = "daemonsets-fill-threshold"
    resource: str
    share: float
    """Of allocatable, on the first node."""
    threshold: float
    has_flag: bool
    """The provider lets it be set."""


def daemonsets_fill_threshold(analysis: Analysis) -> Iterator[Finding]:
    settings = analysis.cluster.settings
    autoscaler = settings.autoscaler
    ignoring = replace(autoscaler.flags, ignore_daemonsets_utilization=True)
    pools: dict[Ref, DaemonSetsFillThreshold] = {}
    nodes: dict[Ref, list[str]] = {}
    for verdict, blocker in analysis.blocked_by(Reason.NOT_UNDERUTILIZED):
        node, figure = verdict.node, verdict.utilization
        if blocker is not verdict.blockers[0] or not figure or not node.allocatable.get(figure.resource):
            continue
        requested = sum([pod.shape.held.get(figure.resource, 0) for pod in verdict.pods if pod.is_daemon])
        share = requested / node.allocatable[figure.resource]
        if share < figure.threshold * _CLOSE_TO_THRESHOLD:
            continue
        without = utilization(node, verdict.pods, ignoring, autoscaler.version, settings.now)
        if without and not without.too_high:
            nodes.setdefault(pool := _pool(verdict), []).append(node.name)
            pools[pool] = pools.get(pool) or DaemonSetsFillThreshold(
                subjects=(pool,),
                resource=figure.resource,
                share=share,
                threshold=figure.threshold,
                has_flag=not autoscaler.profile.startswith("gke"),
            )
    yield from (replace(pools[pool], nodes=tuple(nodes[pool])) for pool in sorted(pools))


class MaxPodsPerNode(Finding, frozen=True, kw_only=True):
    code = "max-pods-per-node"
    full: int
    limit: int
    fill: float
    """The highest utilization among those nodes."""

    @property
    def severity(self) -> Severity:
        return Severity.WARNING


def max_pods_per_node(analysis: Analysis) -> Iterator[Finding]:
    pools: dict[Ref, list[tuple[NodeVerdict, float]]] = {}
    for verdict in analysis.nodes:
        figure, limit = verdict.utilization, verdict.node.allocatable.get(PODS, 0)
        if verdict.group and figure and not figure.too_high and 0 < limit <= len(verdict.pods) and verdict.blockers:
            pools.setdefault(_pool(verdict), []).append((verdict, figure.ratio))
    for pool, full in sorted(pools.items(), key=lambda entry: entry[0]):
        yield MaxPodsPerNode(
            subjects=(pool,),
            nodes=held_by_pods(verdict for verdict, _ in full if verdict.blockers[0].reason is Reason.NO_PLACE),
            full=len(full),
            limit=full[0][0].node.allocatable[PODS],
            fill=max(ratio for _, ratio in full),
        )


class StrayPodOnBurstNode(Finding, frozen=True, kw_only=True):
    """It holds no node of its own: whatever blocks the pod does, and a taint only keeps the next one off."""

    code = "stray-pod-on-burst-node"
    node: str
    cpu: int
    fill: float


def stray_pod_on_burst_node(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.nodes:
        return
    usual = sorted(verdict.node.allocatable.get(CPU, 0) for verdict in analysis.nodes)[(len(analysis.nodes) - 1) // 2]
    now, told = analysis.cluster.settings.now, set[Ref]()
    for verdict in analysis.nodes:
        node, figure, first = verdict.node, verdict.utilization, next(iter(verdict.blockers), None)
        if not (first and first.reason is Reason.BLOCKED_BY_POD and (pod := first.pod) and figure):
            continue
        is_burst = node.allocatable.get(CPU, 0) >= usual * _LARGE and not any(map(is_hard, node.taints))
        if is_burst and figure.ratio < _NEARLY_EMPTY and _strayed(pod, now) and pod.workload not in told:
            told.add(pod.workload)
            subjects = pod.workload, _pool(verdict)
            yield StrayPodOnBurstNode(subjects=subjects, node=node.name, cpu=node.allocatable[CPU], fill=figure.ratio)


def _strayed(pod: Pod, now: float) -> bool:
    rules = pod.shape.node_rules
    long_lived = pod.workload.kind not in RUN_TO_COMPLETION and now - (pod.created or now) > _LONG_LIVED_SECONDS
    return long_lived and not (rules.selector or rules.required)


def _pool(verdict: NodeVerdict) -> Ref:
    assert verdict.group is not None
    return Ref(POOL, "", verdict.group.pool or verdict.group.name)
