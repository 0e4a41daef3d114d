"""Every node as a tile, by pool. A tile shows what is requested and used, and opens the node's evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from whyscale.render.html.lists import packed
from whyscale.render.html.markup import Html, tag
from whyscale.render.html.meter import levels, meter
from whyscale.render.words import count, percent

_MOST_WITH_NAMES, _MOST_LARGE = 24, 600
_EVIDENCE_BYTES = 1_300_000
_LONGEST_TITLE = 120


class Tile(NamedTuple):
    name: str
    colour: str
    """A key of the legend, and a class in the style sheet."""
    verdict: str
    resource: str
    requested: float
    used: float | None
    evidence: int
    """Its position among the evidence."""


class Pool(NamedTuple):
    name: str
    about: str
    tiles: Sequence[Tile]


def node_map(pools: Sequence[Pool], legend: Mapping[str, str], evidence: Iterable[Html], key: Html) -> Html:
    """`evidence` is lazy, with the most important first. `key` says how to read a tile."""
    colours = Counter(tile.colour for pool in pools for tile in pool.tiles)
    total = colours.total()
    size = "named" if total <= _MOST_WITH_NAMES else "large" if total <= _MOST_LARGE else "small"
    filters = (
        tag(f"button.chip.{colour}", words, " ", tag("b", f"{colours[colour]:,}"), value=colour, aria_pressed="false")
        for colour, words in legend.items()
        if colours[colour]
    )
    pack, kept = packed(evidence, _EVIDENCE_BYTES)
    missing = f"The evidence for {count(total - kept, 'node')} is left out to keep this page small; -o json has it."
    return tag(
        f"div.map.card.{size}",
        tag("div.legend", filters, tag("button.chip.clear", hidden="")),
        (_pool(pool, named=size == "named") for pool in pools),
        tag("p.key", key, tag("span", "Click a node for its evidence; arrow keys move between nodes.")),
        pack,
        tag("p.left-out", missing) if kept < total else None,
    )


def _pool(pool: Pool, *, named: bool) -> Html:
    tiles = (_named_tile(tile) if named else _small_tile(tile) for tile in pool.tiles)
    return tag("div.pool", tag("header", tag("h3", pool.name), tag("span.aside", pool.about)), tag("div.tiles", tiles))


def _small_tile(tile: Tile) -> Html:
    title = f"{tile.name[-_LONGEST_TITLE:]}: {tile.verdict[:_LONGEST_TITLE]}"
    return tag(f"button.{tile.colour}.{levels(tile.requested, tile.used)}", value=tile.evidence, title=title)


def _named_tile(tile: Tile) -> Html:
    used = "" if tile.used is None else f", {percent(tile.used)} used"
    return tag(
        f"button.{tile.colour}",
        tag("b", tile.name),
        tag("span.verdict", tile.verdict),
        meter(tile.requested, tile.used),
        tag("small", f"{tile.resource} {percent(tile.requested)} requested{used}"),
        value=tile.evidence,
    )
