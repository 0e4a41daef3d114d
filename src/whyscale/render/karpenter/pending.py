"""What Karpenter makes of each pending pod."""

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.explain.analysis import Analysis
from whyscale.karpenter.provisioning import Decision, Outcome
from whyscale.render.explain.document import CaveatReport, OwnWord, PendingPodReport
from whyscale.render.karpenter.blockers import miss_text, nearest, price_text
from whyscale.render.karpenter.settings import undescribed_caveat
from whyscale.render.words import listed

_OUTCOMES = {
    Outcome.NEW_NODE: "TriggersScaleUp",
    Outcome.EXISTING_NODE: "FitsExistingNode",
    Outcome.UNKNOWN: "Unknown",
    Outcome.UNSEEN: "NotConsidered",
}


def with_karpenter(analysis: Analysis, pod: Pod, report: PendingPodReport) -> PendingPodReport:
    """Adds Karpenter's verdict to the scheduler's, and to Cluster Autoscaler's if the report has one."""
    assert analysis.karpenter is not None
    decision = analysis.karpenter.provisioning.decisions[pod]
    details = {miss.pool: miss_text(miss) for miss in decision.misses}
    groups = dict(details)
    if decision.launch and decision.outcome is Outcome.NEW_NODE:
        groups[decision.launch.pool], details[decision.launch.pool] = "Fits", "a new node would take it"
    report = replace(report, groups=report.groups | groups, group_details=report.group_details | details)
    launches, summary = decision.outcome is Outcome.NEW_NODE, decision_text(pod, decision)
    if launches and (labels := analysis.karpenter.undescribed_labels):
        report = replace(report, caveats=[*report.caveats, undescribed_caveat(labels)])
    if report.triggers_scale_up:
        both = CaveatReport(code="two-autoscalers", message=f"{summary} Both may add a node, and one be left idle.")
        return replace(report, caveats=[*report.caveats, both]) if launches else report
    if report.outcome not in (None, "RemainsUnschedulable") and not launches:
        return report
    return replace(
        report,
        triggers_scale_up=None if decision.outcome is Outcome.UNKNOWN else launches,
        outcome=_OUTCOMES.get(decision.outcome, "RemainsUnschedulable"),
        summary=summary if launches else f"{report.summary} {summary}".lstrip(),
        closest_group=nearest(decision.misses).pool if decision.misses else None if launches else report.closest_group,
        own_word=_own_word(analysis, pod, decision),
    )


def decision_text(pod: Pod, decision: Decision) -> str:
    launch, detail = decision.launch, decision.detail
    match decision.outcome:
        case Outcome.NEW_NODE if launch and launch.price is not None:
            types = listed(launch.types, joiner="or")
            return (
                f"Karpenter launches a node for it in NodePool {launch.pool}: {types}, from {price_text(launch.price)}."
            )
        case Outcome.NEW_NODE if launch:
            return (
                f"Karpenter launches a node for it in NodePool {launch.pool}; "
                f"of the types in use, {launch.types[0]} would do."
            )
        case Outcome.UNKNOWN if launch:
            return (
                f"NodePool {launch.pool} allows it, but no type in use fits; "
                "set instanceTypes to learn whether another does."
            )
        case Outcome.EXISTING_NODE:
            return f"Karpenter finds room for it on {detail}, so it launches nothing."
        case Outcome.UNSCHEDULABLE:
            miss = nearest(decision.misses)
            return f"Karpenter launches no node for it. NodePool {miss.pool} comes closest: {miss_text(miss)}."
        case Outcome.NOT_SYNCED:
            return f"Karpenter does nothing until NodeClaim {detail} has launched."
        case Outcome.NO_POOL:
            return "No NodePool is ready to launch nodes."
        case Outcome.DEVICE_CLAIMS:
            return "It claims devices (DRA), and Karpenter launches no node for such a pod."
        case Outcome.OPTED_OUT:
            return "It asks for a node that is not Karpenter's, so Karpenter ignores it."
        case Outcome.UNSUPPORTED_SELECTOR:
            return f"Karpenter ignores it, because it selects nodes by {detail}."
        case Outcome.UNUSABLE_CLAIM:
            return f"Karpenter ignores it: {detail}."
        case Outcome.UNSEEN if pod.marked_unschedulable:
            return "Karpenter leaves it alone: it is preempting, is being deleted, or belongs to a DaemonSet."
        case Outcome.UNSEEN:
            return "No scheduler has marked it unschedulable, so Karpenter does not see it."
    return "What Karpenter does for it cannot be told without its NodePools."


def _own_word(analysis: Analysis, pod: Pod, decision: Decision) -> OwnWord | None:
    said = analysis.testimony.pods.get(pod.key)
    if said is None or said.state == "unschedulable":
        return None
    helped = decision.outcome in (Outcome.NEW_NODE, Outcome.EXISTING_NODE)
    agrees = decision.outcome is Outcome.UNKNOWN or helped == (said.state == "triggered")
    return OwnWord(origin=said.origin, message=said.quote, agrees=agrees)
