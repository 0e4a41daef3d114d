"""HPAs whose metric does not measure the load."""

from whyscale.explain.findings.hpa_tuning import (
    HpaRequestTooSmall,
    HpaTargetUnreachable,
    MemoryBaselinePinsHpa,
    RolloutSurgeFeedback,
    StartupCpuSpike,
)
from whyscale.kube.quantity import CPU
from whyscale.render.findings.hpa_holds import on_its_source
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.hpa import metric_label, reading, value_text
from whyscale.render.words import amount, count


@wording.register
def _unreachable(finding: HpaTargetUnreachable) -> Wording:
    spec, band = finding.metric.spec, finding.metric.band
    assert band is not None
    return Wording(
        f"Its HPA can never scale up on {metric_label(spec)}: the limits cap it at "
        f"{value_text(spec, finding.ceiling)}, and a target of {value_text(spec, spec.target)} acts only above "
        f"{value_text(spec, band[1])}.",
        on_its_source(finding.verdict, "Lower the target") + ", or raise the containers' limits",
        "it may scale up at once",
    )


@wording.register
def _memory_baseline(finding: MemoryBaselinePinsHpa) -> Wording:
    verdict = finding.verdict
    effect = "keeps its HPA at" if verdict.desired == verdict.current else "takes its HPA to"
    return Wording(
        f"Memory {effect} {count(verdict.desired or 0, 'replica')} while CPU is idle: "
        f"{reading(verdict.metrics[verdict.deciding or 0])}. More replicas do not lower what each holds at rest.",
        on_its_source(verdict, "Drop the memory metric") + ", or raise the pods' memory request",
        "real growth in memory then adds no pods, and larger requests cost nodes",
    )


@wording.register
def _too_small(finding: HpaRequestTooSmall) -> Wording:
    return Wording(
        f"Its HPA is at its maximum of {finding.verdict.current} for only {amount(CPU, finding.total)} of CPU in all, "
        f"because the target is a share of a {amount(CPU, finding.request)} request.",
        on_its_source(finding.verdict, "Target an average value") + ", or raise the pods' CPU request",
        "each pod then reserves more",
    )


@wording.register
def _spike(finding: StartupCpuSpike) -> Wording:
    return Wording(
        f"Its new pods use {amount(CPU, finding.young)} of CPU each and the settled ones "
        f"{amount(CPU, finding.settled)}. They count as ready, so starting pods make its HPA start more.",
        on_its_source(finding.verdict, "Set behavior.scaleUp.stabilizationWindowSeconds") + ", or delay readiness",
        "real surges are answered later",
    )


@wording.register
def _surge(finding: RolloutSurgeFeedback) -> Wording:
    verdict = finding.verdict
    return Wording(
        f"Its HPA goes from {verdict.current} to {verdict.desired} replicas with its metric on target: it keeps the "
        "pods that exist, and during this rollout those include the surge.",
        "Lower the rollout's maxSurge",
        "rollouts get slower",
    )
