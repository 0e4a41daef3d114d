"""One sync of one HPA, from its metrics' proposals to a count. Upstream: horizontal.go, reconcileAutoscaler."""

from collections.abc import Sequence

import msgspec

from whyscale.hpa.calculator import Scale
from whyscale.hpa.limits import furthest_step
from whyscale.hpa.memory import Memory
from whyscale.hpa.plan import Plan
from whyscale.hpa.verdict import Failure, Proposal, Why

_GOT_SCALE, _RESCALED, _WITHIN_RANGE = "SucceededGetScale", "SucceededRescale", "DesiredWithinRange"


class Decision(msgspec.Struct, frozen=True, gc=False):
    desired: int
    why: Why
    able: str = _GOT_SCALE
    """The reasons of the conditions. One that is None keeps its value from an earlier sync."""
    active: str | None = None
    limited: str | None = None
    recommendation: int | None = None
    deciding: int | None = None

    def conditions(self, plan: Plan) -> dict[str, str]:
        reasons = {"AbleToScale": self.able, "ScalingActive": self.active, "ScalingLimited": self.limited}
        if self.able == _RESCALED and plan.controller.tracks_scaled_to_zero and plan.controller.scales_to_zero:
            reasons["ScaledToZero"] = "NotScaledToZero" if self.desired else "ScaledToZero"
        return {condition: reason for condition, reason in reasons.items() if reason}


def reconcile(
    plan: Plan, scale: Scale, outcomes: Sequence[Proposal | Failure], memory: Memory | None = None, now: float = 0
) -> Decision:
    """`outcomes` has one entry for each metric. Updates `memory`; without one, every window and period has passed."""
    decision = without_metrics(plan, scale) or _from_metrics(plan, scale.spec, outcomes, memory, now)
    if memory and decision.desired != scale.spec:
        memory.record_rescale(plan, decision.desired - scale.spec, now)
    return decision


def without_metrics(plan: Plan, scale: Scale) -> Decision | None:
    """The decisions that come before the selector, metrics, windows and policies are looked at."""
    if scale.spec == 0:
        return None if _wakes_from_zero(plan, scale) else Decision(0, Why.DISABLED, active="ScalingDisabled")
    if scale.spec > plan.max:
        return Decision(plan.max, Why.ABOVE_MAX, _RESCALED)
    if scale.spec < plan.min:
        return Decision(plan.min, Why.BELOW_MIN, _RESCALED)
    return None


def _wakes_from_zero(plan: Plan, scale: Scale) -> bool:
    if not plan.controller.tracks_scaled_to_zero:
        return plan.min == 0
    has_a_way_up = plan.min > 0 or not all(metric.per_pod for metric in plan.metrics)
    return plan.controller.scales_to_zero and scale.zeroed_by_hpa and has_a_way_up


def _from_metrics(
    plan: Plan, current: int, outcomes: Sequence[Proposal | Failure], memory: Memory | None, now: float
) -> Decision:
    best, deciding, failed = None, 0, None
    for position, outcome in enumerate(outcomes):
        if isinstance(outcome, Failure):
            failed = position if failed is None else failed
        elif best is None or outcome.replicas > best.replicas:
            best, deciding = outcome, position
    if best is None or (failed is not None and best.replicas < current):
        why = Why.FAILED_METRIC_BLOCKS_SCALE_DOWN if best else Why.METRICS_FAILED
        reason = plan.metrics[failed or 0].failure_reason
        return Decision(current, why, _GOT_SCALE, reason, None, best.replicas if best else None, failed)

    recommendation = best.replicas
    stabilized = memory.stabilize(plan, current, recommendation, now) if memory else recommendation
    desired, limited, limit = _limit(plan, current, stabilized, memory, now)
    if desired != current:
        able = _RESCALED
    elif stabilized == recommendation:
        able = "ReadyForNewScale"
    else:
        able = "ScaleUpStabilized" if plan.rates and recommendation >= current else "ScaleDownStabilized"
    why = limit or (best.why if stabilized == recommendation else Why.STABILIZING)
    return Decision(desired, why, able, "ValidMetricFound", limited, recommendation, deciding)


def _limit(plan: Plan, current: int, wanted: int, memory: Memory | None, now: float) -> tuple[int, str, Why | None]:
    """Upstream: convertDesiredReplicasWithRules and WithBehaviorRate. A step that equals the bound names the bound."""
    if wanted > current:
        step = furthest_step(plan, current, memory, now, up=True)
        if wanted > step and step < plan.max:
            disabled = plan.rates and plan.rates.up.select == "Disabled"
            return max(step, plan.min), "ScaleUpLimit", Why.POLICY_DISABLED if disabled else Why.RATE_LIMIT
        if wanted > plan.max:
            return plan.max, "TooManyReplicas", Why.MAX_REPLICAS
    elif wanted < current:
        step = furthest_step(plan, current, memory, now, up=False)
        if wanted < step and step > plan.min:
            disabled = plan.rates and plan.rates.down.select == "Disabled"
            return step, "ScaleDownLimit", Why.POLICY_DISABLED if disabled else Why.RATE_LIMIT
    if wanted < plan.min:
        return plan.min, "TooFewReplicas", Why.MIN_REPLICAS
    return wanted, _WITHIN_RANGE, None
