"""HPAs that work as designed, and hold where someone expected them to move."""

from whyscale.explain.findings.hpa_holds import HpaAtMinimum, HpaTolerance
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.hpa import summary, thresholds_text
from whyscale.render.words import sentence


@wording.register
def _at_minimum(finding: HpaAtMinimum) -> Wording:
    verdict = finding.verdict
    return Wording(
        f"Its HPA {summary(verdict)}.",
        f"Lower minReplicas towards {max(verdict.recommendation or 1, 1)}",
        "less spare capacity for a surge",
    )


@wording.register
def _tolerance(finding: HpaTolerance) -> Wording:
    verdict = finding.verdict
    thresholds = thresholds_text(verdict.metrics[verdict.deciding or 0])
    return Wording(f"Its HPA {summary(verdict)}." + (f" {sentence(thresholds)}" if thresholds else ""))
