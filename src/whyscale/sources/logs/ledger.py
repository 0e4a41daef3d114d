"""The last time that each thing was said. It stays small however long the log, whose order is immaterial."""

from array import array
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypedDict

from whyscale.sources.logs.messages import Message, Says, Subject

_RECURRING = frozenset(
    (Says.LOOP, Says.NOTHING_PENDING, Says.GROUP_SKIPPED, Says.SIMILAR_REFUSED, Says.NO_OPTIONS, Says.PLAN)
)
"""What a pod's verdict needs from the loop in which it was last pending, which may be any loop."""


class Cited(TypedDict):
    quote: str
    time: float
    origin: str


class Entry(NamedTuple):
    time: float
    line: int
    source: str
    message: Message

    @property
    def position(self) -> tuple[float, int]:
        return self.time, self.line

    @property
    def text(self) -> str:
        return self.message.match.string

    def field(self, name: str) -> str:
        return self.message.match.groupdict().get(name) or ""

    def cited(self) -> Cited:
        return Cited(quote=self.text, time=self.time, origin=f"{self.source}:{self.line}")


class Ledger:
    def __init__(self) -> None:
        self.last: dict[tuple[Says, Subject], tuple[float, int, str, Message]] = {}
        self.times: dict[tuple[Says, Subject], array[float]] = defaultdict(lambda: array("d"))
        self.start, self.end = float("inf"), float("-inf")

    def note(self, time: float, line: int, source: str, message: Message) -> None:
        says = message.says
        key = says, (message.match.string,) if says is Says.PLAN else message.subject
        earlier = self.last.get(key)
        if earlier is None or time >= earlier[0]:
            self.last[key] = time, line, source, message
        if says in _RECURRING:
            self.times[key].append(time)

    def absorb(self, other: "Ledger", retime: Callable[[float], float] = float) -> None:
        for key, (time, *rest) in other.last.items():
            if key not in self.last or retime(time) > self.last[key][0]:
                self.last[key] = retime(time), *rest  # type: ignore[assignment]
        for key, times in other.times.items():
            self.times[key].extend(map(retime, times))
        if other.start <= other.end:
            self.start, self.end = min(self.start, retime(other.start)), max(self.end, retime(other.end))

    def entries(self, *wanted: Says) -> list[Entry]:
        """Oldest first."""
        found = (Entry(*entry) for (says, _), entry in self.last.items() if says in wanted)
        return sorted(found, key=lambda entry: entry[:3])

    def latest(self, *wanted: Says) -> Entry | None:
        return next(reversed(self.entries(*wanted)), None)
