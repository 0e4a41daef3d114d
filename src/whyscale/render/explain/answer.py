"""The first lines: the answer, and a title for each cause."""

from collections import Counter
from collections.abc import Sequence

from whyscale.cluster.settings import Settings
from whyscale.explain.analysis import Analysis
from whyscale.explain.causes import Cause
from whyscale.explain.caveats import Doubt, unseen_groups
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.render.explain.document import NodeReport
from whyscale.render.karpenter.settings import forecast_doubt, karpenter_name
from whyscale.render.words import agree, called, count, duration, listed

HYPOTHETICAL = " That supposes a node autoscaler, and none was found."
"""Follows any answer that counts on one."""

_UNDER_KARPENTER = {"replaceable": "replaceable", "unmanaged": "outside Karpenter", "unknown": "undecided"}
_PROFILES = {
    "gke": "GKE's autoscaler",
    "gke-optimize-utilization": "GKE's autoscaler (optimize-utilization)",
    "gke-autopilot": "GKE Autopilot",
    "aks": "AKS's autoscaler",
}


def autoscaler_name(settings: Settings) -> str:
    names = [karpenter_name(settings)] if settings.karpenter else []
    return listed(names + ([_cluster_autoscaler_name(settings)] if has_cluster_autoscaler(settings) else []))


def _cluster_autoscaler_name(settings: Settings) -> str:
    autoscaler = settings.autoscaler
    if autoscaler.presence != "found":
        return "no autoscaler found" if autoscaler.presence == "absent" else "autoscaler unknown"
    is_guess = settings.provenance["clusterAutoscaler.version"].source == "default"
    return _PROFILES.get(autoscaler.profile, "Cluster Autoscaler" + ("" if is_guess else f" {autoscaler.version}"))


def presence_of(analysis: Analysis) -> str:
    """Of any node autoscaler."""
    return "found" if analysis.karpenter else analysis.cluster.settings.autoscaler.presence


def cluster_answer(analysis: Analysis, nodes: Sequence[NodeReport]) -> str:
    cluster, forecast = analysis.cluster, analysis.forecast
    if not nodes:
        judged = f" {count(len(analysis.hpas), 'HPA')} can be judged." if analysis.hpas else ""
        sizes = [
            f"{g.name} ({g.min} to {g.max} nodes)" for g in cluster.settings.autoscaler.groups if g.min is not None
        ]
        groups = f" The autoscaler manages {listed(sizes)}." if sizes else ""
        unread = any(found.kind == "Node" for found in cluster.inventory.unread)
        return f"{'The nodes could not be read' if unread else 'The input has no nodes'}.{judged}{groups}"
    running = f"{count(len(nodes), 'node')} {agree(len(nodes), 'is', 'are')} running"
    if forecast is None:
        return f"{running}. None can be judged, because the input does not hold all the pods."
    if analysis.karpenter and not analysis.karpenter.fleet.knows_pools:
        return f"{running}. What Karpenter will do cannot be told without its NodePools."
    presence = presence_of(analysis)
    will, caution = "will", ""
    if presence != "found":
        will, supposed = "would", _PROFILES.get(cluster.settings.autoscaler.profile, "Cluster Autoscaler")
        caution = {
            "absent": f" There is no sign of a node autoscaler, so nothing will change that. Under {supposed}:",
            "unknown": f" The input does not show whether a node autoscaler runs. If {supposed} does:",
        }[presence]
    added, removed = forecast.nodes_after - len(nodes) + len(forecast.removed), len(forecast.removed)
    changes = [
        f"{number:,} {will} be {change}" for number, change in ((added, "added"), (removed, "removed")) if number > 0
    ]
    outcome = f"{listed(changes)}, leaving {forecast.nodes_after:,}" if changes else f"none {will} be removed"
    stuck = len(forecast.still_pending)
    pending = f" {count(stuck, 'pod')} {will} stay pending{_unless(analysis)}." if stuck else ""
    outcome = outcome if caution else outcome[0].upper() + outcome[1:]
    autopilot = cluster.settings.autoscaler.profile == "gke-autopilot"
    billing = " Autopilot bills most pods by their requests, so spare nodes are not your cost." * autopilot
    doubts = forecast_doubt(analysis) + _doubts(analysis, nodes)
    return f"{running}{states_text(nodes)}.{caution} {outcome}.{doubts}{pending}{billing}"


def _doubts(analysis: Analysis, nodes: Sequence[NodeReport]) -> str:
    """Those that put the whole forecast of an autoscaler that was found in question."""
    settings = analysis.cluster.settings
    activity = settings.autoscaler.activity
    if settings.autoscaler.presence != "found" or not has_cluster_autoscaler(settings):
        return ""
    if activity.status_stale and activity.status_updated:
        age = duration(settings.now - activity.status_updated)
        return f" But the autoscaler last wrote its status {age} ago, so check that it is running."
    unsized = any(node.in_forecast and found.code == Doubt.MINIMUM_UNKNOWN for node in nodes for found in node.caveats)
    return " Group minimums are not known, and may keep more." * unsized


def _unless(analysis: Analysis) -> str:
    """Where a node may yet come from for the pods that the forecast leaves pending."""
    if analysis.cluster.settings.autoscaler.profile == "gke-autopilot":
        return ", unless Autopilot creates a pool that suits"
    by_shape = {pod.shape: pod for pod in analysis.still_pending}
    unseen = sorted({name for pod in by_shape.values() for name in unseen_groups(analysis, pod)})
    return f", unless the empty group {listed(unseen, joiner='or')} suits" if unseen else ""


def states_text(nodes: Sequence[NodeReport]) -> str:
    states = Counter(node.state for node in nodes)
    words = {"busy": "above the autoscaler's threshold", "held": "held by something else", "removable": "removable"}
    words = {"needed": "needed for what pods request"} | words | _UNDER_KARPENTER
    if not states["busy"] and not states["needed"]:
        words["held"] = "held"
    if states["removable"] > sum(node.in_forecast and node.state == "removable" for node in nodes):
        words["removable"] = "removable each on its own"
    if len(states) == 1 and (only := next(iter(states))) in words:
        return f", {agree(len(nodes), '', 'all ')}{words[only]}" if only != "held" else ""
    parts = [f"{states[state]:,} {text}" for state, text in words.items() if states[state]]
    return f": {listed(parts, most=len(words))}" if parts else ""


def cause_title(cause: Cause, node_count: int) -> str:
    subjects = cause.findings[0].subjects
    several = cause.subject == subjects[0] and all(subject.kind == subjects[0].kind for subject in subjects[1:])
    name = called(cause.subject) + (f" and {len(subjects) - 1:,} more" if several and len(subjects) > 1 else "")
    held = len(cause.nodes)
    if cause.subject.kind == "Node":
        return f"{name} {agree(len(subjects) if several else 1, 'stays', 'stay')}"
    if held:
        share = f"all {held:,} nodes" if held == node_count > 1 else count(held, "node")
        return f"{name} holds {share}" + (f", and {cause.shared:,} counted above" if cause.shared else "")
    return f"{name} also holds {count(cause.shared, 'node')} counted above" if cause.shared else name


def cause_note(cause: Cause) -> str | None:
    """Says when curing one finding would only uncover the next."""
    holding = [set(finding.nodes) for finding in cause.findings if finding.nodes]
    if len(holding) > 1 and set.intersection(*holding):
        codes = [finding.code for finding in cause.findings if finding.nodes]
        return f"{listed(codes, most=5)} hold the same nodes: curing only one frees none of those."
    return None
