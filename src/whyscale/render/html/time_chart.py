"""Values over time. The script reads out the values under the pointer, or under the arrow keys."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from whyscale.render.html.markup import Html, tag

_TICKS = (0, 0.25, 0.5, 0.75, 1)


class Line(NamedTuple):
    name: str
    values: Sequence[float]
    """One for each of the chart's equal spans of time."""


def time_chart(lines: Sequence[Line], label: Callable[[float], str], time_at: Callable[[float], str]) -> Html:
    """The axis starts at zero. `time_at` names a share of the whole time."""
    spans, top = len(lines[0].values), max(max(line.values) for line in lines)
    plot = tag(
        "svg",
        tag("path.area", d=f"{_steps(lines[0].values, top)}V100H0Z"),
        (tag(f"path.series{number}", d=_steps(line.values, top)) for number, line in enumerate(lines)),
        viewBox=f"0 0 {spans} 100",
        preserveAspectRatio="none",
    )
    readings = [[time_at(span / spans), *(label(line.values[span]) for line in lines)] for span in range(spans)]
    names = (tag(f"span.trace.series{number}", line.name, " ", tag("output")) for number, line in enumerate(lines))
    picture = tag(
        "svg.plot",
        (tag("line.grid", x1=0, x2="100%", y1=y, y2=y) for y in (0, "100%")),
        (_tick(share, time_at(share)) for share in _TICKS),
        plot,
        tag("text", label(top), y=-5),
        tag("text", "0", x=4, y="100%", dy=-4),
        tag("line.cursor", y1=0, y2="100%"),
        role="img",
        aria_label=f"{lines[0].name}, from {label(min(lines[0].values))} to {label(max(lines[0].values))}",
        tabindex=0,
        data_readings=msgspec.json.encode(readings).decode(),
    )
    return tag("figure.chart", tag("figcaption", tag("output.time"), names), picture)


def _steps(values: Sequence[float], top: float) -> str:
    heights = [round(100 - 100 * value / (top or 1), 1) for value in values]
    changes = (f"H{span}V{height}" for span, height in enumerate(heights) if span and height != heights[span - 1])
    return f"M0 {heights[0]}{''.join(changes)}H{len(values)}"


def _tick(share: float, time: str) -> list[Html]:
    x, side = f"{share:.0%}", {0.0: "start", 1.0: "end"}.get(share, "middle")
    return [tag("line.grid", x1=x, x2=x, y1=0, y2="100%"), tag(f"text.{side}", time, x=x, y="100%", dy=16)]
