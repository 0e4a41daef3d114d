"""Each node's verdict, in words."""

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.cluster_autoscaler.timers import Wait
from whyscale.explain.analysis import Analysis
from whyscale.explain.caveats import node_caveats
from whyscale.kube.names import KARPENTER_POOL
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.render.explain.caveats import caveat_reports
from whyscale.render.explain.document import BlockerReport, NodeReport, Share
from whyscale.render.explain.own_word import node_own_word
from whyscale.render.karpenter.nodes import node_report
from whyscale.render.refusals import refusal_reports, refusals_text
from whyscale.render.words import agree, amount, count, duration, listed, percent, resource_name

_OVERDUE_SECONDS = 1800
_SUMMARIES: dict[Reason | PodReason, str] = {
    Reason.NOT_AUTOSCALED: "not autoscaled",
    Reason.MIN_SIZE: "pool at minimum",
    Reason.CLUSTER_UNHEALTHY: "cluster unhealthy",
    Reason.SCALE_DOWN_OFF: "scale-down off",
    Reason.NOT_STARTED: "starting",
    Reason.BEING_DELETED: "being deleted",
    Reason.DISABLED_ANNOTATION: "opted out",
    Reason.UNEXPECTED_ERROR: "no allocatable",
    Reason.UNREADY_DISABLED: "not ready",
    Reason.NOT_UNDERUTILIZED: "above threshold",
    Reason.NO_PLACE: "a pod has no place",
    Reason.CLUSTER_MINIMUM: "cluster minimum",
    Reason.ON_COMPLETION: "waits for a pod",
    PodReason.CONTROLLER_NOT_FOUND: "orphaned pod",
    PodReason.MIN_REPLICAS: "too few replicas",
    PodReason.NOT_REPLICATED: "no controller",
    PodReason.SYSTEM_POD: "kube-system pod",
    PodReason.NOT_SAFE_TO_EVICT: "not safe to evict",
    PodReason.LOCAL_STORAGE: "local storage",
    PodReason.NOT_ENOUGH_PDB: "PDB allows none",
}


def node_reports(analysis: Analysis) -> list[NodeReport]:
    cluster, forecast = analysis.cluster, analysis.forecast
    if forecast is None:
        return [_unjudged(cluster, node) for node in cluster.nodes]
    going = set(forecast.removed)
    reports = [_judged(analysis, verdict, verdict.node.name in going) for verdict in analysis.nodes]
    for name, verdict in analysis.karpenter.nodes.items() if analysis.karpenter else ():
        reports.append(node_report(analysis, verdict, shares(cluster, verdict.node), name in going))
    return sorted(reports, key=lambda report: report.name)


def shares(cluster: Cluster, node: Node, also: str | None = None) -> dict[str, Share]:
    """CPU and memory, and `also` the resource that a GPU node is judged by."""
    pods = cluster.pods_on[node.name]
    used = cluster.usage.of_node(node.name, pods) or {}
    return {
        resource: Share(
            allocatable=node.allocatable.get(resource, 0),
            requested=sum([pod.shape.held.get(resource, 0) for pod in pods]),
            used=used.get(resource),
        )
        for resource in dict.fromkeys((CPU, MEMORY, also or CPU))
    }


def _unjudged(cluster: Cluster, node: Node) -> NodeReport:
    group = cluster.group_of.get(node.name)
    return NodeReport(
        name=node.name,
        group=group.name if group else None,
        autoscaler="karpenter" if KARPENTER_POOL in node.labels else "cluster-autoscaler",
        utilization=None,
        removable=None,
        action="none",
        state="unknown",
        summary="not judged",
        message="It cannot be judged, because the input does not hold all the pods.",
        resources={},
        pods=len(cluster.pods_on[node.name]),
    )


def _judged(analysis: Analysis, verdict: NodeVerdict, goes: bool) -> NodeReport:
    name, figure, wait = verdict.node.name, verdict.utilization, analysis.waits.get(verdict.node.name)
    if wait:
        state, summary, message = "removable", *_removal(analysis, verdict, wait, goes)
    elif any(blocker.reason is Reason.BEING_DELETED for blocker in verdict.blockers):
        state, summary, message = "removable", _SUMMARIES[Reason.BEING_DELETED], "It is already being deleted."
    else:
        first, others = verdict.blockers[0], len(verdict.blockers) - 1
        state = "busy" if first.reason is Reason.NOT_UNDERUTILIZED else "held"
        summary = _SUMMARIES[first.pod_reason or first.reason]
        if state == "busy" and any(not pod.node for pod in verdict.pods):
            summary += " with pending pods"
        message = f"It stays: {summary}" + (f", and {count(others, 'other blocker')}." if others else ".")
    return NodeReport(
        name=name,
        group=verdict.group.name if verdict.group else None,
        utilization=figure.ratio if figure else None,
        removable=verdict.removable,
        action="delete" if verdict.removable else "none",
        blockers=list(map(blocker_report, verdict.blockers)),
        state=state,
        summary=summary,
        message=message,
        seconds_until_removal=max(wait.seconds_left, 0) if wait and goes else None,
        in_forecast=goes,
        resources=shares(analysis.cluster, verdict.node, figure.resource if figure else None),
        pods=len(analysis.cluster.pods_on[name]),
        caveats=caveat_reports(node_caveats(analysis, verdict)),
        own_word=node_own_word(analysis.testimony, verdict, goes),
    )


