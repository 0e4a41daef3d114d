"""The comparison for a terminal: only what changes."""

from collections.abc import Sequence

from whyscale.render.explain import text_notes, text_tables
from whyscale.render.explain.text import parse_ref
from whyscale.render.findings import FindingReport
from whyscale.render.fix.wording import monthly
from whyscale.render.screen import Screen, Style
from whyscale.render.what_if.document import Comparison, EffectReport
from whyscale.render.words import called, count

_FEW = 5
_ROUTINE = ("rescaled", "restarted", "no-effect")


def draw(screen: Screen, report: Comparison, *, everything: bool = False) -> None:
    before, after = report.before, report.after
    most = None if everything else _FEW
    text_notes.header(screen, before.cluster, before.forecast.nodes_now)
    screen.blank()
    screen.say(report.answer, Style.BOLD)
    screen.blank()
    screen.table(("", "WITHOUT", "WITH"), _rows(report, most), right=(1, 2))
    _effects(screen, report.effects, most)
    _findings(screen, "New findings", report.new_findings, most)
    _findings(screen, "Resolved", report.resolved_findings, most)
    if before.cluster.resources and len(after.pending_pods) != len(before.pending_pods):
        text_tables.pending_pods(screen, after, everything)
    text_notes.doubts(screen, after, None)
    text_notes.assumptions_and_gaps(screen, after.assumptions, after.gaps)


def _rows(report: Comparison, most: int | None) -> list[tuple[str, str, str]]:
    before, after = report.before, report.after
    counted = bool(before.cluster.resources)
    was, now = (side.forecast.nodes_now if counted or before.forecast.nodes_now else None for side in (before, after))
    figures: list[tuple[str, int | None, int | None]] = [
        ("Nodes at first", was, now),
        ("Nodes at rest", before.forecast.nodes_after, after.forecast.nodes_after),
        *((f"  in {name}", shift.before, shift.after) for name, shift in list(report.groups.items())[:most]),
    ]
    if counted:
        figures.append(("Pods pending at first", len(before.pending_pods), len(after.pending_pods)))
    if report.stuck_pods:
        figures.append(("Pods pending at rest", report.stuck_pods.before, report.stuck_pods.after))
    replicas = list(report.replicas.items())
    figures += [(f"Replicas of {called(parse_ref(name))}", s.before, s.after) for name, s in replicas[:most]]
    if rest := replicas[most or len(replicas) :]:
        totals = sum(shift.before for _, shift in rest), sum(shift.after for _, shift in rest)
        figures.append((f"Replicas of {len(rest):,} more", *totals))
    rows = [(name, _figure(without), _figure(changed)) for name, without, changed in figures]
    cost = report.hourly_cost
    return [*rows, ("Cost a month at rest", monthly(cost.before), monthly(cost.after))] if cost else rows


def _figure(number: int | None) -> str:
    return "?" if number is None else f"{number:,}"


def _effects(screen: Screen, effects: Sequence[EffectReport], most: int | None) -> None:
    """The table has told of replica counts."""
    told = sorted((found for found in effects if found.what != "rescaled"), key=lambda found: found.what in _ROUTINE)
    screen.blank()
    for effect in told[:most]:
        screen.say(effect.message, Style.PLAIN if effect.what in _ROUTINE else Style.NOTE, lead="- ")
    if most and len(told) > most:
        screen.say(f"{count(len(told) - most, 'more effect')}; --all lists them.", lead="- ")


def _findings(screen: Screen, title: str, findings: Sequence[FindingReport], most: int | None) -> None:
    if findings:
        screen.heading(title)
    for finding in findings[:most]:
        about = f"{called(parse_ref(finding.subjects[0]))}: {finding.code}"
        screen.say(about if title == "Resolved" else f"{about}. {finding.message}", indent=3, lead="- ")
    if most and len(findings) > most:
        screen.say(f"{len(findings) - most:,} more; --all lists them.", indent=3, lead="- ")
