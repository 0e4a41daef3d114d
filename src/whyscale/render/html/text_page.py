"""A page made of a command's text report: its answer and sections as they are, and pictures in place of its plots."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from whyscale.render.html.lists import long_list
from whyscale.render.html.markup import Content, Html, tag
from whyscale.render.html.page import Page, Section
from whyscale.render.html.prose import blocks_html, table_head, table_rows
from whyscale.render.outline import Block, Heading, Listing, Outline, Paragraph, Table
from whyscale.render.screen import Screen, Style

_CARDS_SHOWN, _ROWS_SHOWN = 5, 15
_SECTION_BYTES = 600_000


def text_page(title: str, draw: Callable[[Screen], None], summary: Content, pictures: Mapping[str, Content]) -> Page:
    """`pictures` are keyed by the section whose text each replaces."""
    draw(outline := Outline())
    sections = outline.sections()
    opening = sections.pop("")
    at, answer = next((at, b) for at, b in enumerate(opening) if isinstance(b, Paragraph) and b.style is Style.BOLD)
    about = " · ".join(block.lead + block.text for block in opening[:at] if isinstance(block, Paragraph))
    shown = [
        Section(name, pictures.get(name) or _content(blocks[_repeats(name, blocks[0]) :]))
        for name, blocks in sections.items()
        if blocks or pictures.get(name)
    ]
    return Page(title, about, answer.text, [blocks_html(opening[at + 1 :]), summary], shown)


def _repeats(title: str, block: Block) -> bool:
    return isinstance(block, Heading) and block == Heading(title, "")


def _content(blocks: list[Block]) -> Html:
    """A card for each heading, or one card whose rows can be searched."""
    cards = list(_split(blocks))
    body = blocks[isinstance(blocks[0], Heading) :]
    if len(cards) == 1 and len(rows := _rows(body)) > _ROWS_SHOWN:
        head = table_head(body[0]) if len(body) == 1 and isinstance(body[0], Table) else None
        content = long_list(rows, len(rows), "rows", shown=_ROWS_SHOWN, budget=_SECTION_BYTES, table_head=head)
        return tag("div.card", blocks_html(blocks[: len(blocks) - len(body)]), content)
    entries = (tag("article.card", blocks_html(card)) for card in cards)
    return long_list(entries, len(cards), "entries", shown=_CARDS_SHOWN, budget=_SECTION_BYTES)


def _split(blocks: list[Block]) -> Iterator[list[Block]]:
    headed = isinstance(blocks[0], Heading)
    starts = [at for at, block in enumerate(blocks) if isinstance(block, Heading)] if headed else [0]
    return (blocks[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))


def _rows(body: Sequence[Block]) -> list[Html]:
    match body:
        case [Table() as table]:
            return list(table_rows(table))
        case [Listing(lines)]:
            return [tag("p.mono", line) for line in lines]
    stands_alone = all(isinstance(block, Paragraph) and block.lead for block in body)
    return [blocks_html([block]) for block in body] if stands_alone else []
