"""What KEDA's operator does about a changed ScaledObject."""

import math
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from whyscale.errors import InputError
from whyscale.keda.decision import is_always_active, poll
from whyscale.keda.hpas import hpa_for
from whyscale.keda.judge import KedaVerdict
from whyscale.kube.objects.autoscaling import Hpa, Metric
from whyscale.kube.objects.scalers import TARGET_SETTINGS, ScaledObject, Trigger


def rewritten(hpa: Hpa | None, old: ScaledObject | None, new: ScaledObject) -> Hpa:
    """Only a scaler can name its metric, so the HPA's external metrics are carried over. Raises InputError."""
    try:
        made = hpa_for(new)
    except ValueError as error:
        raise InputError(f"Cannot apply the change to {new.ref}: {error}.") from error
    made = replace(made, spec=replace(made.spec, metrics=tuple(map(_unmeasured, made.spec.metrics))))
    if hpa is None or old is None:
        return made
    same = old.spec.triggers == new.spec.triggers
    return replace(
        hpa, spec=replace(made.spec, metrics=hpa.spec.metrics if same else (*_metrics(hpa, old, new, made),))
    )


def _unmeasured(metric: Metric) -> Metric:
    """A new trigger has no value yet, and must not borrow that of another object's trigger of the same type."""
    if not (source := metric.external) or not source.metric:
        return metric
    return replace(metric, external=replace(source, metric=replace(source.metric, name=f"{source.metric.name}-new")))


def _metrics(hpa: Hpa, old: ScaledObject, new: ScaledObject, made: Hpa) -> Iterator[Metric]:
    external = {
        found.external.metric.name: found for found in hpa.spec.metrics if found.external and found.external.metric
    }
    composite = external.get("composite-metric")
    yield from filter(None, [composite])
    unclaimed = dict(enumerate(old.spec.triggers))
    for trigger, fresh in zip(new.spec.triggers, made.spec.metrics, strict=True):
        at = next((at for at, found in unclaimed.items() if found.type == trigger.type), None)
        was = None if at is None else unclaimed.pop(at)
        known = next((found for name, found in external.items() if name.startswith(f"s{at}-")), None)
        if trigger.of_resource or not composite:
            yield _retargeted(known, was, trigger) if known and was else fresh


def _retargeted(metric: Metric, old: Trigger, new: Trigger) -> Metric:
    key = next((key for key in TARGET_SETTINGS if old.metadata.get(key) != new.metadata.get(key)), "")
    if metric.external and metric.external.target and key in new.metadata:
        with suppress(ValueError):
            field = "average_value" if metric.external.target.value is None else "value"
            target = replace(metric.external.target, **{field: f"{round(float(new.metadata[key]) * 1000)}m"})
            return replace(metric, external=replace(metric.external, target=target))
    return metric


def replicas_set(verdict: KedaVerdict | None, new: ScaledObject, current: int) -> int | None:
    """The count that KEDA itself comes to set, once any cooldown is over. None if it would have done so anyway."""
    anyway = count_kept(verdict, verdict.scaled, current) if verdict else current
    return None if (wanted := count_kept(verdict, new, current)) == anyway else wanted


def count_kept(verdict: KedaVerdict | None, scaled: ScaledObject, current: int) -> int:
    """Where the triggers' state is not known, they are taken to agree with the count."""
    active = current > 0 if verdict is None or verdict.active is None else verdict.active
    failing = bool(verdict and verdict.failing)
    awake = active or is_always_active(scaled)
    return poll(scaled, current, math.inf, active=awake, last_active=0, failing=failing).replicas
