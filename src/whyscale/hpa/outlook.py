"""What would make an HPA act, and where it would end. Every answer comes from asking the real arithmetic."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from whyscale.hpa.calculator import Scale, propose, tolerates
from whyscale.hpa.plan import Plan
from whyscale.hpa.reconcile import reconcile
from whyscale.hpa.verdict import Failure, Load, MetricSpec, Proposal, Tolerance, Why

UP, DOWN = 1, -1

_FURTHEST = 2**63
_MOST_SYNCS = 10_000


def load_at(metric: MetricSpec, load: Load, scale: Scale, value: int) -> Load:
    """The same pods, using just enough for the metric to read `value`, or the next value that it can read."""
    if metric.target_type == "Utilization":
        usage = -(-value * load.request // 100)
    elif metric.target_type == "AverageValue":
        usage = value * (load.ready if metric.per_pod else scale.status or 1)
    else:
        usage = value
    return Load(usage, load.ready, load.request, load.unready, load.missing)


@lru_cache(maxsize=1024)
def band(target: int, tolerance: Tolerance, as_interval: bool) -> tuple[int, int]:
    def edge(way: int) -> int:
        outside = _nearest(target, way, lambda value: not tolerates(tolerance, as_interval, value / target))
        if outside is None:
            return _FURTHEST if way == UP else 0
        return outside - way

    return edge(DOWN), edge(UP)


def can_move(plan: Plan, scale: Scale, outcomes: Sequence[Proposal | Failure], position: int, way: int) -> bool:
    """Whether the bounds, the policies and the other metrics would let this metric have its way."""
    if scale.spec + way < 0:
        return False
    asking = [*outcomes]
    asking[position] = Proposal(scale.spec + way, Why.SCALES_UP if way == UP else Why.SCALES_DOWN, 0, 0, 0)
    return (reconcile(plan, scale, asking).desired - scale.spec) * way > 0


def acting_value(plan: Plan, metric: MetricSpec, load: Load, scale: Scale, edge: int, way: int) -> int | None:
    """The first value past the band's `edge` at which the metric proposes a move that way."""
    start = edge + way if scale.spec else 1
    value = _nearest(start, way, lambda at: _moves(plan, metric, load_at(metric, load, scale, at), scale, way))
    if value is None:
        return None
    outcome = propose(plan, metric, load_at(metric, load, scale, value), scale)
    return outcome.current if isinstance(outcome, Proposal) else None


def acting_target(plan: Plan, metric: MetricSpec, load: Load, scale: Scale, way: int) -> int | None:
    """A lower target scales up, and a higher one down."""
    return _nearest(
        metric.target, -way, lambda target: _moves(plan, replace(metric, target=target), load, scale, way), 1
    )


def settling_count(plan: Plan, loads: Sequence[Load | Failure], scale: Scale, desired: int) -> int | None:
    """Repeats the reconcile with every replica ready and sharing today's totals.

    None if the count cycles, or if it moves under a Value target: how that value answers to replicas is not known.
    """
    if desired == scale.spec:
        return desired
    if any(metric.target_type == "Value" for metric in plan.metrics):
        return None
    seen: set[int] = set()
    while desired not in seen and len(seen) < _MOST_SYNCS:
        seen.add(desired)
        scale = Scale(desired, desired, zeroed_by_hpa=True)
        outcomes = [
            load if isinstance(load, Failure) else propose(plan, metric, _shared(load, desired), scale)
            for metric, load in zip(plan.metrics, loads, strict=True)
        ]
        desired = reconcile(plan, scale, outcomes).desired
        if desired == scale.spec:
            return desired
    return None


def _shared(load: Load, replicas: int) -> Load:
    return Load(load.usage, replicas, load.request * replicas // (load.ready or 1))


def _moves(plan: Plan, metric: MetricSpec, load: Load, scale: Scale, way: int) -> bool:
    outcome = propose(plan, metric, load, scale)
    return isinstance(outcome, Proposal) and (outcome.replicas - scale.spec) * way > 0


def _nearest(start: int, way: int, holds: Callable[[int], bool], lowest: int = 0) -> int | None:
    """The first whole number from `start`, going that way, that `holds`; all beyond it are taken to hold too."""
    room = _FURTHEST - start if way == UP else start - lowest
    if room < 0:
        return None
    fails, passes = -1, 0
    while not holds(start + way * passes):
        if passes == room:
            return None
        fails, passes = passes, min(room, 4 * passes + 3 + start // 64)
    while passes - fails > 1:
        middle = (fails + passes) // 2
        if holds(start + way * middle):
            passes = middle
        else:
            fails = middle
    return start + way * passes
