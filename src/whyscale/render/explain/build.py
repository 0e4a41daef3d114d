"""Assembles the document."""

from collections.abc import Sequence

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.explain.analysis import Analysis
from whyscale.explain.causes import rank_causes
from whyscale.explain.findings.finding import Finding
from whyscale.explain.focus import Focus
from whyscale.explain.gaps import gaps
from whyscale.explain.karpenter import has_cluster_autoscaler, node_pools
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.kube.times import rfc3339
from whyscale.render.explain import document as doc
from whyscale.render.explain.answer import (
    HYPOTHETICAL,
    autoscaler_name,
    cause_note,
    cause_title,
    cluster_answer,
    presence_of,
    states_text,
)
from whyscale.render.explain.assumptions import assumptions, setting_reports
from whyscale.render.explain.gaps import gap_reports
from whyscale.render.explain.hpas import hpa_report
from whyscale.render.explain.nodes import node_reports
from whyscale.render.explain.pending import pending_report
from whyscale.render.findings import FindingReport, finding_report
from whyscale.render.karpenter.settings import karpenter_gaps
from whyscale.render.keda import ScaledObjectReport, scaled_object_reports
from whyscale.render.words import called, count


def explanation(analysis: Analysis, findings: list[Finding], focus: Focus) -> doc.Explanation:
    cluster, forecast = analysis.cluster, analysis.forecast
    every_node = node_reports(analysis)
    nodes = [node for node in every_node if focus.shows_node(node.name)]
    hpas = [hpa_report(found, cluster.settings.kubernetes) for found in analysis.hpas if focus.shows_hpa(found)]
    scaled = scaled_object_reports(analysis, filter(focus.shows_scaled_object, analysis.scaled_objects))
    pending = [pending_report(analysis, pod) for pod in cluster.pending if focus.shows_pod(pod)]
    causes, finding_reports = _causes(focus.findings(findings), focus, len(every_node))
    totalled = (CPU, MEMORY) if forecast else ()
    about = cluster_report(cluster, {name: summed([node.resources[name] for node in every_node]) for name in totalled})
    of_hpa = focus.subject is not None and focus.subject.kind in ("HorizontalPodAutoscaler", "ScaledObject")
    judges_nodes = forecast is not None and bool(pending or (nodes and not of_hpa))
    karpenter = analysis.karpenter
    nodes_after = forecast.nodes_after if forecast and (not karpenter or karpenter.fleet.knows_pools) else None
    return doc.Explanation(
        cluster=about,
        subject=str(focus.subject) if focus.subject else None,
        answer=_subject_answer(analysis, focus, nodes, hpas, scaled, pending) or cluster_answer(analysis, every_node),
        causes=causes,
        findings=finding_reports,
        forecast=doc.ForecastReport(
            nodes_now=len(every_node), nodes_after=nodes_after, hypothetical=presence_of(analysis) != "found"
        ),
        scale_up=dict(sorted((analysis.scale_up.added | (karpenter.scale_up if karpenter else {})).items())),
        nodes=nodes,
        hpas=hpas,
        scaled_objects=scaled,
        pending_pods=pending,
        assumptions=list(assumptions(cluster, about.settings, nodes=judges_nodes, hpas=bool(hpas))),
        gaps=[*gap_reports(list(gaps(cluster)), live=bool(cluster.inventory.server)), *karpenter_gaps(analysis)],
    )


def _causes(
    findings: list[Finding], focus: Focus, node_count: int
) -> tuple[list[doc.CauseReport], list[FindingReport]]:
    """Findings are listed cause by cause, so the most important come first."""
    if focus.is_about_nodes:
        findings = [replace(found, nodes=tuple(filter(focus.shows_node, found.nodes))) for found in findings]
    causes: list[doc.CauseReport] = []
    reports: list[FindingReport] = []
    for cause in rank_causes(findings):
        causes.append(
            doc.CauseReport(
                subject=str(cause.subject),
                title=cause_title(cause, node_count),
                severity=max((finding.severity for finding in cause.findings), key=lambda found: found.rank).value,
                nodes=cause.nodes,
                findings=list(range(len(reports), len(reports) + len(cause.findings))),
                note=cause_note(cause),
            )
        )
        reports += map(finding_report, cause.findings)
    return causes, reports


