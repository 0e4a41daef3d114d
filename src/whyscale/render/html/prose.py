"""What a text renderer draws, as HTML."""

from collections.abc import Callable, Iterable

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
        case Paragraph(text, style, bullet, depth):
            return tag(f"p{_class(style)}{_BULLETS.get(bullet, '.item')}{'.inner' * (depth > 0)}", text)
        case Heading(text, aside):
            return tag("header", tag("h3", text), tag("span.aside", aside) if aside else None)
        case Listing(text=text):
            return tag("pre", ((line, Html("\n")) for line in text.split("\n")))
        case Table(header, rows, right):
            aligned = [".right" * (column in right) for column in range(len(rows[0]))]
            titles = (tag(f"th{side}", title) for side, title in zip(aligned, header, strict=False))
            body = (tag("tr", map(_cell, aligned, row)) for row in rows)
            return tag("div.scroll", tag("table", tag("tr", titles) if header else None, body))


def _cell(side: str, cell: Styled) -> Html:
    content = meter(cell.text.requested, cell.text.used) if isinstance(cell.text, Bar) else cell.text
    return tag(f"td{side}{_class(cell.style)}", content)


def _class(style: Style) -> str:
    return "" if style is Style.PLAIN else f".{style.name.lower()}"
