"""The page for `simulate`."""

from collections.abc import Callable, Iterator

from whyscale.render.html.markup import Html, tag
from whyscale.render.html.page import Page, stat
from whyscale.render.html.text_page import text_page
from whyscale.render.html.time_chart import Line, time_chart
from whyscale.render.screen import Screen
from whyscale.render.simulate.charts import Chart, highest_by_span
from whyscale.render.simulate.document import Points, RunReport, Simulation
from whyscale.render.simulate.log import clock
from whyscale.render.simulate.text import FIGURES, charts_of

_SPANS = 480
_HEADLINES = ("Node-hours", "Cost", "Replica-hours", "Under-provisioned", "Rescales")


def page(report: Simulation, draw: Callable[[Screen], None]) -> Page:
    charts = list(_charts(report))
    pictures = {"Over time": tag("div.card", charts) if charts else None}
    return text_page("Simulation", draw, tag("div.stats", _stats(report)), pictures)


def _runs(report: Simulation) -> dict[str, RunReport]:
    return {"": report} | ({", with the change": report.comparison.run} if report.comparison else {})


def _stats(report: Simulation) -> Iterator[Html]:
    for name, shown in FIGURES:
        figure, *changed = (shown(run.results) for run in _runs(report).values())
        if figure and name in _HEADLINES:
            yield stat(name, figure, (tag("small", f"{after or 'unknown'} with the change") for after in changed))


def _charts(report: Simulation) -> Iterator[Html]:
    """Those that share an axis in the terminal share a plot here."""
    duration = report.duration_seconds
    plots: dict[str, list[Chart]] = {}
    for chart in (*charts_of(report), *_pending(report)):
        plots.setdefault(chart.scale or chart.title, []).append(chart)
    for charts in plots.values():
        lines = [Line(chart.title, highest_by_span(chart.parts, duration, _SPANS)) for chart in charts]
        yield time_chart(lines, charts[0].label, lambda share: clock(share * duration))


def _pending(report: Simulation) -> Iterator[Chart]:
    runs = _runs(report)
    if any(step.pending_pods for run in runs.values() for step in run.steps):
        for suffix, run in runs.items():
            points = Points(seconds=[s.seconds for s in run.steps], values=[s.pending_pods for s in run.steps])
            yield Chart(f"Pending pods{suffix}", [points], scale="pending")
