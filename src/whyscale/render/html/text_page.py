"""A page made of a command's text report: its answer and sections as they are, and pictures in place of its plots."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

from whyscale.render.html.lists import long_list
from whyscale.render.html.markup import Content, Html, tag
from whyscale.render.html.page import Page, Section
from whyscale.render.html.prose import blocks_html, table_head, table_rows
from whyscale.render.outline import Block, Heading, Listing, Outline, Paragraph, Table
from whyscale.render.screen import Screen, Style

_CARDS_SHOWN, _ROWS_SHOWN, _LONGEST_CARD = 5, 15, 60
_SECTION_BYTES = 800_000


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
    """One card whose rows can be searched, or else a card for each heading."""
    body = blocks[isinstance(blocks[0], Heading) :]
    if len(rows := _rows(body)) > _ROWS_SHOWN:
        head = table_head(body[0]) if isinstance(body[0], Table) else None
        content = long_list(rows, len(rows), "rows", shown=_ROWS_SHOWN, budget=_SECTION_BYTES, table_head=head)
        return tag("div.card", blocks_html(blocks[: len(blocks) - len(body)]), content)
    cards = _cards(blocks)
    entries = (tag("article.card", blocks_html(card)) for card in cards)
    return long_list(entries, len(cards), "entries", shown=_CARDS_SHOWN, budget=_SECTION_BYTES)


def _cards(blocks: list[Block]) -> list[list[Block]]:
    """A long card goes on in the next, so that the list's budget holds whatever the report draws."""
    cards: list[list[Block]] = [[]]
    headed, length = isinstance(blocks[0], Heading), 0
    for piece, rows in chain.from_iterable(map(_pieces, blocks)):
        if length and ((headed and isinstance(piece, Heading)) or length >= _LONGEST_CARD):
            cards.append([])
            length = 0
        cards[-1].append(piece)
        length += rows
    return cards


def _pieces(block: Block) -> Iterator[tuple[Block, int]]:
    """Each with its number of rows."""
    if isinstance(block, Listing):
        for start in range(0, len(block.lines), _LONGEST_CARD):
            yield Listing(lines := block.lines[start : start + _LONGEST_CARD]), len(lines)
    elif isinstance(block, Table):
        for start in range(0, len(block.rows), _LONGEST_CARD):
            yield block._replace(rows=(rows := block.rows[start : start + _LONGEST_CARD])), len(rows)
    else:
        yield block, 1


def _rows(body: Sequence[Block]) -> list[Html]:
    match body:
        case [Table() as table]:
            return list(table_rows(table))
        case [Listing(lines)]:
            return [tag("p.mono", line) for line in lines]
    stands_alone = all(isinstance(block, Paragraph) and block.lead for block in body)
    return [blocks_html([block]) for block in body] if stands_alone else []