def _removal(analysis: Analysis, verdict: NodeVerdict, wait: Wait, goes: bool) -> tuple[str, str]:
    if verdict.refused_evictions:
        return "drain will fail", "The autoscaler finds it removable, but its drain will fail."
    if not goes:
        return "removable alone", "It is removable on its own, but not once other nodes have gone."
    if analysis.cluster.settings.autoscaler.presence != "found":
        return "removable", "It is removable, but the input shows no autoscaler that would remove it."
    cooling = ""
    if wait.cooldown:
        left = duration(wait.cooldown.until - analysis.cluster.settings.now)
        cooling = f" Scale-down pauses for another {left} after the last {wait.cooldown.after}."
    if wait.unneeded_since is None:
        return (
            "removable",
            f"It is removable, and goes once it has been unneeded for {duration(wait.unneeded_time)}.{cooling}",
        )
    if wait.seconds_left <= 0:
        waited = duration(analysis.cluster.settings.now - wait.unneeded_since)
        if wait.seconds_left < -_OVERDUE_SECONDS:
            return "removable, overdue", (
                f"It is removable, but overdue: the autoscaler has found it unneeded for {waited}. "
                "Cooldowns, a minimum, or slow or failing drains can do that; its log tells which."
            )
        return "removable, due", f"It is removable and due to go: the autoscaler has found it unneeded for {waited}."
    left = duration(wait.seconds_left)
    return f"goes in {left}", f"It is removable; expected to go in about {left}.{cooling}"


def blocker_report(blocker: Blocker) -> BlockerReport:
    return BlockerReport(
        reason=blocker.reason.value,
        pod_reason=blocker.pod_reason.value if blocker.pod_reason else None,
        pod=blocker.pod.key if blocker.pod else None,
        message=f"Pod {blocker.pod.key} {_of_pod(blocker)}." if blocker.pod else _of_node(blocker),
        refusals=refusal_reports(blocker.refusals),
    )


def _of_node(blocker: Blocker) -> str:
    name, actual, limit = next(iter(blocker.names), ""), blocker.actual or 0, blocker.limit or 0
    match blocker.reason:
        case Reason.MIN_SIZE:
            return f"Group {name} has {count(int(actual), 'node')}, and its minimum is {limit:g}."
        case Reason.NOT_UNDERUTILIZED:
            side = "exactly at" if actual == limit else "above"
            requested = f"{percent(actual, limit)} of its {resource_name(name)} is requested"
            return f"{requested}, {side} the {percent(limit)} threshold."
        case Reason.CLUSTER_MINIMUM:
            minimum = count(int(limit), "core") if name == CPU else f"{amount(MEMORY, limit)} of memory"
            return f"Without it the cluster would be under its minimum of {minimum}."
    return {
        Reason.NOT_AUTOSCALED: "It is in no group that the autoscaler manages.",
        Reason.CLUSTER_UNHEALTHY: "So many nodes are not ready that the autoscaler has stopped altogether.",
        Reason.SCALE_DOWN_OFF: "Scale-down is turned off (scale-down-enabled=false).",
        Reason.NOT_STARTED: "It is still starting.",
        Reason.BEING_DELETED: "The autoscaler is already deleting it.",
        Reason.DISABLED_ANNOTATION: 'It is annotated scale-down-disabled: "true".',
        Reason.UNEXPECTED_ERROR: "It reports no allocatable CPU or memory, so the autoscaler cannot measure it.",
        Reason.UNREADY_DISABLED: "It is not ready, and scale-down-unready-enabled is false.",
    }[blocker.reason]


def _of_pod(blocker: Blocker) -> str:
    names, limit = blocker.names, blocker.limit or 0
    match blocker.pod_reason:
        case PodReason.CONTROLLER_NOT_FOUND:
            return f"belongs to {names[0]}, which does not exist"
        case PodReason.MIN_REPLICAS:
            return f"has {count(int(blocker.actual or 0), 'replica')}, and min-replica-count is {limit:g}"
        case PodReason.NOT_REPLICATED:
            return (
                f"belongs to a {names[0]}, a kind that the autoscaler does not accept" if names else "has no controller"
            )
        case PodReason.SYSTEM_POD:
            until = "" if limit == float("inf") else f", and is not yet {duration(limit)} old"
            return f"runs in kube-system with no PDB{until}"
        case PodReason.NOT_SAFE_TO_EVICT:
            return 'is annotated safe-to-evict: "false"'
        case PodReason.LOCAL_STORAGE:
            return f"has local storage: {agree(len(names), 'volume', 'volumes')} {listed(names)}"
        case PodReason.NOT_ENOUGH_PDB:
            return f"is under PDB {listed(names)}, which {agree(len(names), 'allows', 'allow')} no disruption"
    if blocker.reason is Reason.ON_COMPLETION:
        return "asks to be left to finish"
    when = " once its neighbours have moved" if blocker.crowded_out else ""
    return f"fits on no other node{when}: {refusals_text(blocker.refusals)}"
