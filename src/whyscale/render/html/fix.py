"""The page for `fix`."""

from collections import Counter
from collections.abc import Callable, Iterator

from whyscale.render.fix.document import FixPlan
from whyscale.render.html.markup import Html, tag
from whyscale.render.html.page import Page, change, stat
from whyscale.render.html.text_page import text_page
from whyscale.render.screen import Screen
from whyscale.render.words import amount, count, listed

_MOST_STEPS = 8


def page(plan: FixPlan, draw: Callable[[Screen], None]) -> Page:
    title = f"Fixes for {plan.subject or plan.cluster.name or 'the cluster'}"
    return text_page(title, draw, [tag("div.stats", _stats(plan)), _waterfall(plan)], {})


def _stats(plan: FixPlan) -> Iterator[Html]:
    needed, forecast = [fix for fix in plan.fixes if fix.needed], plan.forecast
    if forecast.nodes_after is not None:
        yield stat("Nodes", change(forecast.nodes_now, forecast.nodes_after), tag("small", "now, and with the fixes"))
    if not needed:
        return
    risks = Counter(fix.risk_level for fix in needed)
    told = listed([f"{risks[level]:,} {level}" for level in ("low", "medium", "high") if risks[level]])
    yield stat("Fixes", f"{len(needed):,}", tag("small", f"risk: {told}"))
    if (cores := sum(fix.cores_freed for fix in needed)) >= 1:
        memory = amount("memory", sum(fix.memory_freed for fix in needed))
        yield stat("Freed", count(round(cores), "core"), tag("small", f"and {memory} of memory"))
    if None not in (savings := [fix.hourly_saving for fix in needed]):
        yield stat("Saved", f"{sum(filter(None, savings)):,.2f}", tag("small", "an hour"))


def _waterfall(plan: FixPlan) -> Html | None:
    """From today's count down to the plan's, a step for each of the largest fixes."""
    now, unfixed, after = plan.forecast.nodes_now, plan.forecast.nodes_without_fixes, plan.forecast.nodes_after
    fixes = list(enumerate((fix for fix in plan.fixes if fix.needed), 1))
    if unfixed is None or after is None or not any(fix.nodes_freed for _, fix in fixes):
        return None
    largest = sorted(sorted(fixes, key=lambda entry: -abs(entry[1].nodes_freed))[:_MOST_STEPS], key=lambda e: e[0])
    steps = [("Without any fix", now - unfixed, True)] if unfixed != now else []
    steps += [(f"{number}. {fix.title}", fix.nodes_freed, fix.exact) for number, fix in largest]
    if rest := len(fixes) - len(largest):
        others = unfixed - after - sum(fix.nodes_freed for _, fix in largest)
        steps.append((count(rest, "smaller fix", "smaller fixes"), others, all(fix.exact for _, fix in fixes)))
    bars, level = [("Now", "busy", 0, now, f"{now:,}")], now
    for name, freed, exact in steps:
        bars.append(
            (name, "free" if freed > 0 else "pinned", level - freed, level, f"{'about ' * (not exact)}{-freed:+,}")
        )
        level -= freed
    bars.append(("With the fixes", "busy", 0, after, f"{after:,}"))
    most = max(max(start, end, 1) for _, _, start, end, _ in bars)
    rows = (
        (tag("span", name), tag("svg", _bar(colour, start / most, end / most), aria_hidden="true"), tag("b", figure))
        for name, colour, start, end, figure in bars
    )
    return tag("div.card.waterfall", rows)


def _bar(colour: str, start: float, end: float) -> Html:
    return tag(f"rect.{colour}", x=f"{min(start, end):.2%}", width=f"{abs(end - start):.2%}", height="100%", rx=2)
