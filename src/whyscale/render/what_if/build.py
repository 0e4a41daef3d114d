"""Sets two explanations side by side."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.explain.analysis import Analysis
from whyscale.paper.changes import Effect, Happening
from whyscale.paper.sizes import Size, Tariff
from whyscale.render.effects import effect_text
from whyscale.render.explain.answer import HYPOTHETICAL
from whyscale.render.explain.document import Explanation
from whyscale.render.findings import FindingReport
from whyscale.render.fix.wording import monthly
from whyscale.render.what_if.document import Comparison, CostShift, EffectReport, Shift
from whyscale.render.words import agree, count


class Side(NamedTuple):
    explanation: Explanation
    groups: Counter[str]
    """Nodes at rest."""
    stuck: int | None
    size: Size
    removed: Sequence[str] = ()

    @classmethod
    def of(cls, analysis: Analysis, explanation: Explanation) -> "Side":
        size = Tariff(analysis.cluster.settings).size_of(analysis.nodes_at_rest)
        if (forecast := analysis.forecast) is None:
            return cls(explanation, Counter(), None, size)
        group_of = {node.name: node.group or "" for node in explanation.nodes}
        groups = Counter(group_of.values()) + Counter(forecast.added)
        for group in analysis.cluster.settings.autoscaler.groups:
            groups[group.name] += max((group.target or 0) - len(group.nodes), 0)
        groups.subtract(group_of.get(name) or name.rpartition("-new-")[0] for name in forecast.removed)
        unhelped = {pod for pod, outcome in analysis.outcomes.items() if outcome is Outcome.DAEMON_SET_POD}
        stuck = len(unhelped.union(forecast.still_pending))
        return cls(explanation, groups, stuck, size, forecast.removed)


def comparison(before: Side, after: Side, effects: Sequence[Effect]) -> Comparison:
    stuck = None if before.stuck is None or after.stuck is None else Shift(before=before.stuck, after=after.stuck)
    cost = None
    if before.size.beyond(after.size).hourly_price is not None:
        was, now = (round(side.size.capacity.hourly_price or 0, 6) for side in (before, after))
        cost = CostShift(before=was, after=now)
    return Comparison(
        answer=_answer(before.explanation, after.explanation, stuck, cost),
        hourly_cost=cost,
        replicas={
            str(effect.subject): Shift(before=effect.before, after=effect.after)
            for effect in effects
            if effect.what is Happening.RESCALED
        },
        groups={
            name: Shift(before=before.groups[name], after=after.groups[name])
            for name in sorted(before.groups.keys() | after.groups.keys())
            if name and before.groups[name] != after.groups[name]
        },
        stuck_pods=stuck,
        new_findings=_only_in(after.explanation, before.explanation),
        resolved_findings=_only_in(before.explanation, after.explanation),
        effects=[
            EffectReport(what=effect.what.value, subject=str(effect.subject), message=effect_text(effect))
            for effect in effects
        ],
        before=before.explanation,
        after=after.explanation,
    )


def _only_in(one: Explanation, other: Explanation) -> list[FindingReport]:
    known = {(finding.code, finding.subjects[0]) for finding in other.findings}
    return [finding for finding in one.findings if (finding.code, finding.subjects[0]) not in known]


def _answer(before: Explanation, after: Explanation, stuck: Shift | None, cost: CostShift | None) -> str:
    without, ends = before.forecast.nodes_after, after.forecast.nodes_after
    if without is None or ends is None or stuck is None:
        return "The input lacks nodes, pods or NodePools, so only replicas and findings can be compared."
    difference = (
        f"{abs(ends - without):,} {'more' if ends > without else 'fewer'} than" if ends != without else "the same as"
    )
    answer = f"The cluster settles at {count(ends, 'node')}, {difference} without the change."
    if cost and cost.after != cost.before:
        change = cost.after - cost.before
        answer += f" It costs {monthly(abs(change))} a month {'more' if change > 0 else 'less'}."
    answer += HYPOTHETICAL * (before.forecast.hypothetical or after.forecast.hypothetical)
    if stuck.after:
        was = f" ({stuck.before:,} without it)" if stuck.before else ""
        return f"{answer} {count(stuck.after, 'pod')} {agree(stuck.after, 'stays', 'stay')} pending{was}."
    return f"{answer} No pod stays pending any more." if stuck.before else answer
