"""The findings of a run, and their remedies, in words."""

from collections import Counter
from functools import singledispatch

from whyscale.explain.findings.finding import Severity
from whyscale.render.explain.nodes import blocker_report
from whyscale.render.findings import FindingReport
from whyscale.render.findings.wording import Wording
from whyscale.render.refusals import refusals_text
from whyscale.render.simulate.log import clock, pod_called, reading
from whyscale.render.words import agree, amount, count, duration, percent, resource_name
from whyscale.simulate.findings import (
    Cycle,
    FragmentedAfterPeak,
    NodeFlapping,
    ReplicaFlapping,
    ScaleDownStarved,
    Trouble,
)
from whyscale.simulate.remedies import Remedy


def finding_report(finding: Trouble) -> FindingReport:
    words = _wording(finding)
    return FindingReport(
        code=finding.code,
        severity=Severity.WARNING.value,
        subjects=list(map(str, finding.subjects)),
        nodes=list(finding.nodes),
        message=words.message,
        advice=words.advice,
        risk=words.risk,
    )


@singledispatch
def _wording(finding: Trouble) -> Wording:
    raise NotImplementedError(f"{finding.code} has no wording")


def _cycle(cycle: Cycle, noun: str) -> str:
    goes = f"{cycle.high}, {cycle.low}, {cycle.high} {noun}"
    return f"{goes} about every {duration(cycle.period).removeprefix('1 ')} ({cycle.times} times)"


@_wording.register
def _(finding: NodeFlapping) -> Wording:
    first = finding.tipped_by
    cause = f"The HPA adds it when {reading(finding.rescale)}, and it" if finding.rescale else "It"
    message = (
        f"The cluster goes {_cycle(finding.cycle, 'nodes')}; a node is ordered {duration(finding.back_after)} after "
        f"one is removed. What tips it is {pod_called(first)}. {cause} fits nowhere: {refusals_text(first.refusals)}."
    )
    return Wording(message, "Make room for that pod on the nodes that stay, or keep the node through the dips")


@_wording.register
def _(finding: ReplicaFlapping) -> Wording:
    message = (
        f"It goes {_cycle(finding.cycle, 'replicas')}. Replica {finding.cycle.low + 1} is removed when "
        f"{reading(finding.down)}, and is back {duration(finding.back_after)} later, when {reading(finding.up)}."
    )
    return Wording(message, "Lengthen its scale-down window past the cycle", "replicas stay longer after a real drop")


@_wording.register
def _(finding: ScaleDownStarved) -> Wording:
    hold = finding.hold
    message = (
        f"From {clock(hold.seconds)} unneeded nodes were due but stayed for {duration(hold.until - hold.seconds)}: "
        f"{count(finding.scale_ups, 'scale-up')} each paused all scale-down for {duration(finding.delay)}."
    )
    advice = "Shorten scale-down-delay-after-add, or set scale-down-delay-type-local so that only one group pauses"
    return Wording(message, advice, "a node may go just before it is needed again")


@_wording.register
def _(finding: FragmentedAfterPeak) -> Wording:
    message = (
        f"The peak takes {finding.start} nodes to {finding.peak}, and {finding.end} stay after it, "
        f"{percent(finding.fill)} requested. Scale-in takes pods from the nodes that have the most, "
        "so it thins nodes out without emptying them."
    )
    if not (thin := len(finding.blockers)):
        return Wording(message, "Plan a repack with whyscale defrag, which has no threshold")
    reasons = Counter(blocker.pod_reason for blocker in finding.blockers)
    typical = max(finding.blockers, key=lambda blocker: reasons[blocker.pod_reason])
    message += f" {thin} {agree(thin, 'is', 'are')} under the threshold and cannot be drained."
    return Wording(f"{message} {blocker_report(typical).message}", "Let the autoscaler evict those pods")


def remedy_words(remedy: Remedy) -> tuple[str, str]:
    """What to do, and its risk."""
    name = remedy.patch.ref.key
    match remedy.kind:
        case "request":
            before, after = amount(remedy.name, remedy.before), amount(remedy.name, remedy.after)
            advice = f"Lower the {resource_name(remedy.name)} request of {name} from {before} to {after}"
            return advice, "less headroom; it rests on one sample of usage, which misses peaks"
        case "window":
            kind = "ScaledObject" if remedy.patch.kind == "ScaledObject" else "HPA"
            advice = f"Lengthen the scale-down window of {kind} {name} to {duration(remedy.after)}"
            return advice, "replicas, and their nodes, stay that long after a real drop"
        case "patience":
            advice = f"Raise consolidateAfter of NodePool {name} to {duration(remedy.after)}"
            return advice, "nodes stay that long after a real drop, and one whose pods keep changing stays for good"
        case "evict":
            return f"Annotate the pods of {name} with {remedy.name}", "what is in those volumes is lost on eviction"
