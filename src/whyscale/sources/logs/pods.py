"""From the last loop in which a log shows a pod pending to its verdict."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.discovery.events import increases
from whyscale.cluster.testimony import PodVerdict
from whyscale.sources.logs.ledger import Entry, Ledger
from whyscale.sources.logs.messages import Says

_LONGEST_LOOP = 120
_EVENT_INTERVAL = 300
_REASONS = (
    re.compile(r"predicateReasons=\[(.*?)\](?:; |\))"),
    re.compile(r"; reasons: (.*?)(?:; debugInfo=|$)"),
    re.compile(r"predicate mismatch, reason: (.*?),? ?$"),
)
_SKIPS = {
    "max size reached": "max node group size reached",
    "backoff": "in backoff after failed scale-up",
    "unhealthy": "not ready for scale-up",
    "": "not ready for scale-up",
}
"""From the log's words to those of upstream's Events."""


class _Outcome(NamedTuple):
    time: float
    entry: Entry
    """The last line with these words, which may be from a later loop."""


def pod_verdicts(ledger: Ledger, events: dict[str, PodVerdict], verbosity: int) -> list[PodVerdict]:
    """`events` is what the Events in the log say."""
    loops = _Loops(ledger, logs_refusals=verbosity >= 2)
    verdicts = dict(events)
    for key, entries in _mentions(ledger).items():
        said, event = loops.verdict(key, entries), events.get(key)
        if event and (event.time or 0) >= (said.time or 0):
            verdicts[key] = replace(event, groups=said.groups) if event.state == "refused" else event
        elif not (event and said.state == "unschedulable" and (said.time or 0) - (event.time or 0) < _EVENT_INTERVAL):
            verdicts[key] = said
    return list(verdicts.values())


def _mentions(ledger: Ledger) -> dict[str, list[Entry]]:
    """Before 1.28 a refusal gives no namespace, so it goes to the only pending pod of that name."""
    keys: dict[str, set[str]] = defaultdict(set)
    for entry in ledger.entries(Says.UNSCHEDULABLE):
        keys[entry.field("pod").rpartition("/")[2]].add(entry.field("pod"))
    mentions: dict[str, list[Entry]] = defaultdict(list)
    for entry in ledger.entries(Says.UNSCHEDULABLE, Says.REFUSED):
        named = keys.get(entry.field("pod"), ())
        mentions[next(iter(named)) if len(named) == 1 else entry.field("pod")].append(entry)
    return mentions


class _Loops:
    def __init__(self, ledger: Ledger, *, logs_refusals: bool) -> None:
        self._logs_refusals = logs_refusals
        self._times = {key: sorted(times) for key, times in ledger.times.items()}
        self._starts = sorted(
            time for says in (Says.LOOP, Says.NOTHING_PENDING) for time in self._times.get((says, ()), ())
        )
        self._outcomes = sorted(
            (
                _Outcome(time, Entry(*ledger.last[key]))
                for key, times in self._times.items()
                if key[0] in (Says.PLAN, Says.NO_OPTIONS)
                for time in times
            ),
            key=lambda outcome: (outcome.time, outcome.entry.text),
        )
        self._skips = [(key[1], times) for key, times in self._times.items() if key[0] is Says.GROUP_SKIPPED]
        self._skipped = cache(self._skipped_between)

    def verdict(self, key: str, entries: list[Entry]) -> PodVerdict:
        refusals = [entry for entry in entries if entry.message.says is Says.REFUSED]
        # A log may be cut in the middle of a loop. The one before then holds the last verdict.
        last, index = entries[-1], self._outcome_after(entries[-1].time)
        if index is None and refusals and (index := self._outcome_after(refusals[-1].time)) is not None:
            last = refusals[-1]
        start, end = self._span(index, last.time)
        own = {entry.field("group"): _reason(entry.field("error")) for entry in refusals if entry.time >= start}
        groups = dict(sorted((self._skipped(start, end) | own).items()))
        verdict = PodVerdict(key=key, state="unschedulable", groups=groups, **last.cited())
        if index is None:
            return verdict
        time, outcome = self._outcomes[index]
        if outcome.message.says is Says.NO_OPTIONS:
            return replace(verdict, state="refused", time=time)
        plan = increases(outcome.text)
        if not any(self._fits(increase.group, groups, start, end) for increase in plan):
            return verdict
        return replace(verdict, state="triggered", scale_up=plan, quote=outcome.text, time=time)

    def _outcome_after(self, time: float) -> int | None:
        index = bisect_left(self._outcomes, time, key=lambda outcome: outcome.time)
        if index == len(self._outcomes) or (end := self._outcomes[index].time) > time + _LONGEST_LOOP:
            return None
        return index if bisect_right(self._starts, time) == bisect_right(self._starts, end) else None

    def _span(self, index: int | None, time: float) -> tuple[float, float]:
        """Of the loop that ends in this outcome, or that was under way at this time."""
        end = time if index is None else self._outcomes[index].time
        earlier = bisect_left(self._outcomes, end, key=lambda outcome: outcome.time)
        began = bisect_right(self._starts, end)
        bounds = [end - _LONGEST_LOOP, *self._starts[max(began - 1, 0) : began]]
        return max(bounds + [outcome.time for outcome in self._outcomes[max(earlier - 1, 0) : earlier]]), end

    def _skipped_between(self, start: float, end: float) -> dict[str, str]:
        found = sorted((group or "", why or "") for (group, why), times in self._skips if _within(times, start, end))
        return {group: _SKIPS.get(why, why) for group, why in found}

    def _fits(self, group: str, refusing: dict[str, str], start: float, end: float) -> bool:
        """Only one pod of each kind has its refusal logged. If others shared it, this pod may be among them."""
        shared = _within(self._times.get((Says.SIMILAR_REFUSED, (group,)), []), start, end)
        return self._logs_refusals and group not in refusing and not shared


def _within(times: list[float], start: float, end: float) -> bool:
    return bisect_left(times, start) < bisect_right(times, end)


def _reason(error: str) -> str:
    return next((found[1] for pattern in _REASONS if (found := pattern.search(error))), error)
