"""Room that is scattered over many nodes, and how it got that way."""

import math
from collections.abc import Iterator

from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, held_by_pods
from whyscale.explain.subjects import POOL
from whyscale.kube.objects.meta import Ref


class ScaleInLeavesPodsSpread(Finding, frozen=True, kw_only=True):
    code = "scale-in-leaves-pods-spread"


def scale_in_leaves_pods_spread(analysis: Analysis) -> Iterator[Finding]:
    """It matters only where the autoscaler may not gather the pods up again."""
    pinned: dict[Ref, list[NodeVerdict]] = {}
    for verdict in analysis.nodes:
        for blocker in verdict.blockers:
            if blocker.pod and blocker.reason is Reason.BLOCKED_BY_POD and blocker.pod.workload.kind == "Deployment":
                pinned.setdefault(blocker.pod.workload, []).append(verdict)
    for workload in sorted(pinned.keys() & analysis.hpa_of.keys()):
        hpa = analysis.hpa_of[workload]
        between_bounds = hpa.hpa.spec.min_replicas < (hpa.current or 0) < hpa.hpa.spec.max_replicas
        if between_bounds and len(held_by_pods(pinned[workload])) > 1:
            yield ScaleInLeavesPodsSpread(subjects=(workload, hpa.ref))


class Fragmented(Finding, frozen=True, kw_only=True):
    code = "fragmented-above-threshold"
    movable: int
    """Nodes above the threshold whose pods, taken one node at a time, have room elsewhere."""
    fill: float
    """Their mean utilization."""


def fragmented(analysis: Analysis) -> Iterator[Finding]:
    pools: dict[str, list[float]] = {}
    for verdict, blocker in analysis.blocked_by(Reason.NOT_UNDERUTILIZED):
        has_room = all(other.reason is not Reason.NO_PLACE for other in verdict.blockers)
        if verdict.group and blocker is verdict.blockers[0] and has_room:
            pools.setdefault(verdict.group.pool or verdict.group.name, []).append(blocker.actual or 0)
    for pool, ratios in sorted(pools.items()):
        if math.ceil(sum(ratios)) < len(ratios):
            yield Fragmented(subjects=(Ref(POOL, "", pool),), movable=len(ratios), fill=sum(ratios) / len(ratios))
