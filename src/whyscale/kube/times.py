"""Go's durations. Throughout the engine a duration is seconds and an instant is Unix seconds, both floats."""

import re
from datetime import datetime
from functools import lru_cache
from time import gmtime, strftime
from typing import Annotated, TypeAlias

import msgspec

Time: TypeAlias = Annotated[datetime, msgspec.Meta(tz=True)]

_UNIT_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_PART = re.compile(rf"([0-9]{{1,19}}(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_UNIT_SECONDS)})")
_DURATION = re.compile(rf"[+-]?(?:0|(?:{_PART.pattern})+)")


@lru_cache(maxsize=8192)
def duration_seconds(text: str) -> float:
    """Upstream: time.ParseDuration."""
    if not _DURATION.fullmatch(text):
        raise ValueError(f"{text!r} is not a duration (write it like 90s, 10m or 1h30m)")
    seconds = sum(float(number) * _UNIT_SECONDS[unit] for number, unit in _PART.findall(text))
    return -seconds if text.startswith("-") else seconds


def span_seconds(text: str) -> float:
    """A Go duration, which may start with days, as Prometheus's do."""
    days, unit, rest = text.strip().partition("d")
    if unit and days.replace(".", "", 1).isdecimal():
        return float(days) * 86_400 + duration_seconds(rest or "0")
    return duration_seconds(text.strip())


def unix(time: datetime | None) -> float | None:
    return time.timestamp() if time else None


def rfc3339(instant: float) -> str:
    return strftime("%Y-%m-%dT%H:%M:%SZ", gmtime(instant))
