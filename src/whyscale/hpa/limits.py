"""How far one sync may move the count."""

import math

from whyscale.hpa.memory import Memory
from whyscale.hpa.plan import Plan


def highest_step(plan: Plan, current: int, memory: Memory | None, now: float) -> int:
    """Upstream: calculateScaleUpLimit and calculateScaleUpLimitWithScalingRules."""
    if plan.rates is None:
        return max(2 * current, 4)
    select, policies = plan.rates.up
    if select == "Disabled":
        return current
    limits = []
    for policy in policies:
        start = current - _net_change(plan, memory, now - policy.period_seconds, up=True)
        limits.append(start + policy.value if policy.type == "Pods" else math.ceil(start * (1 + policy.value / 100)))
    return max(current, min(limits) if select == "Min" else max(limits))


def lowest_step(plan: Plan, current: int, memory: Memory | None, now: float) -> int:
    """Upstream: calculateScaleDownLimitWithBehaviors."""
    if plan.rates is None:
        return 0
    select, policies = plan.rates.down
    if select == "Disabled":
        return current
    limits = []
    for policy in policies:
        start = current - _net_change(plan, memory, now - policy.period_seconds, up=False)
        limits.append(start - policy.value if policy.type == "Pods" else int(start * (1 - policy.value / 100)))
    return min(current, max(limits) if select == "Min" else min(limits))


def _net_change(plan: Plan, memory: Memory | None, since: float, *, up: bool) -> int:
    if memory is None:
        return 0
    if plan.controller.policies_count_both_directions:
        return memory.added_since(since) - memory.removed_since(since)
    return memory.added_since(since) if up else -memory.removed_since(since)
