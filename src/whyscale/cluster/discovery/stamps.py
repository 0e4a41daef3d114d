"""Times as Cluster Autoscaler prints them: RFC 3339, or Go's `2026-01-02 15:04:05.123 +0000 UTC m=+1.5`."""

import re
from datetime import datetime

_STAMP = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d{1,9})?) ?(Z|[+-]\d\d:?\d\d)", re.ASCII)


def find_time(text: str) -> datetime | None:
    """The first in the text. Go's zero time means never."""
    found = _STAMP.search(text)
    try:
        time = found and datetime.fromisoformat(f"{found[1]}T{found[2]}{found[3]}")
    except ValueError:
        return None
    return time if time and 1971 <= time.year < 9000 else None


def find_instant(text: str) -> float | None:
    time = find_time(text)
    return time.timestamp() if time else None
