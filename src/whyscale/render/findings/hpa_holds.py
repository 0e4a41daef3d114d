"""HPAs that work as designed, and hold where someone expected them to move."""

from whyscale.explain.findings.hpa_holds import HpaAtMinimum, HpaTolerance
from whyscale.hpa.verdict import HpaVerdict
from whyscale.keda.hpas import owner_of
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.hpa import summary, thresholds_text
from whyscale.render.words import called, sentence

_IN_A_SCALED_OBJECT = {
    "minReplicas": "minReplicaCount",
    "maxReplicas": "maxReplicaCount",
    "behavior.": "advanced.horizontalPodAutoscalerConfig's behavior.",
    " metric": " trigger",
}


def on_its_source(verdict: HpaVerdict, advice: str) -> str:
    """Advice to change an HPA. KEDA would undo a change to one of its own."""
    if (owner := owner_of(verdict.hpa)) is None:
        return advice
    for field, its_name in _IN_A_SCALED_OBJECT.items():
        advice = advice.replace(field, its_name)
    return f"In {called(owner)}, from which KEDA rewrites the HPA: {advice[:1].lower()}{advice[1:]}"


@wording.register
def _at_minimum(finding: HpaAtMinimum) -> Wording:
    verdict = finding.verdict
    return Wording(
        f"Its HPA {summary(verdict)}.",
        on_its_source(verdict, f"Lower minReplicas towards {max(verdict.recommendation or 1, 1)}"),
        "less spare capacity for a surge",
    )


@wording.register
def _tolerance(finding: HpaTolerance) -> Wording:
    verdict = finding.verdict
    thresholds = thresholds_text(verdict.metrics[verdict.deciding or 0])
    return Wording(f"Its HPA {summary(verdict)}." + (f" {sentence(thresholds)}" if thresholds else ""))
