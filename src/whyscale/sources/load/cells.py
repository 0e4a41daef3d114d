"""A column of times or of amounts. Where one cell can be read two ways the others decide, or nothing does."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from whyscale.kube.quantity import MEMORY, milli
from whyscale.kube.times import span_seconds
from whyscale.simulate.shapes import DAY, HOUR, MINUTE

_NO_VALUE = {"", "null", "nan", "n/a", "#n/a", "none", "undefined", "-"}
_AMOUNT = re.compile(r"\+?((?:\d[\d.,' ]*)?\d\.?|[.,]\d+)([eE][+-]?\d+)? ?([a-zA-Z/%]*)(?: ([a-zA-Z/]+))?")
_GROUPED = {",": re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}"), ".": re.compile(r"[1-9]\d{0,2}(\.\d{3})+")}
_SUFFIXES = {"K": "k", "Mil": "M", "Bil": "G", "millicores": "m", "mCPU": "m", "kB": "k", "KB": "k"}
_SUFFIXES |= {f"{prefix}B": prefix for prefix in ("Ki", "Mi", "Gi", "Ti", "M", "G", "T")}
_PLAIN_UNIT = re.compile(r"B|bytes|cores?|v?CPUs?|rps|qps|[a-z]+/s")
_TIME_UNITS = {"ms": 0.001, "min": MINUTE, "mins": MINUTE, "minute": MINUTE, "minutes": MINUTE, "h": HOUR}
_TIME_UNITS |= {"hour": HOUR, "hours": HOUR, "day": DAY, "days": DAY}

_CLOCK = r"(\d{1,4}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([AaPp][Mm])?"
_DATE = re.compile(rf"(\d{{1,4}})[./-](\d\d?)[./-](\d{{1,4}})(?:,? {_CLOCK})?")
_NAMED_DATE = re.compile(
    r"(?:[A-Za-z]+day,? |[A-Za-z]{3}, )?(?:(\d\d?)[ -])?([A-Za-z]{3})[a-z]*\.?(?: (\d\d?))?,?[ -](\d{4}|\d\d)"
    rf"(?:,?(?: @| at)? {_CLOCK})?(?: UTC| GMT)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNIX_SECONDS, _UNIX_MILLISECONDS = 1e9, 1e12
_SPREADSHEET_DAYS = (36_000, 55_000)


class BadCellError(ValueError):
    def __init__(self, row: int, problem: str) -> None:
        super().__init__(problem)
        self.row = row


class _Written(NamedTuple):
    row: int
    digits: str
    exponent: str
    unit: str


def amounts(cells: Sequence[str], name: str, unit: str, *, semicolons: bool) -> list[int | None]:
    """In thousandths. `unit` is the header's, for cells that have none."""
    written = [_split(row, cell, unit) for row, cell in enumerate(cells) if cell.lower() not in _NO_VALUE]
    point = _decimal_mark(written, semicolons=semicolons)
    found: list[int | None] = [None] * len(cells)
    for cell in written:
        suffix = "" if _PLAIN_UNIT.fullmatch(cell.unit) else _SUFFIXES.get(cell.unit, cell.unit)
        try:
            found[cell.row] = milli(f"{_plain(cell.digits, point)}{cell.exponent}{suffix}")
        except ValueError:
            raise BadCellError(cell.row, _not_an_amount(cells[cell.row])) from None
    if name == MEMORY and 0 < max((found[cell.row] or 0 for cell in written), default=0) < milli("1Mi"):
        example = cells[written[0].row]
        raise BadCellError(written[0].row, f"{example!r} would be bytes of memory; add a unit, as in 512Mi")
    return found


def is_text(cells: Sequence[str]) -> bool:
    """Whether the column holds words and no amount at all, as one of labels or notes does."""
    filled = [cell for cell in cells if cell.lower() not in _NO_VALUE]
    return bool(filled) and all(cell[0].isalpha() for cell in filled)


def _not_an_amount(cell: str) -> str:
    return f"{cell!r} is not an amount; write it like 1.5, 250m or 512Mi"


def _split(row: int, cell: str, unit: str) -> _Written:
    if (found := _AMOUNT.fullmatch(cell)) is None or (found[4] and not _PLAIN_UNIT.fullmatch(found[4])):
        raise BadCellError(
            row, f"{cell!r} is negative, which no demand can be" if cell[:1] == "-" else _not_an_amount(cell)
        )
    if "%" in (found[3], unit):
        raise BadCellError(row, f"{cell!r} is a percentage; give the workload's total, such as cores of CPU")
    return _Written(row, re.sub("[' ]", "", found[1]), found[2] or "", found[3] or unit)


def _decimal_mark(written: Sequence[_Written], *, semicolons: bool) -> str:
    """1,234 may be either. So may 1.234 in a file with semicolons, which comes from where the comma is the mark."""
    unclear = None
    for cell in written:
        if not (marks := re.findall("[.,]", cell.digits)):
            continue
        if len(marks) > 1:
            return marks[-1] if marks[0] != marks[-1] else ".,".replace(marks[0], "")
        if not _GROUPED[marks[0]].fullmatch(cell.digits) or (marks[0] == "." and not semicolons):
            return str(marks[0])
        unclear = unclear or cell
    if unclear:
        small, large = f"{float(unclear.digits.replace(',', '.')):g}", re.sub("[.,]", "", unclear.digits)
        raise BadCellError(
            unclear.row,
            f"{unclear.digits!r} could be {small} or {large}; save the file with commas between columns, "
            "a point for decimals and no thousands separator",
        )
    return "."


