"""Room that is scattered over many nodes, and how it got that way."""

from whyscale.explain.findings.fragmentation import Fragmented, ScaleInLeavesPodsSpread
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import count, percent


@wording.register
def _scale_in(finding: ScaleInLeavesPodsSpread) -> Wording:
    return Wording(
        "When its HPA scales in, the ReplicaSet takes pods from the nodes that have the most, "
        "so each peak thins nodes out without emptying them."
    )


@wording.register
def _fragmented(finding: Fragmented) -> Wording:
    return Wording(
        f"{count(finding.movable, 'node')} are only {percent(finding.fill)} full on average, but the autoscaler never "
        "looks at a node above its threshold.",
        "Plan a repack with whyscale defrag, which has no threshold",
    )
