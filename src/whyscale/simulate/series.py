"""A value over time."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

V = TypeVar("V")


class Series(NamedTuple, Generic[V]):
    """Each value holds until the next, and the last to the end. The first is at second 0."""

    seconds: list[float]
    values: list[V]

    def at(self, time: float) -> V:
        return self.values[bisect_right(self.seconds, time) - 1]

    def next_change(self, time: float) -> float:
        later = bisect_right(self.seconds, time)
        return self.seconds[later] if later < len(self.seconds) else math.inf

    def note(self, time: float, value: V) -> None:
        if not self.values or self.values[-1] != value:
            self.seconds.append(time)
            self.values.append(value)

    def spans(self, end: float) -> Iterator[tuple[float, V]]:
        """How long each value lasts, up to `end`."""
        for start, stop, value in zip(self.seconds, [*self.seconds[1:], end], self.values, strict=True):
            if start < end:
                yield min(stop, end) - start, value


def area(series: Series[int], end: float) -> float:
    return sum([seconds * value for seconds, value in series.spans(end)])
