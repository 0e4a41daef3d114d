"""How far one sync may move the count."""

import math

from whyscale.hpa.memory import Memory
from whyscale.hpa.plan import Plan
from whyscale.kube.objects.autoscaling import ScalingPolicy


def furthest_step(plan: Plan, current: int, memory: Memory | None, now: float, *, up: bool) -> int:
    """Upstream: calculateScaleUpLimit, calculateScaleUpLimitWithScalingRules, calculateScaleDownLimitWithBehaviors."""
    if plan.rates is None:
        return max(2 * current, 4) if up else 0
    select, policies = plan.rates.up if up else plan.rates.down
    if select == "Disabled":
        return current
    limits = [
        _allowed(policy, current - _net_change(plan, memory, now - policy.period_seconds, up=up), up=up)
        for policy in policies
    ]
    boldest, meekest = (max, min) if up else (min, max)
    return boldest(current, meekest(limits) if select == "Min" else boldest(limits))


def _allowed(policy: ScalingPolicy, start: int, *, up: bool) -> int:
    """`start` is the count when the policy's period began."""
    if policy.type == "Pods":
        return start + policy.value if up else start - policy.value
    return math.ceil(start * (1 + policy.value / 100)) if up else int(start * (1 - policy.value / 100))


def _net_change(plan: Plan, memory: Memory | None, since: float, *, up: bool) -> int:
    if memory is None:
        return 0
    if plan.controller.policies_count_both_directions:
        return memory.added_since(since) - memory.removed_since(since)
    return memory.added_since(since) if up else -memory.removed_since(since)
