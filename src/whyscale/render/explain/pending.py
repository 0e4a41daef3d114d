"""Each pending pod's verdict, in words."""

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.scale_up import GroupFit, Skip
from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.explain.analysis import Analysis
from whyscale.explain.caveats import pending_caveats, unseen_groups
from whyscale.explain.closest import closest_group
from whyscale.render.explain.caveats import caveat_reports
from whyscale.render.explain.document import PendingPodReport
from whyscale.render.explain.own_word import pod_own_word
from whyscale.render.karpenter.pending import with_karpenter
from whyscale.render.refusals import refusal_reports, refusal_text
from whyscale.render.words import count, listed

_SKIPS = {
    Skip.UNHEALTHY: "too many of its nodes are not ready",
    Skip.BACKOFF: "it is in backoff after a failed scale-up",
    Skip.AT_MAXIMUM: "it is at its maximum size",
    Skip.NO_TEMPLATE: "it is empty, and only the cloud knows what its nodes are like",
    Skip.CLUSTER_LIMIT: "one more node would pass the cluster's limit on cores or memory",
}
_OUTCOMES = {
    Outcome.EXPENDABLE: "Its priority is below the autoscaler's cutoff, so it triggers no scale-up.",
    Outcome.PREEMPTING: "It is waiting for pods of lower priority to leave its nominated node.",
    Outcome.FITS_EXISTING_NODE: "The autoscaler finds room for it on an existing node, so it adds none.",
    Outcome.FITS_UPCOMING_NODE: "A node that is already on its way will take it.",
    Outcome.DAEMON_SET_POD: "It belongs to a DaemonSet, so a new node would not help it.",
    Outcome.TOO_NEW: "It is too new for the autoscaler to act on yet.",
    Outcome.CLUSTER_UNHEALTHY: "So many nodes are not ready that the autoscaler has stopped altogether.",
    Outcome.MAX_NODES_TOTAL: "The cluster is at max-nodes-total, so no node will be added.",
}


def pending_report(analysis: Analysis, pod: Pod) -> PendingPodReport:
    if (scheduling := analysis.scheduling.get(pod)) is None:
        summary = "It cannot be judged, because the input does not hold all the nodes and pods."
        return PendingPodReport(namespace=pod.namespace, name=pod.name, workload=str(pod.workload), summary=summary)
    report = PendingPodReport(
        namespace=pod.namespace,
        name=pod.name,
        workload=str(pod.workload),
        fits=scheduling.fits,
        message=scheduling.message,
        summary="",
        refusals=refusal_reports(scheduling.refusals),
        caveats=caveat_reports(pending_caveats(analysis, pod)),
    )
    if pod in analysis.outcomes:
        report = _with_cluster_autoscaler(analysis, pod, report)
    return with_karpenter(analysis, pod, report) if analysis.karpenter else report


def _with_cluster_autoscaler(analysis: Analysis, pod: Pod, report: PendingPodReport) -> PendingPodReport:
    outcome = analysis.outcomes[pod]
    fits = {} if outcome in _OUTCOMES or outcome is Outcome.NOT_CONSIDERED else analysis.scale_up.fits[pod.shape]
    closest = closest_group(fits) if outcome is Outcome.REMAINS_UNSCHEDULABLE else None
    return replace(
        report,
        triggers_scale_up=outcome is Outcome.TRIGGERS_SCALE_UP,
        groups={name: fit.reason for name, fit in fits.items()},
        outcome=outcome.value,
        summary=_summary(analysis, pod, outcome, closest),
        group_details={name: group_fit_text(fit) for name, fit in fits.items()},
        closest_group=closest,
        own_word=pod_own_word(analysis.testimony, pod, outcome),
    )


def group_fit_text(fit: GroupFit) -> str:
    refused = "; ".join(refusal_text(refusal, "a new node") for refusal in fit.refusals)
    if fit.skipped is None:
        return refused or "a new node would take it"
    if fit.skipped.skip is Skip.NO_TEMPLATE:
        return _SKIPS[Skip.NO_TEMPLATE]
    return _SKIPS[fit.skipped.skip] + (f"; besides, {refused}" if refused else "")


def _summary(analysis: Analysis, pod: Pod, outcome: Outcome, closest: str | None) -> str:
    scale_up = analysis.scale_up
    match outcome:
        case Outcome.TRIGGERS_SCALE_UP:
            added = [f"{count(nodes, 'node')} in {name}" for name, nodes in scale_up.added.items()]
            if analysis.cluster.settings.autoscaler.presence != "found":
                return f"An autoscaler would add {listed(added, most=4)}, but the input shows none."
            return f"It triggers a scale-up: {listed(added, most=4)}."
        case Outcome.AWAITS_LATER_LOOP:
            usable = [name for name, fit in scale_up.fits[pod.shape].items() if fit.usable]
            why = "this loop's scale-up leaves it out"
            if pod in analysis.still_pending:
                why = "other pods will use up the nodes that may still be added"
            return f"A new node of {listed(usable, joiner='or')} would take it, but {why}."
        case Outcome.REMAINS_UNSCHEDULABLE if unseen := unseen_groups(analysis, pod):
            return (
                "No group that has nodes will add one for it. "
                f"Only the cloud knows whether the empty group {listed(unseen, joiner='or')} suits it."
            )
        case Outcome.REMAINS_UNSCHEDULABLE if closest:
            nearest_miss = group_fit_text(scale_up.fits[pod.shape][closest])
            return f"No group will add a node for it. Group {closest} comes closest: {nearest_miss}."
        case Outcome.REMAINS_UNSCHEDULABLE:
            return "No node group is autoscaled, so no node will be added."
        case Outcome.NOT_CONSIDERED:
            return _unconsidered(analysis, pod)
    return _OUTCOMES[outcome]


def _unconsidered(analysis: Analysis, pod: Pod) -> str:
    if pod.shape.terminating:
        return "It is being deleted."
    if gates := [gate.name for gate in pod.shape.spec.scheduling_gates]:
        return f"It waits behind the scheduling gate {listed(gates)}; until then nothing acts on it."
    if fits := analysis.scheduling[pod].fits:
        return f"It fits {count(len(fits), 'node')}, and no scheduler has placed it yet."
    return "No scheduler has marked it unschedulable, so the autoscaler does not see it."
