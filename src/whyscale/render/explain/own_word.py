"""The real controllers' last word, set beside ours."""

from whyscale.cluster.pod import Pod
from whyscale.cluster.testimony import Testimony
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.hpa.verdict import HpaVerdict
from whyscale.render.explain.document import OwnWord
from whyscale.render.words import count

_ONLY_WAITING = ("NotUnneededLongEnough", "NotUnreadyLongEnough")


def node_own_word(testimony: Testimony, verdict: NodeVerdict, goes: bool) -> OwnWord | None:
    if (said := testimony.nodes.get(verdict.node.name)) is None:
        return None
    ours = {(blocker.reason.value, blocker.pod_reason and blocker.pod_reason.value) for blocker in verdict.blockers}
    reasons = {reason for reason, _ in ours}
    if said.state == "eligible":
        agrees = "NotUnderutilized" not in reasons
    elif said.state == "kept" and said.reason not in _ONLY_WAITING:
        # Which of several blocking pods upstream meets first is random.
        named = (said.reason, said.pod_reason) in ours if said.pod_reason else said.reason in reasons
        agrees = named or (said.reason in (None, "RecentlyUnremovable") and not verdict.removable)
        # The autoscaler judges each node on what the candidates before it have left, as the forecast does.
        agrees |= verdict.removable and not goes and said.reason in ("NoPlaceToMovePods", "NodeGroupMinSizeReached")
    elif said.state == "removal-failed":
        agrees = bool(verdict.refused_evictions) or not verdict.removable
    else:
        agrees = verdict.removable or "CurrentlyBeingDeleted" in reasons
    return OwnWord(origin=said.origin, message=said.quote, agrees=agrees)


def pod_own_word(testimony: Testimony, pod: Pod, outcome: Outcome) -> OwnWord | None:
    said = testimony.pods.get(pod.key) or testimony.pods.get(pod.name)
    if said is None or said.state == "unschedulable":
        return None
    helped = outcome in (Outcome.TRIGGERS_SCALE_UP, Outcome.AWAITS_LATER_LOOP, Outcome.FITS_UPCOMING_NODE)
    agrees = helped or outcome is Outcome.FITS_EXISTING_NODE if said.state == "triggered" else not helped
    return OwnWord(origin=said.origin, message=said.quote, agrees=agrees)


def hpa_own_word(verdict: HpaVerdict) -> OwnWord | None:
    reported = verdict.reported
    if reported is None or reported.desired is None or verdict.desired is None:
        return None
    theirs, ours = reported.conditions.get("ScalingActive"), verdict.conditions.get("ScalingActive")
    if theirs and theirs != "ValidMetricFound":
        detail = reported.messages.get("ScalingActive")
        return OwnWord(
            origin="status", message=f"{theirs}: {detail}" if detail else theirs, agrees=ours in (theirs, None)
        )
    agrees = ours in (None, "ValidMetricFound") and (reported.desired == verdict.desired or bool(reported.waiting))
    return OwnWord(origin="status", message=f"wants {count(reported.desired, 'replica')}", agrees=agrees)
