"""HPAs that ask for replicas which the nodes do not hold."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.shape import NodeRules, Shape
from whyscale.cluster.usage import total
from whyscale.cluster_autoscaler.templates import template_of
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.explain.findings.hpa_holds import HpaFinding, about
from whyscale.explain.findings.placement import keeps_apart
from whyscale.explain.findings.scale_up import depends_on_groups
from whyscale.hpa.verdict import MetricVerdict, Why
from whyscale.kube.names import HOSTNAME
from whyscale.kube.quantity import PODS, Resources
from whyscale.scheduler.fit import ever_feasible
from whyscale.scheduler.placement import Placement


class HpaStalledByPendingPods(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-stalled-by-pending-pods"
    metric: MetricVerdict
    pending: int
    for_good: bool
    """No node is coming for them."""

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if self.for_good else Severity.WARNING


def hpa_stalled_by_pending_pods(analysis: Analysis) -> Iterator[Finding]:
    stuck = set(analysis.forecast.still_pending) if analysis.forecast else set()
    for verdict in analysis.hpas:
        if verdict.current is None or verdict.desired is None or verdict.desired > verdict.current:
            continue
        for metric in verdict.metrics:
            found = metric.proposal
            if found and found.why in (Why.CORRECTION, Why.POD_COUNT) and found.ratio > 1:
                pending = [pod for pod in verdict.pods if pod.node is None and pod.marked_unschedulable]
                if pending and verdict.current < verdict.hpa.spec.max_replicas:
                    for_good = stuck.issuperset(pending)
                    yield HpaStalledByPendingPods(
                        **about(verdict), metric=metric, pending=len(pending), for_good=for_good
                    )
                break


class HpaMaxDoesNotFit(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-max-does-not-fit"
    ceiling: int
    """An upper bound: it counts no other workload, and no rule but room and one replica for each node."""
    groups: tuple[str, ...]

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if (self.verdict.current or 0) * 2 >= self.ceiling else Severity.INFO


class _Supply(NamedTuple):
    """A group at its maximum, or a node that is in none."""

    name: str
    nodes: int | None
    room: Resources
    positions: list[int]


def hpa_max_does_not_fit(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    if not (analysis.nodes and analysis.hpas):
        return
    if all(group.max is None for group in cluster.settings.autoscaler.groups):
        return
    placement = Placement(cluster, pods=())
    supplies = _supplies(cluster, placement)
    usable: dict[NodeRules, list[_Supply]] = {}
    for verdict in analysis.hpas if supplies else ():
        if not (pods := cluster.pods_of.get(verdict.target)) or not depends_on_groups(analysis, pods[0].shape):
            continue
        shape = pods[0].shape
        if shape.node_rules not in usable:
            # Volumes tie down only the replica that has them.
            suits = ever_feasible(placement, replace(shape, claims=(), affinity=(), anti_affinity=(), spread=()))
            usable[shape.node_rules] = [supply for supply in supplies if suits[supply.positions].any()]
        chosen = usable[shape.node_rules]
        if ceiling := _ceiling_below(verdict.hpa.spec.max_replicas, shape, chosen):
            yield HpaMaxDoesNotFit(**about(verdict), ceiling=ceiling, groups=tuple(found.name for found in chosen))


def _supplies(cluster: Cluster, placement: Placement) -> list[_Supply]:
    """Empty if some group's nodes are not known, since that one might hold anything."""
    groups, index = cluster.settings.autoscaler.groups, placement.table.index
    templates = [template for group in groups if (template := template_of(placement, group))]
    if len(templates) < len(groups):
        return []
    supplies = []
    for group, template, at in zip(groups, templates, placement.reserve([t.node for t in templates]), strict=True):
        sizes = [template.node.allocatable, *(cluster.node_named[name].allocatable for name in group.nodes)]
        taken = total(pod.shape.requests | {PODS: 1} for pod in template.pods)
        room = {name: max(size.get(name, 0) for size in sizes) - taken.get(name, 0) for name in sizes[0]}
        most = None if group.max is None else max(group.max, len(group.nodes))
        supplies.append(_Supply(group.name, most, room, [at, *(index[name] for name in group.nodes)]))
    fixed = [node for node in cluster.nodes if node.name not in cluster.group_of]
    return supplies + [_Supply(node.name, 1, node.allocatable, [index[node.name]]) for node in fixed]


def _ceiling_below(wanted: int, shape: Shape, supplies: list[_Supply]) -> int | None:
    one_each = shape.host_ports or any(term.topology_key == HOSTNAME for term in keeps_apart(shape))
    needs, ceiling = shape.requests | {PODS: 1}, 0
    for supply in supplies:
        each = max(0, min(supply.room.get(name, 0) // amount for name, amount in needs.items()))
        ceiling += (min(each, 1) if one_each else each) * (wanted if supply.nodes is None else supply.nodes)
        if ceiling >= wanted:
            return None
    return ceiling
