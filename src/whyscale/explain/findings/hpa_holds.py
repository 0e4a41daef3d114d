"""HPAs that work as designed, and hold where someone expected them to move."""

from collections.abc import Iterator
from typing import TypedDict

from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.hpa.verdict import HpaVerdict, Why
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.meta import Ref


class HpaFinding(Finding, frozen=True, kw_only=True):
    verdict: HpaVerdict


class HpaWarning(HpaFinding, frozen=True, kw_only=True):
    @property
    def severity(self) -> Severity:
        return Severity.WARNING


class _About(TypedDict):
    subjects: tuple[Ref, ...]
    workload: Ref
    verdict: HpaVerdict


def about(verdict: HpaVerdict, *others: Ref) -> _About:
    """The fields that every `HpaFinding` has."""
    subjects = verdict.ref, verdict.target, *others, *filter(None, [owner_of(verdict.hpa)])
    return {"subjects": subjects, "workload": verdict.target, "verdict": verdict}


class HpaAtMinimum(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-at-minimum"


class HpaTolerance(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-tolerance"


def hpa_holds(analysis: Analysis) -> Iterator[Finding]:
    on_a_made_up_value = {scaled.hpa for scaled in analysis.scaled_objects if scaled.falling_back}
    for verdict in analysis.hpas:
        if verdict.ref in on_a_made_up_value:
            continue
        if verdict.why is Why.MIN_REPLICAS and verdict.hpa.spec.min_replicas > 1:
            yield HpaAtMinimum(**about(verdict))
        elif verdict.why is Why.WITHIN_TOLERANCE:
            yield HpaTolerance(**about(verdict))
