"""A NodePool's disruption budgets. Upstream: NodePool.GetAllowedDisruptionsByReason and Budget.IsActive."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from whyscale.kube.objects.karpenter import NodeBudget
from whyscale.kube.times import duration_seconds

if TYPE_CHECKING:
    from croniter import croniter

_DESCRIPTORS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_NAMES = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat"
_ENTRY = re.compile(rf"(?:[*?]|(\d+|{_NAMES})(?:-(\d+|{_NAMES}))?)(?:/\d+)?", re.ASCII)
_WINDOWS_FOLLOWED = 400


class Cap(NamedTuple):
    nodes: float
    """Infinite when no budget applies."""
    budget: NodeBudget | None = None
    """The one that sets it."""
    invalid: bool = False
    """Its schedule does not parse, which stops every kind of disruption."""


def cap(budgets: Sequence[NodeBudget], reason: str, pool_size: int, now: float) -> Cap:
    lowest = Cap(math.inf)
    for budget in budgets:
        try:
            active = _window_end(budget, now) > now
        except ValueError:
            return Cap(0, budget, invalid=True)
        if active and (budget.reasons is None or reason in budget.reasons):
            text = str(budget.nodes)
            nodes = -(-int(text[:-1]) * pool_size // 100) if text.endswith("%") else int(text)
            lowest = Cap(nodes, budget) if nodes < lowest.nodes else lowest
    return lowest


def opens_at(budgets: Sequence[NodeBudget], reason: str, pool_size: int, now: float) -> float | None:
    """The first time from now at which the cap is above zero. None if the windows never leave a gap."""
    for _ in range(_WINDOWS_FOLLOWED):
        found = cap(budgets, reason, pool_size, now)
        if found.nodes or found.budget is None:
            return now
        if found.invalid or (now := _window_end(found.budget, now)) == math.inf:
            return None
    return None


def next_change(budgets: Sequence[NodeBudget], now: float) -> float:
    """When a scheduled window next opens or closes."""
    edges = [math.inf]
    for budget in budgets:
        with suppress(ValueError):
            if (end := _window_end(budget, now)) < math.inf:
                edges.append(end if end > now else _firings(budget, int(now)).get_next(float))
    return min(edges)


@lru_cache(maxsize=4096)
def _window_end(budget: NodeBudget, now: float) -> float:
    """The end of the last window to have begun. Raises ValueError."""
    if budget.schedule is None and budget.duration is None:
        return math.inf
    from croniter import CroniterBadDateError

    try:
        began = _firings(budget, int(now) + 1).get_prev(float)
    except CroniterBadDateError:
        return math.inf  # For a date that never comes, upstream's cron gives the zero time, which reads as begun.
    return float(began) + duration_seconds(budget.duration or "0")


def _firings(budget: NodeBudget, around: int) -> "croniter":
    from croniter import croniter

    schedule = (budget.schedule or "").strip().lower()
    if schedule not in _DESCRIPTORS and not _is_standard(schedule.split()):
        raise ValueError(schedule)
    return croniter(schedule.replace("?", "*"), datetime.fromtimestamp(around, UTC))


def _is_standard(fields: list[str]) -> bool:
    """croniter takes forms that upstream's parser does not: seconds, `L`, `#`, weekday 7 and ranges that wrap."""
    entries = [(place, _ENTRY.fullmatch(entry)) for place, field in enumerate(fields) for entry in field.split(",")]
    for place, entry in entries:
        numbers = [int(bound) for bound in entry.groups("") if bound.isdecimal()] if entry else []
        if not entry or numbers != sorted(numbers) or (place == 4 and 7 in numbers):
            return False
    return len(fields) == 5
