"""The page for `defrag`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from whyscale.render.defrag.document import DefragPlan, MoveReport, PlannedNode
from whyscale.render.defrag.text import by_group, fullness, group_change
from whyscale.render.html.markup import Html, joined, tag
from whyscale.render.html.node_map import Pool, Tile, node_map
from whyscale.render.html.page import Page, change, stat
from whyscale.render.html.prose import prose
from whyscale.render.html.text_page import text_page
from whyscale.render.screen import Screen, bar
from whyscale.render.words import count, percent, resource_name

_LEGEND = {"free": "Emptied", "pinned": "A pod holds it", "busy": "Stays"}
_MOST_POOLS, _MOST_ITEMS, _FEWEST_COLUMNS = 20, 8, 16


def page(plan: DefragPlan, draw: Callable[[Screen], None]) -> Page:
    pictures = {"Before and after": _before_and_after(plan) if plan.drain else None, "Nodes": _map(plan)}
    return text_page(f"Plan for {plan.cluster.name or 'the cluster'}", draw, tag("div.stats", _stats(plan)), pictures)


def _stats(plan: DefragPlan) -> Iterator[Html]:
    yield stat("Nodes", change(plan.nodes_now, plan.nodes_after), tag("small", f"the bound is {plan.lower_bound:,}"))
    workloads = count(len({move.workload for move in plan.moves}), "workload")
    yield stat("Evictions", f"{len(plan.moves):,}", tag("small", f"of {workloads}"))
    if plan.cost:
        yield stat("Cost", f"{plan.cost.now:,.2f} → {plan.cost.after:,.2f}", tag("small", "an hour"))


def _before_and_after(plan: DefragPlan) -> Html:
    groups = [(name, nodes) for name, nodes in by_group(plan) if any(node.drained for node in nodes)]
    groups.sort(key=lambda group: -sum(node.drained for node in group[1]))
    widest = max(_FEWEST_COLUMNS, *(len(nodes) for _, nodes in groups))
    pools = (
        [
            tag("header", tag("h3", name), tag("span.aside", group_change(nodes))),
            tag(
                "div.skylines",
                tag("span", "Before"),
                _skyline(nodes, widest, after=False),
                tag("span", "After"),
                _skyline(nodes, widest, after=True),
            ),
        ]
        for name, nodes in groups[:_MOST_POOLS]
    )
    key = tag("span.swatch.free", "emptied"), tag("span.swatch.busy", "stays")
    rest = f" The map below has {count(len(groups) - _MOST_POOLS, 'more pool')}." * (len(groups) > _MOST_POOLS)
    return tag(
        "div.card", pools, tag("p.key", key, tag("span", f"A column for each node, as tall as it is full.{rest}"))
    )


def _skyline(nodes: Sequence[PlannedNode], widest: int, *, after: bool) -> Html:
    """A node keeps its place from one picture to the next. Columns are parted while there is room."""
    width = 0.86 if widest <= 150 else 1

    def columns(kind: str, height: Callable[[PlannedNode], float]) -> Html:
        tops = ((place, min(round(100 * height(node)), 100)) for place, node in enumerate(nodes))
        return tag(f"path.{kind}", d="".join(f"M{place} 100v-{top}h{width}v{top}z" for place, top in tops if top))

    return tag(
        "svg",
        columns("room", lambda node: not (after and node.drained)),
        columns("busy", lambda node: 0 if node.drained else fullness([node], after=after)),
        columns("free", lambda node: fullness([node], after=False) if node.drained and not after else 0),
        viewBox=f"0 0 {widest} 100",
        preserveAspectRatio="none",
        aria_hidden="true",
    )


def _colour(node: PlannedNode) -> str:
    return "free" if node.drained else "pinned" if node.holds and node.holds[0].pod else "busy"


def _map(plan: DefragPlan) -> Html | None:
    order = list(_LEGEND)
    nodes = sorted(plan.nodes, key=lambda node: (order.index(_colour(node)), fullness([node], after=False)))
    positions = {node.name: position for position, node in enumerate(nodes)}
    moves: dict[str, list[MoveReport]] = {}
    for move in plan.moves:
        moves.setdefault(move.source, []).append(move)

    def tile(node: PlannedNode) -> Tile:
        verdict = f"emptied: {count(node.evictions, 'eviction')}" if node.drained else "stays"
        return Tile(node.name, _colour(node), verdict, "", fullness([node], after=False), None, positions[node.name])

    pools = [
        Pool(name, group_change(members), sorted(map(tile, members), key=lambda found: found.evidence))
        for name, members in by_group(plan)
    ]
    evidence = (joined([tag("h2", n.name), prose(partial(_draw_node, n, moves.get(n.name, [])))]) for n in nodes)
    key = tag("span.swatch.requested", "requested now, of the node's fuller resource")
    return node_map(pools, _LEGEND, evidence, key) if nodes else None


def _draw_node(node: PlannedNode, moves: Sequence[MoveReport], screen: Screen) -> None:
    rows = []
    for resource, fill in node.requested.items():
        before, after = (value / (fill.allocatable or 1) for value in (fill.before, fill.after))
        planned = ["", "-"] if node.drained else [bar(after, None), percent(after)]
        rows.append([resource_name(resource), bar(before, None), percent(before), *planned])
    screen.table(("REQUESTED", "BEFORE", "", "AFTER", ""), rows, right=(2, 4))
    holds = [hold.message + (f" ({hold.pod})" if hold.pod else "") for hold in node.holds]
    for title, items in (("Why it stays", holds), ("Evicted", [f"{move.pod} → {move.to}" for move in moves])):
        if items:
            screen.heading(title, f"{_MOST_ITEMS} of {len(items):,}" * (len(items) > _MOST_ITEMS))
        for item in items[:_MOST_ITEMS]:
            screen.say(item, lead="- ")
