"""Sets two explanations side by side."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.explain.analysis import Analysis
from whyscale.paper.changes import Effect, Happening
from whyscale.render.effects import effect_text
from whyscale.render.explain.document import Explanation
from whyscale.render.findings import FindingReport
from whyscale.render.what_if.document import Comparison, EffectReport, Shift
from whyscale.render.words import agree, count


class Side(NamedTuple):
    explanation: Explanation
    groups: Counter[str]
    """Nodes at rest."""
    stuck: int | None

    @classmethod
    def of(cls, analysis: Analysis, explanation: Explanation) -> "Side":
        if (forecast := analysis.forecast) is None:
            return cls(explanation, Counter(), None)
        group_of = {node.name: node.group or "" for node in explanation.nodes}
        groups = Counter(group_of.values()) + Counter(forecast.added)
        for group in analysis.cluster.settings.autoscaler.groups:
            groups[group.name] += max((group.target or 0) - len(group.nodes), 0)
        groups.subtract(group_of.get(name) or name.rpartition("-new-")[0] for name in forecast.removed)
        unhelped = {pod for pod, outcome in analysis.outcomes.items() if outcome is Outcome.DAEMON_SET_POD}
        return cls(explanation, groups, len(unhelped.union(forecast.still_pending)))


def comparison(before: Side, after: Side, effects: Sequence[Effect]) -> Comparison:
    stuck = None if before.stuck is None or after.stuck is None else Shift(before=before.stuck, after=after.stuck)
    return Comparison(
        answer=_answer(before.explanation, after.explanation, stuck),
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


def _answer(before: Explanation, after: Explanation, stuck: Shift | None) -> str:
    without, ends = before.forecast.nodes_after, after.forecast.nodes_after
    if without is None or ends is None or stuck is None:
        return "The input lacks nodes or pods, so only replicas and findings can be compared."
    difference = (
        f"{abs(ends - without):,} {'more' if ends > without else 'fewer'} than" if ends != without else "the same as"
    )
    answer = f"The cluster settles at {count(ends, 'node')}, {difference} without the change."
    if stuck.after:
        was = f" ({stuck.before:,} without it)" if stuck.before else ""
        return f"{answer} {count(stuck.after, 'pod')} {agree(stuck.after, 'stays', 'stay')} pending{was}."
    return f"{answer} No pod stays pending any more." if stuck.before else answer
