"""The plan for a terminal: the answer, the picture, what keeps the other nodes, then the next step."""

from collections import Counter
from collections.abc import Sequence

from whyscale.render.defrag.document import DefragPlan, Fill, HoldReport, PlannedNode, WithFixes
from whyscale.render.defrag.holds import shared_message
from whyscale.render.explain.text import parse_ref
from whyscale.render.explain.text_notes import assumptions_and_gaps, header
from whyscale.render.screen import Screen, Style, Styled
from whyscale.render.words import agree, called, count, listed, percent

_LEVELS, _GONE = "▁▂▃▄▅▆▇█", "·"
_ROWS_SHOWN = 8


def draw(
    screen: Screen,
    plan: DefragPlan,
    next_steps: Sequence[str],
    *,
    everything: bool = False,
    every_node: bool = False,
    namespace: str | None = None,
) -> None:
    header(screen, plan.cluster, plan.nodes_now)
    screen.blank()
    screen.say(plan.answer, Style.BOLD)
    if plan.drain or plan.gap:
        screen.say(_proof(plan))
    if plan.with_fixes:
        screen.section("Changes")
        _changes(screen, plan.with_fixes, everything)
    if plan.drain:
        screen.section("Before and after")
        _picture(screen, plan)
    screen.section("Nodes")
    if plan.drain:
        screen.section("Drains")
        _drain(screen, plan, everything or every_node)
    if plan.moves and (everything or namespace):
        screen.section("Evictions")
        _moves(screen, plan, namespace)
    screen.section("Kept")
    _kept(screen, plan)
    screen.blank()
    screen.section("Notes")
    for note in plan.warnings:
        screen.say(note.message, Style.NOTE, lead="* ")
    if plan.advice:
        screen.heading("To stay packed")
    for note in plan.advice:
        screen.say(note.message, indent=2, lead="→ ")
    assumptions_and_gaps(screen, plan.assumptions, plan.gaps)
    screen.blank()
    for position, step in enumerate(next_steps):
        screen.line("      " if position else "Next: ", Styled(step, Style.COMMAND))


def _proof(plan: DefragPlan) -> str:
    bound = f"No plan leaves fewer than {plan.lower_bound:,}" + (f" (a gap of {plan.gap:,})." if plan.gap else ".")
    if plan.cost:
        bound += f" None costs less than {plan.cost.lower_bound:,.2f} an hour; this costs {plan.cost.after:,.2f}."
    if not plan.moves:
        return bound
    return (
        f"{bound} The scheduler's scoring placed every pod in {plan.tie_breaks} rehearsals with different tie-breaks."
    )


def _changes(screen: Screen, fixes: WithFixes, everything: bool) -> None:
    if not fixes.changes:
        screen.say("No change that whyscale knows would free more.")
        return
    gain = count(fixes.more_nodes, "more node") if fixes.more_nodes > 0 else "dearer nodes"
    screen.heading(
        f"Make {agree(len(fixes.changes), 'this change first: it frees', 'these changes first: they free')} {gain}"
    )
    shown = fixes.changes if everything else fixes.changes[:_ROWS_SHOWN]
    for change in shown:
        screen.say(f"{called(parse_ref(change.subject))}: {change.summary}", indent=2)
        screen.say(f"risk: {change.risk}", Style.DIM, indent=4)
    _more(screen, len(fixes.changes) - len(shown), "change")
    screen.say("The patches are under withFixes in -o json.", Style.DIM, indent=2)


def by_group(plan: DefragPlan) -> list[tuple[str, list[PlannedNode]]]:
    """In each, the fullest nodes come first and the emptied ones last."""
    groups: dict[str, list[PlannedNode]] = {}
    for node in sorted(plan.nodes, key=lambda node: (node.drained, -fullness([node], after=False))):
        groups.setdefault(node.group or "(no group)", []).append(node)
    return sorted(groups.items())


def group_change(nodes: Sequence[PlannedNode]) -> str:
    staying = [node for node in nodes if not node.drained]
    before, after = percent(fullness(nodes, after=False)), percent(fullness(staying, after=True))
    return f"{len(nodes):,} → {count(len(staying), 'node')}, {before} → {after} requested"