def cluster_report(cluster: Cluster, resources: dict[str, doc.Share]) -> doc.ClusterReport:
    settings = cluster.settings
    return doc.ClusterReport(
        name=cluster.inventory.name,
        server=cluster.inventory.server or None,
        time=rfc3339(settings.now),
        provider=settings.provider or None,
        kubernetes_version=str(settings.kubernetes),
        autoscaler=autoscaler_name(settings),
        resources=resources,
        groups=[
            doc.GroupReport(
                name=group.name, nodes=len(group.nodes), min=group.min, max=group.max, source=group.provenance.source
            )
            for group in (settings.autoscaler.groups if has_cluster_autoscaler(settings) else ())
        ]
        + [
            doc.GroupReport(name=name, nodes=len(members), min=None, max=None, source="cluster")
            for name, members in node_pools(cluster).items()
        ],
        settings=setting_reports(settings),
    )


def summed(shares: Sequence[doc.Share]) -> doc.Share:
    """Use is given if nine in ten nodes have a sample: one that has just started has none."""
    used = [share.used for share in shares if share.used is not None]
    return doc.Share(
        allocatable=sum(share.allocatable for share in shares),
        requested=sum(share.requested for share in shares),
        used=sum(used) if used and len(used) >= 0.9 * len(shares) else None,
    )


def _pool_outcome(analysis: Analysis, pool: str, nodes: list[doc.NodeReport]) -> str:
    names = {pool, *(group.name for group in analysis.cluster.settings.autoscaler.groups if group.pool == pool)}
    added = sum(analysis.forecast.added.get(name, 0) for name in names) if analysis.forecast else 0
    will, caution = ("will", "") if presence_of(analysis) == "found" else ("would", HYPOTHETICAL)
    outcome = f" {sum(node.in_forecast for node in nodes) or 'None'} {will} be removed"
    return outcome + (f", and {added:,} {will} be added." if added else ".") + caution


def _subject_answer(
    analysis: Analysis,
    focus: Focus,
    nodes: list[doc.NodeReport],
    hpas: list[doc.HpaReport],
    scaled: list[ScaledObjectReport],
    pending: list[doc.PendingPodReport],
) -> str | None:
    if (subject := focus.subject) is None:
        return None
    name = called(subject)
    match subject.kind:
        case "Node":
            return (
                f"{name}{nodes[0].message.removeprefix('It')}"
                if nodes[0].message.startswith("It ")
                else nodes[0].message
            )
        case "NodeGroup":
            unjudged = any(node.removable is None for node in nodes)
            outcome = "" if unjudged else _pool_outcome(analysis, subject.name, nodes)
            return f"{name} has {count(len(nodes), 'node')}{states_text(nodes)}.{outcome}"
        case "HorizontalPodAutoscaler":
            own = next(hpa for hpa in hpas if hpa.name == subject.name)
            return f"{name}{own.message.removeprefix('It')}"
        case "ScaledObject":
            return name + next(found for found in scaled if found.name == subject.name).message.removeprefix("It")
        case "Pod" if pending:
            return f"{name} is pending. {pending[0].summary}"
    keys = {pod.key for pod in focus.pods}
    blocked = [node for node in nodes if any(blocker.pod in keys for blocker in node.blockers)]
    if subject.kind == "Pod":
        if not nodes:
            return f"{name} is on no node of this cluster."
        effect = "keeps that node from being drained" if blocked else "does not hold that node"
        return f"{name} is on {nodes[0].name}" + ("." if nodes[0].removable is None else f", and {effect}.")
    waiting = f", and {len(pending):,} pending" if pending else ""
    share = "each" if len(blocked) == len(nodes) > 1 else len(blocked) or "none"
    judged = nodes and nodes[0].removable is not None
    blocks = f" It blocks the drain of {share} of them." if judged else ""
    return f"{name} has {count(len(keys) - len(pending), 'pod')} on {count(len(nodes), 'node')}{waiting}.{blocks}"
