"""What the controller remembers of one HPA between syncs. It is in no object, so a dump never shows it.

A record that is exactly one window old has expired: real syncs are always a little more than a period apart.
"""

import math
from collections import deque

from whyscale.hpa.plan import Plan, Rules


class Memory:
    """Times must not go backwards. Stabilizing takes constant time, however long the windows are."""

    def __init__(self, replicas: int, now: float) -> None:
        """A new HPA counts the replicas that it finds as its first recommendation."""
        # Only records that can yet be a window's extreme are kept: highs fall from left to right, and lows rise.
        self._highs = deque([(now, replicas)])
        self._lows = deque([(now, replicas)])
        self._added: list[tuple[float, int]] = []
        self._removed: list[tuple[float, int]] = []

    def stabilize(self, plan: Plan, current: int, recommendation: int, now: float) -> int:
        """Records the recommendation. Upstream: stabilizeRecommendation and its twin WithBehaviors."""
        highs, lows = self._highs, self._lows
        while highs and highs[0][0] <= now - plan.windows.down:
            highs.popleft()
        while highs and highs[-1][1] <= recommendation:
            highs.pop()
        highs.append((now, recommendation))
        if plan.rates is None:
            return highs[0][1]
        while lows and lows[0][0] <= now - plan.windows.up:
            lows.popleft()
        while lows and lows[-1][1] >= recommendation:
            lows.pop()
        lows.append((now, recommendation))
        return min(max(current, lows[0][1]), highs[0][1])

    def next_expiry(self, plan: Plan) -> float:
        """When a window next lets go of a record that differs from the latest recommendation."""
        high = self._highs[0][0] + plan.windows.down if len(self._highs) > 1 else math.inf
        low = self._lows[0][0] + plan.windows.up if len(self._lows) > 1 else math.inf
        return min(high, low)

    def added_since(self, time: float) -> int:
        return sum([change for at, change in self._added if at > time])

    def removed_since(self, time: float) -> int:
        return sum([change for at, change in self._removed if at > time])

    def record_rescale(self, plan: Plan, change: int, now: float) -> None:
        """Upstream: storeScaleEvent."""
        if plan.rates and change > 0:
            _store(self._added, plan.rates.up, change, now)
        elif plan.rates:
            _store(self._removed, plan.rates.down, -change, now)


def _store(events: list[tuple[float, int]], rules: Rules, change: int, now: float) -> None:
    """Overwrites an event that its own direction has finished with, even if the other direction has not."""
    cutoff = now - max(policy.period_seconds for policy in rules.policies)
    outdated = [position for position, (at, _) in enumerate(events) if at <= cutoff]
    if outdated:
        events[outdated[-1]] = now, change
    else:
        events.append((now, change))
