"""klog's stamps have a month and a day, but no year and no time zone.

While a file is read they count as seconds into a leap year. The year and zone come from what else the file shows.
"""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

_DAY = 86_400
_YEAR = 366 * _DAY
_LEAP_YEAR = datetime(2000, 1, 1)


class Stamps:
    """Of one file. A file that runs over New Year goes on counting."""

    def __init__(self) -> None:
        self._minutes: dict[str, float | None] = {}
        self._previous: float | None = None

    def minute(self, stamp: str) -> float | None:
        """`stamp` is `MMDD hh:mm`. None if there is no such time."""
        if stamp not in self._minutes:
            self._minutes[stamp] = None
            with suppress(ValueError):
                time = datetime(2000, int(stamp[:2]), int(stamp[2:4]), int(stamp[5:7]), int(stamp[8:]))
                seconds = (time - _LEAP_YEAR).total_seconds()
                if self._previous is not None:
                    seconds += _YEAR * max(-1, min(1, round((self._previous - seconds) / _YEAR)))
                self._minutes[stamp] = self._previous = seconds
        return self._minutes[stamp]


class Calendar(NamedTuple):
    year: int
    offset: float = 0
    """Of the log's clock from UTC."""

    @classmethod
    def around(cls, seconds: float, instant: float, offset: float = 0) -> Self:
        """The one that puts a stamp nearest to an instant."""
        year = datetime.fromtimestamp(instant, UTC).year - int(seconds // _YEAR)
        return min((cls(year + step, offset) for step in (0, -1, 1)), key=lambda it: abs(it.instant(seconds) - instant))

    @classmethod
    def exactly(cls, seconds: float, instant: float) -> Self:
        """For a stamp whose instant is known to within a few minutes, which also reveals the zone."""
        calendar = cls.around(seconds, instant)
        offset = 900 * round((calendar.instant(seconds) - instant) / 900)
        return calendar._replace(offset=offset if abs(offset) <= 14 * 3600 else 0)

    def instant(self, seconds: float) -> float:
        years, rest = divmod(seconds, _YEAR)
        time = _LEAP_YEAR + timedelta(seconds=rest)
        month = datetime(self.year + int(years), time.month, 1, tzinfo=UTC)
        return (month + (time - datetime(2000, time.month, 1))).timestamp() - self.offset
