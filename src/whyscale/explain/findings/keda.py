"""ScaledObjects that do not do what their authors expect."""

from collections.abc import Callable, Iterator
from typing import TypedDict

from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.hpa.verdict import HpaVerdict, MetricVerdict
from whyscale.keda import decision
from whyscale.keda.judge import KedaVerdict
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import DEFAULT_COOLDOWN, Trigger

_STUCK_SECONDS = 3600
_FREEZES = (decision.PAUSED, decision.PAUSED_SCALE_IN, decision.PAUSED_SCALE_OUT)


class KedaFinding(Finding, frozen=True, kw_only=True):
    verdict: KedaVerdict

    @property
    def severity(self) -> Severity:
        return Severity.WARNING


class KedaFault(KedaFinding, frozen=True, kw_only=True):
    @property
    def severity(self) -> Severity:
        return Severity.ERROR


class KedaNote(KedaFinding, frozen=True, kw_only=True):
    @property
    def severity(self) -> Severity:
        return Severity.INFO


class KedaNotReady(KedaFault, frozen=True, kw_only=True):
    code = "keda-not-ready"


class KedaCronWindow(KedaFault, frozen=True, kw_only=True):
    code = "keda-cron-window"
    schedule: str


class KedaTriggerFailing(KedaFinding, frozen=True, kw_only=True):
    code = "keda-trigger-failing"

    @property
    def severity(self) -> Severity:
        spec = self.verdict.scaled.spec
        return Severity.WARNING if spec.fallback or self.verdict.active or len(spec.triggers) > 1 else Severity.ERROR


class KedaPaused(KedaFinding, frozen=True, kw_only=True):
    code = "keda-paused"
    annotation: str

    @property
    def severity(self) -> Severity:
        step = self.verdict.step
        return (
            Severity.INFO if step and step.action is decision.Action.PAUSED and not step.replicas else Severity.WARNING
        )


class KedaNeverZero(KedaFinding, frozen=True, kw_only=True):
    code = "keda-never-zero"


class KedaCooldownOnlyToZero(KedaFinding, frozen=True, kw_only=True):
    code = "keda-cooldown-only-to-zero"


class KedaImmediateZero(KedaNote, frozen=True, kw_only=True):
    code = "keda-immediate-zero"


class KedaStuckLag(KedaNote, frozen=True, kw_only=True):
    code = "keda-stuck-lag"
    seconds: float


class KedaPartitionCap(KedaNote, frozen=True, kw_only=True):
    code = "keda-partition-cap"
    partitions: int
    """If the suspicion is right."""


class _About(TypedDict):
    subjects: tuple[Ref, ...]
    workload: Ref
    verdict: KedaVerdict


def _about(verdict: KedaVerdict) -> _About:
    return {"subjects": (verdict.ref, verdict.target), "workload": verdict.target, "verdict": verdict}


def scaled_objects(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.scaled_objects:
        for rule in _RULES:
            yield from rule(verdict)


def _faults(verdict: KedaVerdict) -> Iterator[Finding]:
    crons = [trigger.metadata for trigger in verdict.scaled.spec.triggers if trigger.type == "cron"]
    if empty := [cron["start"] for cron in crons if "start" in cron and cron["start"] == cron.get("end")]:
        yield KedaCronWindow(**_about(verdict), schedule=empty[0])
    elif decision.is_paused(verdict.scaled):
        return  # Its conditions are from before the pause.
    elif verdict.not_ready is not None:
        yield KedaNotReady(**_about(verdict))
    elif verdict.failing:
        yield KedaTriggerFailing(**_about(verdict))


def _pauses(verdict: KedaVerdict) -> Iterator[Finding]:
    if decision.PAUSED_REPLICAS in verdict.scaled.metadata.annotations:
        yield KedaPaused(**_about(verdict), annotation=decision.PAUSED_REPLICAS)
    elif annotation := next((name for name in _FREEZES if decision.is_set(verdict.scaled, name)), None):
        yield KedaPaused(**_about(verdict), annotation=annotation)


def _zero(verdict: KedaVerdict) -> Iterator[Finding]:
    scaled = verdict.scaled
    spec, behavior = scaled.spec, scaled.spec.advanced.hpa.behavior
    if decision.resting_count(scaled) is None:
        if spec.cooldown_period != DEFAULT_COOLDOWN and not (behavior and behavior.scale_down):
            yield KedaCooldownOnlyToZero(**_about(verdict))
    elif all(trigger.of_resource for trigger in spec.triggers):
        yield KedaNeverZero(**_about(verdict))
    elif decision.resting_count(scaled) == 0 and not decision.is_paused(scaled):
        has_been_active = scaled.status.last_active_time or verdict.active
        if not (has_been_active or spec.initial_cooldown_period):
            yield KedaImmediateZero(**_about(verdict))


_RULES: tuple[Callable[[KedaVerdict], Iterator[Finding]], ...] = (_faults, _pauses, _zero)


def kafka_suspicions(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.scaled_objects:
        hpa = analysis.hpa_of.get(verdict.target)
        if not hpa or hpa.ref != verdict.hpa or verdict.failing or not (found := _deciding_kafka(verdict, hpa)):
            continue
        trigger, metric = found
        lag, threshold = metric.load.usage if metric.load else 0, metric.spec.target
        if hpa.current == hpa.desired == hpa.hpa.spec.max_replicas > hpa.hpa.spec.min_replicas:
            since = hpa.reported.last_scaled if hpa.reported else None
            seconds = analysis.cluster.settings.now - since if since else 0
            if seconds > _STUCK_SECONDS and not _is_on(trigger, "excludePersistentLag"):
                yield KedaStuckLag(**_about(verdict), seconds=seconds)
        elif hpa.current == hpa.desired and not _is_on(trigger, "allowIdleConsumers"):
            multiple, rest = divmod(lag, threshold)
            if not rest and multiple >= (hpa.current or 0) > 1:
                yield KedaPartitionCap(**_about(verdict), partitions=multiple)


def _deciding_kafka(verdict: KedaVerdict, hpa: HpaVerdict) -> tuple[Trigger, MetricVerdict] | None:
    """KEDA names a metric after its trigger's position."""
    if hpa.deciding is not None and (metric := hpa.metrics[hpa.deciding]).proposal:
        for position, trigger in enumerate(verdict.scaled.spec.triggers):
            if trigger.type in ("kafka", "apache-kafka") and metric.spec.name.startswith(f"s{position}-"):
                return trigger, metric
    return None


def _is_on(trigger: Trigger, setting: str) -> bool:
    return str(trigger.metadata.get(setting)).lower() == "true"
