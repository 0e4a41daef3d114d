"""Nodes that the autoscaler is told to leave alone."""

from whyscale.explain.findings.groups import GroupAtMinimum, NodeNotInAnyGroup, ScaleDownDisabled
from whyscale.kube.names import SCALE_DOWN_DISABLED
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import agree, count, listed


@wording.register
def _at_minimum(finding: GroupAtMinimum) -> Wording:
    return Wording(
        f"It is at its minimum of {finding.minimum}, with {count(len(finding.nodes), 'node')} under the threshold.",
        "Lower the group's minimum",
        "less warm capacity",
    )


@wording.register
def _in_no_group(finding: NodeNotInAnyGroup) -> Wording:
    number = len(finding.nodes)
    return Wording(
        f"{listed(finding.nodes)} {agree(number, 'is', 'are')} lightly used, but in no autoscaled group.",
        f"Autoscale {agree(number, 'its', 'their')} pool, or retire {agree(number, 'it', 'them')} by hand",
        "the pool may be fixed on purpose",
    )


@wording.register
def _disabled(finding: ScaleDownDisabled) -> Wording:
    if finding.by_flag:
        return Wording("Scale-down is turned off (scale-down-enabled=false).", "Turn it on", "it may be off on purpose")
    return Wording(
        f'{listed(finding.nodes)} {agree(len(finding.nodes), "is", "are")} annotated {SCALE_DOWN_DISABLED}: "true".',
        "Remove the annotation",
        "someone may have set it to protect work in progress",
    )
