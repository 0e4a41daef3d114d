"""HPAs that work as designed, and hold where someone expected them to move."""

from collections.abc import Iterator

from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding
from whyscale.hpa.verdict import HpaVerdict, Why


class HpaFinding(Finding, frozen=True, kw_only=True):
    verdict: HpaVerdict


class HpaAtMinimum(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-at-minimum"


class HpaTolerance(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-tolerance"


def hpa_holds(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.hpas:
        subjects = verdict.ref, verdict.target
        if verdict.why is Why.MIN_REPLICAS and verdict.hpa.spec.min_replicas > 1:
            yield HpaAtMinimum(subjects=subjects, workload=verdict.target, verdict=verdict)
        elif verdict.why is Why.WITHIN_TOLERANCE:
            yield HpaTolerance(subjects=subjects, workload=verdict.target, verdict=verdict)
