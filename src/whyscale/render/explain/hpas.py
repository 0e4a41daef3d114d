"""Each HPA's verdict, as it goes into the document."""

from collections.abc import Iterator

from whyscale.cluster.versions import Kubernetes
from whyscale.hpa.verdict import HpaVerdict, MetricVerdict, Why
from whyscale.keda.hpas import owner_of
from whyscale.kube.version import Version
from whyscale.render.explain.document import HpaReport, MetricReport, Ratios
from whyscale.render.explain.own_word import hpa_own_word
from whyscale.render.hpa import arithmetic, summary, thresholds_text, value_text
from whyscale.render.words import called, count, duration, listed, sentence


def hpa_report(verdict: HpaVerdict, kubernetes: Version) -> HpaReport:
    spec = verdict.hpa.spec
    return HpaReport(
        namespace=verdict.ref.namespace,
        name=verdict.ref.name,
        target=str(verdict.target),
        min_replicas=spec.min_replicas,
        max_replicas=spec.max_replicas,
        current_replicas=verdict.current,
        desired_replicas=verdict.desired,
        conditions=verdict.conditions,
        metrics=[_metric_report(verdict, metric) for metric in verdict.metrics],
        why=verdict.why.value,
        message=f"It {summary(verdict)}.",
        notes=list(_notes(verdict, kubernetes)),
        own_word=hpa_own_word(verdict),
    )


def _metric_report(verdict: HpaVerdict, metric: MetricVerdict) -> MetricReport:
    spec, proposal = metric.spec, metric.proposal
    in_percent = spec.target_type == "Utilization"
    return MetricReport(
        name=spec.name,
        type=spec.type,
        container=spec.container or None,
        target_type=spec.target_type,
        target=value_text(spec, spec.target),
        current=value_text(spec, proposal.current) if proposal else None,
        utilization=metric.utilization,
        proposal=proposal.replicas if proposal else None,
        scales_up_at=metric.scales_up_at if in_percent else None,
        scales_down_at=metric.scales_down_at if in_percent else None,
        band=metric.band if in_percent else None,
        ratios=_ratios(metric),
        acting_target=None if metric.acting_target is None else value_text(spec, metric.acting_target),
        basis=metric.basis,
        arithmetic=arithmetic(verdict, metric),
        outlook=list(_outlook(metric)),
    )


def _ratios(metric: MetricVerdict) -> Ratios | None:
    target, band, up, down = metric.spec.target, metric.band, metric.scales_up_at, metric.scales_down_at
    if metric.proposal is None or target <= 0:
        return None
    return Ratios(
        current=metric.proposal.current / target,
        band=(band[0] / target, band[1] / target) if band else None,
        scales_up_at=None if up is None else up / target,
        scales_down_at=None if down is None else down / target,
    )


def _outlook(metric: MetricVerdict) -> Iterator[str]:
    spec = metric.spec
    if metric.band:
        yield f"Within tolerance: {value_text(spec, metric.band[0])} to {value_text(spec, metric.band[1])}."
    if thresholds := thresholds_text(metric):
        yield sentence(thresholds)
    if metric.acting_target is not None:
        extreme, way = ("highest", "up") if metric.acting_target < spec.target else ("lowest", "down")
        yield f"The {extreme} target that would scale {way} now is {value_text(spec, metric.acting_target)}."


def _notes(verdict: HpaVerdict, kubernetes: Version) -> Iterator[str]:
    desired, current = verdict.desired, verdict.current
    if owner := owner_of(verdict.hpa):
        yield f"KEDA rewrites it from {called(owner)}, so make any change there."
    if any(metric.basis == "status" for metric in verdict.metrics):
        yield "The input has no samples for it, so this is worked out from the HPA's own status."
    if desired is not None and current is not None and desired != current:
        window = verdict.windows.down if desired < current else verdict.windows.up
        if window and verdict.why not in (Why.ABOVE_MAX, Why.BELOW_MIN):
            waiting = " Its status shows it waiting." if verdict.reported and verdict.reported.waiting else ""
            yield f"It acts once the metrics have said so for {duration(window)} (its stabilization window).{waiting}"
        if verdict.settles_at not in (None, desired):
            yield f"If the load stays as it is, it settles at {count(verdict.settles_at or 0, 'replica')}."
    if foreign := sorted({pod.workload for pod in verdict.foreign_pods}):
        yield f"Its selector also matches pods of {listed(list(map(called, foreign)))}, and they count."
    if verdict.tolerance_ignored:
        yield "It sets a tolerance, which this cluster ignores: the HPAConfigurableTolerance gate is off."
    if verdict.why is Why.WITHIN_TOLERANCE and not owner:
        yield from _tolerance_notes(kubernetes)


def _tolerance_notes(kubernetes: Version) -> Iterator[str]:
    yield (
        'Nothing is wrong. No condition reports a tolerance hold: "the desired count is within the acceptable range" '
        "only says that minReplicas, maxReplicas and the rate limits cut nothing."
    )
    field = "behavior.scaleUp.tolerance or behavior.scaleDown.tolerance"
    if kubernetes in Kubernetes.HPA_TOLERANCE_FIELD_BY_DEFAULT:
        yield f"For a narrower band on this HPA alone, set {field}. A narrow band flaps."
    elif kubernetes in Kubernetes.HPA_TOLERANCE_FIELD:
        yield f"With the HPAConfigurableTolerance gate (on by default from 1.35), {field} narrows the band."