def _plain(digits: str, point: str) -> str:
    whole, _, fraction = digits.partition(point)
    other = ".,".replace(point, "")
    if other in whole and not _GROUPED[other].fullmatch(whole):
        raise ValueError(digits)
    return f"{whole.replace(other, '')}.{fraction}"


def looks_like_time(cell: str) -> bool:
    return any(_tried(read, cell) is not None for read in (_number, *_READINGS))


def seconds(cells: Sequence[str], heading: str, *, semicolons: bool) -> list[float]:
    """From the start: timestamps count from the earliest, and plain seconds from 0."""
    if _tried(_number, cells[0]) is not None:
        return _from_numbers(cells, heading, semicolons=semicolons)
    columns = [[_tried(read, cell) for cell in cells] for read in _READINGS if _tried(read, cells[0]) is not None]
    whole = [[time for time in column if time is not None] for column in columns if None not in column]
    if not whole:
        row = max((column.index(None) for column in columns), default=0)
        raise BadCellError(
            row, f"{cells[row]!r} is not a time like those before it; write seconds, or 2026-03-02 12:00"
        )
    if _tried(_clock, cells[0]) is not None and (back := _turning_point(whole[0])):
        raise BadCellError(back, f"{cells[back]!r} may be on another day than the row before; write the date too")
    elapsed = _tried(span_seconds, cells[0]) is not None
    first, *others = ([time - start for time in times] for times in whole for start in [0 if elapsed else min(times)])
    if other := next((times for times in others if times != first), None):
        row = next(row for row, time in enumerate(first) if time != other[row])
        raise BadCellError(row, f"in {cells[row]!r} either the day or the month may come first; write 2026-03-02")
    return first


def _turning_point(times: Sequence[float]) -> int | None:
    return next((row for row in range(1, len(times)) if times[row] < times[row - 1]), None)


def _from_numbers(cells: Sequence[str], heading: str, *, semicolons: bool) -> list[float]:
    if (row := next((row for row, cell in enumerate(cells) if _tried(_number, cell) is None), None)) is not None:
        raise BadCellError(row, f"{cells[row]!r} is not a number of seconds, as the times before it are")
    times = [(time or 0) / 1000 for time in amounts(cells, "", "", semicolons=semicolons)]
    start = min(times)
    if start >= _UNIX_SECONDS:
        return [(time - start) / (1000 if start >= _UNIX_MILLISECONDS else 1) for time in times]
    if _SPREADSHEET_DAYS[0] < start and max(times) < min(_SPREADSHEET_DAYS[1], start + 100):
        raise BadCellError(0, f"{cells[0]!r} looks like a spreadsheet's day number; format the column as date and time")
    unit = next((_TIME_UNITS[word] for word in re.findall("[a-z]+", heading.lower())[-1:] if word in _TIME_UNITS), 1)
    return [time * unit for time in times]


def _tried(read: Callable[[str], float], cell: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return read(cell)
    return None


def _number(cell: str) -> float:
    if (found := _AMOUNT.fullmatch(cell)) is None or found[3]:
        raise ValueError(cell)
    return 0


def _iso(cell: str) -> float:
    time = datetime.fromisoformat(re.sub(r" ?(UTC|GMT|z)$", "Z", cell))
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _with_month_name(cell: str) -> float:
    """As Kibana and spreadsheets write it: `Mar 2, 2026 @ 12:00:00.000`, `02-Mar-26 12:00`."""
    if (found := _NAMED_DATE.fullmatch(cell)) is None:
        raise ValueError(cell)
    day, name, later_day, year, *time = found.groups()
    if bool(day) == bool(later_day):
        raise ValueError(cell)
    month = _MONTHS.index(name.lower()) + 1
    return _midnight(int(year), month, int(day or later_day)) + _time_of_day(*time)


def _midnight(year: int, month: int, day: int) -> float:
    return datetime(year + 2000 * (year < 100), month, day, tzinfo=UTC).timestamp()


def _clock(cell: str) -> float:
    if (found := re.fullmatch(_CLOCK, cell)) is None:
        raise ValueError(cell)
    return _time_of_day(*found.groups())


def _time_of_day(hour: str | None, minute: str | None, second: str | None, half: str | None) -> float:
    hours = int(hour or 0) if not half else int(hour or 0) % 12 + 12 * (half.lower() == "pm")
    return hours * HOUR + int(minute or 0) * MINUTE + float((second or "0").replace(",", "."))


def _dated(order: str) -> Callable[[str], float]:
    def read(cell: str) -> float:
        found = _DATE.fullmatch(cell)
        if found is None or (len(found[1]) == 4) != (order == "ymd") or (order == "mdy" and "." in cell[:3]):
            raise ValueError(cell)
        year, month, day = (int(found[order.index(part) + 1]) for part in "ymd")
        return _midnight(year, month, day) + _time_of_day(*found.groups()[3:])

    return read


_READINGS = (_iso, _dated("ymd"), _dated("mdy"), _dated("dmy"), _with_month_name, _clock, span_seconds)
