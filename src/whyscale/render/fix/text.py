"""The plan for a terminal: the total, each fix with its risk and commands, and what was left alone."""

from collections.abc import Sequence

from whyscale.render.explain import text_notes
from whyscale.render.explain.text import parse_ref
from whyscale.render.fix.commands import kubectl_command
from whyscale.render.fix.document import FixPlan, FixReport, WithheldReport
from whyscale.render.fix.wording import freed_text, monthly
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Screen, Style, Styled
from whyscale.render.words import called, count, listed

_IN_FULL, _IN_TABLE = 3, 10


def draw(
    screen: Screen,
    plan: FixPlan,
    invocation: Invocation,
    connection: Sequence[str] = (),
    *,
    everything: bool = False,
    written_to: str | None = None,
) -> None:
    """`connection` holds the flags that point kubectl at the cluster that was read."""
    text_notes.header(screen, plan.cluster, plan.forecast.nodes_now)
    screen.blank()
    screen.say(plan.answer, Style.BOLD)
    screen.section("Fixes")
    needed = [fix for fix in plan.fixes if fix.needed]
    in_full = everything or len(needed) <= _IN_FULL
    if in_full:
        for number, fix in enumerate(needed, 1):
            _fix(screen, f"{number}.", fix, connection)
        screen.section("Alternatives")
        for fix in plan.alternatives:
            _fix(screen, "Or instead:", fix, connection)
    else:
        _overview(screen, needed)
    screen.section("Not needed")
    idle = [fix for fix in plan.fixes if not fix.needed]
    if everything or plan.subject:
        for fix in idle:
            _fix(screen, "Not needed:", fix, connection)
    elif idle:
        screen.blank()
        screen.say(f"Unpinning {listed([fix.title for fix in idle], most=2)} would free no node; --all shows how.")
    _withheld(screen, plan.withheld, everything)
    screen.blank()
    screen.section("Notes")
    for caveat in plan.caveats:
        screen.say(caveat, Style.NOTE, lead="* ")
    text_notes.assumptions_and_gaps(screen, plan.assumptions, plan.gaps)
    screen.blank()
    if written_to and needed:
        screen.say(f"Wrote a Kustomize component to {written_to}. List it under `components`. Nothing was applied.")
        if any(patch.kind == "Pod" for fix in needed for patch in fix.patches):
            screen.say("Kustomize does not reach running pods: their patches still need kubectl.", Style.NOTE)
    elif needed:
        screen.say("Nothing was applied. --out DIR writes these as a Kustomize component.")
    if not in_full or not needed:
        step = invocation.command("fix", "--all") if needed else invocation.command("explain")
        screen.line("Next: ", Styled(step, Style.COMMAND))


def _fix(screen: Screen, lead: str, fix: FixReport, connection: Sequence[str]) -> None:
    freed = freed_text(fix.nodes_freed, fix.cores_freed, fix.memory_freed, fix.hourly_saving)
    if not fix.exact:
        freed = freed.replace(" ", " ~", 1) if freed != "frees no node" else "frees ~0 nodes by itself"
    if fix.needed and fix.exact and freed == "frees no node":
        freed = "has its HPA mended"
    verdict, _, detail = freed.partition(" (")
    screen.heading(f"{lead} {fix.title} {verdict}", f"{fix.risk_level} risk")
    if detail:
        screen.say(detail.removesuffix(")"), Style.DIM, indent=3)
    if len(fix.changes) > 1 and (fix.nodes_freed > 0 or (fix.hourly_saving or 0) > 0):
        screen.say(f"These {len(fix.changes)} changes work {'only ' * fix.exact}together.", indent=3)
    several = len({change.subject for change in fix.changes}) > 1
    for change in fix.changes:
        whose = f"{called(parse_ref(change.subject))}: " if several and "PDB" not in change.summary else ""
        screen.say(whose + change.summary, Style.GOOD, indent=3, lead="→ ")
        screen.say(f"risk: {change.risk}", Style.DIM, indent=5)
    for note in fix.notes:
        screen.say(note, Style.NOTE, indent=3)
    screen.blank()
    for patch in fix.patches:
        screen.line(Styled(kubectl_command(patch, connection), Style.COMMAND), indent=3)


def _overview(screen: Screen, fixes: list[FixReport]) -> None:
    """The largest, in the order to apply them."""
    largest = sorted(
        sorted(range(len(fixes)), key=lambda at: (-fixes[at].nodes_freed, -(fixes[at].hourly_saving or 0)))[:_IN_TABLE]
    )
    rows = [
        (
            f"{at + 1}. {fix.title}",
            f"{'' if fix.exact else '~'}{fix.nodes_freed:,}",
            fix.risk_level,
            listed(fix.codes, most=1),
        )
        for at in largest
        for fix in [fixes[at]]
    ]
    screen.blank()
    if any((fix.hourly_saving or 0) > 0 and fix.nodes_freed < 1 for fix in fixes):
        priced = [
            (*row[:2], monthly(fixes[at].hourly_saving or 0), *row[2:]) for at, row in zip(largest, rows, strict=True)
        ]
        screen.table(("FIX", "NODES", "A MONTH", "RISK", "CURES"), priced, right=(1, 2))
    else:
        screen.table(("FIX", "NODES", "RISK", "CURES"), rows, right=(1,))
    if rest := [fix for at, fix in enumerate(fixes) if at not in largest]:
        screen.say(
            f"{count(len(rest), 'smaller fix', 'smaller fixes')}: {count(sum(f.nodes_freed for f in rest), 'node')}."
        )
    screen.blank()
    for level in ("low", "medium", "high"):
        if alike := [fix for fix in fixes if fix.risk_level == level]:
            risks = list(dict.fromkeys(change.risk for fix in alike for change in fix.changes))
            others = f"; and {len(risks) - 2} more" if len(risks) > 2 else ""
            nodes = count(sum(fix.nodes_freed for fix in alike), "node")
            screen.say(f"{level.capitalize()} risk, {nodes}: {'; '.join(risks[:2])}{others}.")


def _withheld(screen: Screen, withheld: list[WithheldReport], everything: bool) -> None:
    alike: dict[str, list[WithheldReport]] = {}
    for found in withheld:
        alike.setdefault(found.message, []).append(found)
    if alike:
        screen.heading("No patch is offered for")
    for message, group in alike.items():
        names = list(dict.fromkeys(called(parse_ref(found.subject)) for found in group))
        codes = ", ".join(sorted({found.code for found in group}))
        screen.say(f"{listed(names, most=len(names) if everything else 1)} ({codes}): {message}.", indent=3, lead="- ")
