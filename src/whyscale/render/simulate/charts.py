"""Values over time, in block characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whyscale.render.screen import Screen, Style, Styled
from whyscale.render.simulate.document import Points
from whyscale.render.simulate.log import clock

_BLOCKS = " ▁▂▃▄▅▆▇█"
_EIGHTHS, _ROWS = 8, 3
_MARGIN = 11


class Chart(NamedTuple):
    title: str
    parts: Sequence[Points]
    """Drawn as their sum."""
    label: Callable[[float], str] = "{:,.0f}".format
    scale: str = ""
    """Charts with the same name here share an axis."""


def draw_charts(screen: Screen, charts: Sequence[Chart], duration: float) -> None:
    width = min(screen.width, 100) - _MARGIN - 2
    columns = [highest_by_span(chart.parts, duration, width) for chart in charts]
    for chart, values in zip(charts, columns, strict=True):
        alike = [found for other, found in zip(charts, columns, strict=True) if _shares(chart, other)]
        low, high = min(map(min, alike)), max(map(max, alike))
        screen.line(" " * (_MARGIN + 2), Styled(chart.title, Style.BOLD))
        rows = _ROWS if high > low else 1
        for row in reversed(range(rows)):
            label = chart.label(high) if row == rows - 1 else "" if row else chart.label(low)
            cells = "".join(_cell(value, low, high, row) for value in values)
            screen.line(Styled(f"{label:>{_MARGIN}} │", Style.DIM), cells)
    start, middle, end = (clock(duration * share).removesuffix(":00") for share in (0, 0.5, 1))
    screen.line(" " * (_MARGIN + 2), Styled(start + middle.center(width - len(start) - len(end)) + end, Style.DIM))


def _shares(chart: Chart, other: Chart) -> bool:
    return other is chart or bool(chart.scale and chart.scale == other.scale)


def highest_by_span(parts: Sequence[Points], duration: float, width: int) -> list[float]:
    """The highest value in each column's span, so that a short spike shows."""
    edges = [duration * column / width for column in range(width + 1)]
    columns = [0.0] * width
    for part in parts:
        for column in range(width):
            first = bisect_right(part.seconds, edges[column]) - 1
            last = max(bisect_left(part.seconds, edges[column + 1]), first + 1)
            columns[column] += max([value or 0 for value in part.values[first:last]])
    return columns


def _cell(value: float, low: float, high: float, row: int) -> str:
    """The lowest value still shows, unless it is zero."""
    share = (value - low) / (high - low) if high > low else 0
    eighths = 1 + round(share * (_ROWS * _EIGHTHS - 1)) if value else 0
    return _BLOCKS[min(max(eighths - row * _EIGHTHS, 0), _EIGHTHS)]
