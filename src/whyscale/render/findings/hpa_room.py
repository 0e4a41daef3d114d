"""HPAs that ask for replicas which the nodes do not hold."""

from whyscale.explain.findings.hpa_room import HpaMaxDoesNotFit, HpaStalledByPendingPods
from whyscale.render.findings.hpa_holds import on_its_source
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.hpa import reading
from whyscale.render.words import agree, count, listed


@wording.register
def _stalled(finding: HpaStalledByPendingPods) -> Wording:
    return Wording(
        f"Its HPA holds although {reading(finding.metric)}: {count(finding.pending, 'pending pod')} "
        f"{agree(finding.pending, 'counts', 'count')} as idle.",
        "Get the pending pods scheduled" if finding.for_good else None,
        "the HPA then resumes, and may need more nodes still" if finding.for_good else None,
    )


@wording.register
def _does_not_fit(finding: HpaMaxDoesNotFit) -> Wording:
    return Wording(
        f"Its HPA may ask for {finding.verdict.hpa.spec.max_replicas:,} replicas, but {listed(finding.groups)} can "
        f"hold at most {finding.ceiling:,}, even at full size and with nothing else to run.",
        on_its_source(finding.verdict, "Lower maxReplicas") + ", or raise a group's maximum",
        "the group's maximum may be a deliberate spending cap",
    )
