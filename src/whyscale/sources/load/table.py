"""A CSV file whose first column is a time and whose others are metrics."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from whyscale.errors import InputError
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.simulate.demand import Totals
from whyscale.simulate.series import Series
from whyscale.sources.files.opening import open_text, shown
from whyscale.sources.load.cells import BadCellError, amounts, is_text, looks_like_time, seconds

MAX_CHARACTERS = 32 * 2**20
_HEAD = 50
_TIME_HEADINGS = ("time", "timestamp", "date", "datetime", "seconds")
_HEADING = re.compile(r"(.*?)(?: ?[(\[]([^()\[\]]*)[)\]])?")
_EXAMPLE = "write a header such as seconds,cpu and then rows such as 0,1.5"


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_load(path: str) -> dict[str, Totals]:
    """By the columns' names, less any unit in brackets. Raises InputError."""
    name = shown(path)
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name}: a load may take at most {MAX_CHARACTERS >> 20} MiB; export it at a coarser step.")
    if text.startswith("PK\x03\x04"):
        raise InputError(f"{name}: it is a workbook or an archive; save the sheet as CSV.")
    header, rows, delimiter = _table(name, text.split("\n"))
    try:
        return _columns(name, header, rows, semicolons=delimiter == ";")
    except BadCellError as error:
        raise InputError(f"{name}:{rows[error.row].line}: {error}.") from error


def _rows(name: str, lines: Sequence[str], delimiter: str) -> list[_Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{name}:{reader.line_num}: it is not CSV ({error}); {_EXAMPLE}.") from error
    return [row for row in rows if any(row.cells) and not row.cells[0].startswith("#")]


def _table(name: str, lines: Sequence[str]) -> tuple[_Row, list[_Row], str]:
    """The header is the row above the first time. Titles, and Excel's `sep=` line, come before it."""
    head = list(islice(filter(str.strip, lines), _HEAD))
    for delimiter in "\t;,|":
        if _first_data(_rows(name, head, delimiter)) is None:
            continue
        rows = _rows(name, lines, delimiter)
        first, margin = _first_data(rows) or (0, 0)
        rows = [_Row(line, cells[margin:]) for line, cells in rows]
        if not first or sum(map(bool, rows[first - 1].cells[1:])) == 0:
            raise InputError(f"{name}:{rows[first].line}: no header names the metrics; {_EXAMPLE}.")
        if [cell.lower() for cell in rows[first - 1].cells[:2]] == ["date", "time"]:
            rows = [_Row(line, [" ".join(cells[:2]).strip(), *cells[2:]]) for line, cells in rows]
        header = rows[first - 1]
        return header, [row for row in rows[first:] if row.cells != header.cells], delimiter
    raise InputError(f"{name}: no row has a time (seconds, or like 2026-03-02 12:00) and then a value; {_EXAMPLE}.")


def _first_data(rows: Sequence[_Row]) -> tuple[int, int] | None:
    """Its position, and how many empty columns stand to its left."""
    for position, (_, cells) in enumerate(rows):
        margin = next(column for column, cell in enumerate(cells) if cell)
        if len(cells) > margin + 1 and looks_like_time(cells[margin]):
            return position, margin
    return None


def _columns(name: str, header: _Row, rows: Sequence[_Row], *, semicolons: bool) -> dict[str, Totals]:
    headings = header.cells
    for position, (_, cells) in enumerate(rows):
        if any(
            cell and (column >= len(headings) or not headings[column]) for column, cell in enumerate(cells) if column
        ):
            raise BadCellError(position, "it has a value under no heading; if its decimals have a comma, use a point")
    times = seconds([row.cells[0] if row.cells else "" for row in rows], headings[0], semicolons=semicolons)
    order = sorted(range(len(rows)), key=times.__getitem__)
    columns: dict[str, Totals] = {}
    skipped = ""
    for column, heading in enumerate(headings):
        if not (column and heading):
            continue
        found = _HEADING.fullmatch(heading)
        metric, unit = (found[1], found[2] or "") if found else (heading, "")
        if metric.lower() in _TIME_HEADINGS:
            raise InputError(f"{name}:{header.line}: the column {metric!r} must be the first, and the only time.")
        if metric in columns:
            raise InputError(f"{name}:{header.line}: two columns are called {metric!r}; keep one, or sum them.")
        cells = [row.cells[column] if column < len(row.cells) else "" for row in rows]
        if is_text(cells) and metric.lower() not in (CPU, MEMORY):
            skipped = skipped or metric
            continue
        columns[metric] = _series(times, amounts(cells, metric.lower(), unit, semicolons=semicolons), order)
        if not any(value is not None for value in columns[metric].values):
            raise InputError(f"{name}:{header.line}: the column {metric!r} has no values; fill it or remove it.")
    if not columns:
        raise InputError(f"{name}:{header.line}: the column {skipped!r} holds text, and none has amounts; {_EXAMPLE}.")
    return columns


def _series(times: Sequence[float], values: Sequence[int | None], order: Sequence[int]) -> Totals:
    """The first value also holds from second 0."""
    points: dict[float, int | None] = {}
    for row in order:
        if points.setdefault(times[row], values[row]) != values[row]:
            raise BadCellError(
                row, "an earlier row has the same time and another value; export one total for each full time, in UTC"
            )
    if times[order[0]]:
        points = {0.0: values[order[0]]} | points
    return Series(list(points), list(points.values()))
