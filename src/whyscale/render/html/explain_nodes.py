"""The map of an explanation, coloured by what holds each node."""

from msgspec.structs import replace

from whyscale.explain.subjects import subject_text
from whyscale.kube.objects.meta import Ref
from whyscale.render.explain import text_tables
from whyscale.render.explain.build import summed
from whyscale.render.explain.document import Explanation, GroupReport, NodeReport
from whyscale.render.explain.text_detail import draw_node
from whyscale.render.html.markup import Html, joined, tag
from whyscale.render.html.node_map import Pool, Tile, node_map
from whyscale.render.html.prose import prose
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Screen, Style
from whyscale.render.words import count, resource_name

LEGEND = {
    "pinned": "A pod may not be evicted",
    "no-place": "A pod has no other place",
    "rule": "A pool or node setting",
    "free": "Can go, judged alone",
    "busy": "Busy",
    "unknown": "Not judged",
}
"""In the order in which a reader wants them."""

_BY_STATE = {"removable": "free", "replaceable": "free", "busy": "busy", "needed": "busy", "unknown": "unknown"}
_MOST_BLOCKERS, _MOST_CAUSES = 6, 6


def _colour(node: NodeReport) -> str:
    """By its first blocker, which is the one that the real controller stops at."""
    if node.state in _BY_STATE:
        return _BY_STATE[node.state]
    if node.blockers and node.blockers[0].refusals:
        return "no-place"
    if node.blockers and node.blockers[0].pod:
        return "no-place" if node.blockers[0].reason == "NoPlaceToMovePods" else "pinned"
    return "rule"


class NodeMap:
    def __init__(self, report: Explanation, invocation: Invocation) -> None:
        self._report, self._invocation = report, invocation
        order = list(LEGEND)
        counted = (node for node in report.nodes if node.resources)
        self._nodes = sorted(counted, key=lambda node: (order.index(_colour(node)), _shares(node)[0], node.name))
        self.positions = {node.name: position for position, node in enumerate(self._nodes)}
        self.colours = {node.name: _colour(node) for node in self._nodes}
        self._causes: dict[str, dict[str, None]] = {}
        for cause in report.causes:
            for position in cause.findings:
                for name in report.findings[position].nodes:
                    self._causes.setdefault(name, {})[cause.title] = None

    def html(self) -> Html:
        groups = {group.name: group for group in self._report.cluster.groups}
        pools = [
            Pool(name, _about(members, groups.get(name)), list(map(self._tile, members)))
            for name, members in text_tables.by_pool(self._nodes)
        ]
        key = [tag("span.swatch.requested", "requested, of the node's fuller resource")]
        if any(tile.used is not None for pool in pools for tile in pool.tiles):
            key.append(tag("span.swatch.used", "used"))
        return node_map(pools, LEGEND, map(self._evidence, self._nodes), joined(key))

    def _evidence(self, node: NodeReport) -> Html:
        verdict = tag(f"span.chip.{self.colours[node.name]}", node.summary)
        return joined([tag("h2", node.name), verdict, prose(lambda screen: self._draw(screen, node))])

    def _tile(self, node: NodeReport) -> Tile:
        resource = resource_name(text_tables.judged_by(node.resources)[0])
        name, verdict = text_tables.short_name(node), text_tables.node_verdict(node).text
        return Tile(name, self.colours[node.name], verdict, resource, *_shares(node), self.positions[node.name])

    def _draw(self, screen: Screen, node: NodeReport) -> None:
        screen.say(node.message, Style.BOLD)
        draw_node(screen, replace(node, blockers=node.blockers[:_MOST_BLOCKERS]))
        if causes := list(self._causes.get(node.name, ())):
            screen.heading("Causes")
            for title in causes[:_MOST_CAUSES]:
                screen.say(title, lead="- ")
        screen.blank()
        more = ((len(node.blockers) - _MOST_BLOCKERS, "more blocker"), (len(causes) - _MOST_CAUSES, "more cause"))
        if hidden := " and ".join(count(number, noun) for number, noun in more if number > 0):
            screen.say(f"Left out here: {hidden}. This shows all:", Style.DIM)
        screen.say(self._invocation.command("explain", subject_text(Ref("Node", "", node.name))), Style.COMMAND)


def _shares(node: NodeReport) -> tuple[float, float | None]:
    _, share = text_tables.judged_by(node.resources)
    room = share.allocatable or 1
    return share.requested / room, None if share.used is None else share.used / room


def _about(members: list[NodeReport], group: GroupReport | None) -> str:
    limits = f" (min {group.min}, max {group.max})" if group and None not in (group.min, group.max) else ""
    totals = {resource: summed([node.resources[resource] for node in members]) for resource in ("cpu", "memory")}
    resource, _, requested, used = text_tables.fullest(totals)
    return f"{count(len(members), 'node')}{limits} · {resource} {requested} requested" + f", {used} used" * (
        used != "-"
    )
