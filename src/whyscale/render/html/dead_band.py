"""Where a metric stands against its target, and where its HPA would act."""

from whyscale.render.explain.document import MetricReport, Ratios
from whyscale.render.html.markup import Html, tag
from whyscale.render.words import resource_name

# In multiples of the target. A value beyond the longest axis is drawn at its end.
_SHORTEST_AXIS, _LONGEST_AXIS = 2, 4
_TOP, _HEIGHT = 22, 20


def dead_band(metric: MetricReport) -> Html:
    name = resource_name(metric.name) + (f" of {metric.container}" if metric.container else "")
    if (ratios := metric.ratios) is None:
        return tag("span.no-band", f"{name}: {metric.current or 'no value'}, target {metric.target}")
    end = min(max(_SHORTEST_AXIS, 1.15 * max(ratios.current, ratios.scales_up_at or 0)), _LONGEST_AXIS)
    now, target = _at(ratios.current, end), _at(1, end)
    side = "start" if ratios.current < 0.2 * end else "end" if ratios.current > 0.8 * end else "middle"
    return tag(
        "svg.band",
        _zones(metric, ratios, end),
        tag("line.target", x1=target, x2=target, y1=_TOP, y2=_TOP + _HEIGHT + 4),
        tag("text.middle", f"target {metric.target}", x=target, y=_TOP + _HEIGHT + 16),
        tag("line.now", x1=now, x2=now, y1=_TOP - 5, y2=_TOP + _HEIGHT),
        tag(f"text.now.{side}", f"{name} {metric.current}{' ▸' * (ratios.current > end)}", x=now, y=_TOP - 9),
        role="img",
        aria_label=f"{name} is {metric.current} against a target of {metric.target}",
    )


def band_key() -> Html:
    zones = {"down": "removes a replica", "hold": "holds", "tolerance": "within tolerance", "up": "adds a replica"}
    return tag("p.key", (tag(f"span.swatch.{zone}", words) for zone, words in zones.items()))


def _zones(metric: MetricReport, ratios: Ratios, end: float) -> list[Html]:
    def zone(kind: str, low: float, high: float) -> Html:
        return tag(f"rect.{kind}", x=_at(low, end), y=_TOP, width=_at(min(high, end) - low, end), height=_HEIGHT)

    shapes, baseline = [zone("hold", 0, end)], _TOP + _HEIGHT - 6
    if ratios.band:
        shapes.append(zone("tolerance", *ratios.band))
    if ratios.scales_down_at is not None:
        limit = "" if metric.scales_down_at is None else f" at ≤ {metric.scales_down_at}%"
        shapes += zone("down", 0, ratios.scales_down_at), tag("text.zone", f"removes{limit}", x=6, y=baseline)
    if ratios.scales_up_at is not None:
        limit = "" if metric.scales_up_at is None else f" at ≥ {metric.scales_up_at}%"
        label = tag("text.zone.end", f"adds{limit}", x="100%", dx=-6, y=baseline)
        shapes += zone("up", ratios.scales_up_at, end), label
    return shapes


def _at(ratio: float, end: float) -> str:
    return f"{min(max(ratio / end, 0), 1):.1%}"
