"""What a text renderer draws, as HTML."""

from collections.abc import Callable, Iterable, Iterator

from whyscale.render.html.markup import Html, joined, tag
from whyscale.render.html.meter import meter
from whyscale.render.outline import Block, Heading, Listing, Paragraph, Table, outline_of
from whyscale.render.screen import Bar, Screen, Style, Styled

_BULLETS = {"": "", "*": ".item.doubt", "→": ".item.advice"}


def prose(draw: Callable[[Screen], None]) -> Html:
    return blocks_html(outline_of(draw))


def blocks_html(blocks: Iterable[Block]) -> Html:
    return joined(map(_block, blocks))


def _block(block: Block) -> Html:
    match block:
        case Paragraph(text, style, bullet, lead, depth):
            words = tag("b.lead", lead) if lead else None, text
            return tag(f"p{_class(style)}{_BULLETS.get(bullet, '.item')}{'.inner' * (depth > 0)}", words)
        case Heading(text, aside):
            return tag("header", tag("h3", text), tag("span.aside", aside) if aside else None)
        case Listing(text=text):
            return tag("pre", ((line, Html("\n")) for line in text.split("\n")))
        case Table():
            return tag("div.scroll", tag("table", table_head(block), table_rows(block)))


def table_head(table: Table) -> Html:
    titles = (tag(f"th{side}", title) for side, title in zip(_sides(table), table.header, strict=False))
    return tag("thead", tag("tr", titles) if table.header else None)


def table_rows(table: Table) -> Iterator[Html]:
    sides = _sides(table)
    return (tag("tr", map(_cell, sides, row)) for row in table.rows)


def _sides(table: Table) -> list[str]:
    return [".right" * (column in table.right) for column in range(len(table.rows[0]))]


def _cell(side: str, cell: Styled) -> Html:
    content = meter(cell.text.requested, cell.text.used) if isinstance(cell.text, Bar) else cell.text
    return tag(f"td{side}{_class(cell.style)}", content)


def _class(style: Style) -> str:
    return "" if style is Style.PLAIN else f".{style.name.lower()}"