def _picture(screen: Screen, plan: DefragPlan) -> None:
    screen.heading("Before and after", f"a column for each node, as tall as it is full; {_GONE} emptied")
    for name, nodes in by_group(plan):
        screen.say(f"{name}: {group_change(nodes)}", indent=2)
        # A pool wider than the screen is drawn from evenly spaced nodes.
        columns = min(len(nodes), screen.width - 11)
        drawn = [nodes[column * len(nodes) // columns] for column in range(columns)]
        kept = [node for node in drawn if not node.drained]
        screen.line(Styled("before ", Style.DIM), _columns(drawn, after=False), indent=4)
        gone = Styled(_GONE * (len(drawn) - len(kept)), Style.GOOD)
        screen.line(Styled("after  ", Style.DIM), _columns(kept, after=True), gone, indent=4)


def _columns(nodes: Sequence[PlannedNode], *, after: bool) -> str:
    heights = (int(fullness([node], after=after) * len(_LEVELS)) for node in nodes)
    return "".join(_LEVELS[min(height, len(_LEVELS) - 1)] for height in heights)


def fullness(nodes: Sequence[PlannedNode], *, after: bool) -> float:
    """Of the fuller resource."""

    def share(fills: Sequence[Fill]) -> float:
        return sum(fill.after if after else fill.before for fill in fills) / max(1, sum(f.allocatable for f in fills))

    return max(map(share, zip(*(node.requested.values() for node in nodes), strict=True)), default=0)


def _drain(screen: Screen, plan: DefragPlan, everything: bool) -> None:
    screen.heading("Cordon and empty")
    named = {node.name: node for node in plan.nodes}
    shown = [named[name] for name in (plan.drain if everything else plan.drain[:_ROWS_SHOWN])]
    rows = [
        (node.name, node.group or "", percent(fullness([node], after=False)), f"{node.evictions:,}") for node in shown
    ]
    screen.table(("NODE", "GROUP", "REQUESTED", "EVICTIONS"), rows, right=(2, 3), indent=2)
    _more(screen, len(plan.drain) - len(shown), "node", "them, and the evictions in order")


def _moves(screen: Screen, plan: DefragPlan, namespace: str | None) -> None:
    moves = [move for move in plan.moves if not namespace or move.pod.startswith(f"{namespace}/")]
    screen.heading(f"{count(len(moves), 'eviction')}{f' in {namespace}' if namespace else ''}, in order")
    for move in moves:
        route = f"{move.source} → {move.to}"
        if len(move.pod) + len(route) + 4 <= screen.width:
            screen.line(move.pod, Styled(f"  {route}", Style.DIM), indent=2)
        else:
            screen.line(move.pod, indent=2)
            screen.say(route, Style.DIM, indent=4)


def _kept(screen: Screen, plan: DefragPlan) -> None:
    """Each node counts once, under its first hold."""
    firsts = [node.holds[0] for node in plan.nodes if node.holds]
    if firsts:
        screen.heading(f"Why {len(firsts):,} {'stays' if len(firsts) == 1 else 'stay'}")
    alike: dict[str, list[HoldReport]] = {}
    for hold in firsts:
        alike.setdefault(hold.reason, []).append(hold)
    for holds in sorted(alike.values(), key=len, reverse=True):
        workloads = Counter(hold.workload for hold in holds if hold.workload)
        examples = listed([called(parse_ref(workload)) for workload, _ in workloads.most_common()], most=2)
        screen.say(f"{shared_message(holds)}{examples and f' ({examples})'}", lead=f"{len(holds):>6,}  ")
    if "LocalStorageRequested" in alike and plan.cluster.settings["skip-nodes-with-local-storage"].value == "false":
        screen.say("The autoscaler here does evict pods with local storage, so it may remove some of these itself.")


def _more(screen: Screen, hidden: int, noun: str, what: str = "them") -> None:
    if hidden:
        screen.say(f"{count(hidden, f'more {noun}')}. --all lists {what}.", Style.DIM, indent=2)
