"""One poll of a ScaledObject. Upstream: pkg/scaling/executor/scale_scaledobjects.go and pkg/fallback (2.20)."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from whyscale.kube.objects.scalers import Fallback, ScaledObject, Trigger
from whyscale.kube.times import unix

_KEDA = "autoscaling.keda.sh/"
PAUSED, PAUSED_REPLICAS = _KEDA + "paused", _KEDA + "paused-replicas"
PAUSED_SCALE_IN, PAUSED_SCALE_OUT = _KEDA + "paused-scale-in", _KEDA + "paused-scale-out"
FORCE_ACTIVATION = _KEDA + "force-activation"

_FALSE = ("0", "f", "F", "false", "False", "FALSE")


class Action(StrEnum):
    PAUSED = "Paused"
    ACTIVATES = "Activates"
    SCALE_OUT_PAUSED = "ScaleOutPaused"
    ACTIVE = "Active"
    """The HPA decides."""
    TRIGGER_ERROR = "TriggerError"
    """Not active, but a failing trigger keeps it from dropping to zero."""
    SCALE_IN_PAUSED = "ScaleInPaused"
    COOLING_DOWN = "CoolingDown"
    DEACTIVATES = "Deactivates"
    RAISES_TO_MINIMUM = "RaisesToMinimum"
    INACTIVE = "Inactive"
    """Already at zero or idle, or else it has a minimum and the HPA decides."""


class Step(NamedTuple):
    action: Action
    replicas: int
    until: float | None = None
    """The end of the cooldown."""


def is_set(scaled: ScaledObject, annotation: str) -> bool:
    """Upstream: getBoolAnnotation, to which anything that is not a false is true."""
    return scaled.metadata.annotations.get(annotation, "false") not in _FALSE


def is_paused(scaled: ScaledObject) -> bool:
    return PAUSED_REPLICAS in scaled.metadata.annotations or is_set(scaled, PAUSED)


def is_always_active(scaled: ScaledObject) -> bool:
    return is_set(scaled, FORCE_ACTIVATION) or all(trigger.of_resource for trigger in scaled.spec.triggers)


def activation_threshold(trigger: Trigger) -> float:
    """Each scaler has its own name for it, and all start alike."""
    try:
        return float(next((value for key, value in trigger.metadata.items() if key.startswith("activation")), 0))
    except ValueError:
        return 0


def is_active(scaled: ScaledObject, values: Iterable[tuple[Trigger, float]]) -> bool:
    """`values` has the triggers that could be read. CPU and memory do not count beside other triggers."""
    return is_always_active(scaled) or any(
        value > activation_threshold(trigger) for trigger, value in values if not trigger.of_resource
    )


def resting_count(scaled: ScaledObject) -> int | None:
    """What it drops to when inactive, from any count. None: it has a minimum, and leaves scale-in to the HPA."""
    spec = scaled.spec
    return 0 if spec.idle_replica_count is None and not spec.min_replica_count else spec.idle_replica_count


def cooldown_end(scaled: ScaledObject, last_active: float | None) -> float:
    if last_active is not None:
        return last_active + scaled.spec.cooldown_period
    return (unix(scaled.metadata.creation_timestamp) or 0) + scaled.spec.initial_cooldown_period


def poll(
    scaled: ScaledObject, current: int, now: float, *, active: bool, last_active: float | None, failing: bool = False
) -> Step:
    """Upstream: RequestScale. Whoever polls again keeps `last_active`, the time of the last poll that was active."""
    spec, resting = scaled.spec, resting_count(scaled)
    if is_paused(scaled):
        stated = scaled.metadata.annotations.get(PAUSED_REPLICAS, "")
        return Step(Action.PAUSED, int(stated) if stated.isdecimal() and len(stated) < 10 else current)
    if active:
        if current and (spec.idle_replica_count is None or current >= spec.min_replica_count):
            return Step(Action.ACTIVE, current)
        if is_set(scaled, PAUSED_SCALE_OUT):
            return Step(Action.SCALE_OUT_PAUSED, current)
        return Step(Action.ACTIVATES, max(1, spec.min_replica_count))
    if failing and (spec.fallback is None or spec.fallback.replicas):
        return Step(Action.TRIGGER_ERROR, current)
    if resting is not None and current > resting:
        if is_set(scaled, PAUSED_SCALE_IN):
            return Step(Action.SCALE_IN_PAUSED, current)
        until = cooldown_end(scaled, last_active)
        return Step(Action.DEACTIVATES, resting) if now > until else Step(Action.COOLING_DOWN, current, until)
    if resting is None and current < spec.min_replica_count:
        return Step(Action.RAISES_TO_MINIMUM, spec.min_replica_count)
    return Step(Action.INACTIVE, current)


def falls_back(fallback: Fallback | None, failures: int) -> bool:
    return fallback is not None and failures > fallback.failure_threshold


def fallback_replicas(fallback: Fallback, current: int) -> int | None:
    """KEDA serves the HPA this many times the target. None: a formula decides."""
    return {
        "currentReplicas": current,
        "currentReplicasIfHigher": max(current, fallback.replicas),
        "currentReplicasIfLower": min(current, fallback.replicas),
        "scalingModifiers": None,
    }.get(fallback.behavior, fallback.replicas)
