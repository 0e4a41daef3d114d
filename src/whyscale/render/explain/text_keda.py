"""ScaledObjects in the report."""

from collections import Counter

from whyscale.render.explain.document import Explanation
from whyscale.render.keda import ScaledObjectReport
from whyscale.render.screen import Screen
from whyscale.render.words import count, listed

_FEW = 6


def table(screen: Screen, report: Explanation, everything: bool) -> None:
    if not (scaled := report.scaled_objects):
        return
    screen.blank()
    if everything or len(scaled) <= _FEW:
        rows = [[f"{found.namespace}/{found.name}", _replicas(found), found.state] for found in scaled]
        screen.table(("SCALEDOBJECT", "REPLICAS", "VERDICT"), rows)
    else:
        states = [f"{n:,} {state}" for state, n in Counter(found.state for found in scaled).most_common()]
        screen.say(f"{count(len(scaled), 'ScaledObject')}: {listed(states, most=8)}.")


def detail(screen: Screen, scaled: ScaledObjectReport, *, introduce: bool) -> None:
    screen.blank()
    if introduce:
        screen.heading(f"ScaledObject {scaled.namespace}/{scaled.name}")
        screen.say(scaled.message, indent=3)
    for note in scaled.notes:
        screen.say(note, indent=3 * introduce)


def _replicas(scaled: ScaledObjectReport) -> str:
    current = "?" if scaled.current_replicas is None else scaled.current_replicas
    moves = f" → {scaled.desired_replicas}" if scaled.desired_replicas not in (None, current) else ""
    return f"{current}{moves} ({scaled.min_replicas}–{scaled.max_replicas})"
