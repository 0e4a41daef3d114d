"""A screen that keeps a report's structure instead of laying it out, so that Markdown and HTML share its sentences."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from whyscale.render.screen import Bar, Screen, Style, Styled, Text, printable

_BULLETS = ("-", "·", "*", "→")


class Heading(NamedTuple):
    text: str
    aside: str


class Paragraph(NamedTuple):
    text: str
    style: Style
    bullet: str
    lead: str
    """Words or a figure set before the text, in place of a bullet."""
    depth: int
    """How many list items it is inside."""


class Listing(NamedTuple):
    """Lines whose layout matters: commands, patches, plots."""

    lines: list[str]

    @property
    def text(self) -> str:
        return textwrap.dedent("\n".join(self.lines))


class Table(NamedTuple):
    header: list[str]
    rows: list[list[Styled]]
    right: Sequence[int]


Block: TypeAlias = Heading | Paragraph | Listing | Table


class Outline(Screen):
    """Every text in `blocks` is printable."""

    def __init__(self) -> None:
        super().__init__(width=100)
        self.blocks: list[Block] = []
        self._open_items: list[int] = []
        self._in_listing = False
        self._section_starts = [("", 0)]

    def sections(self) -> dict[str, list[Block]]:
        """What comes before the first has no title."""
        ends = [start for _, start in self._section_starts[1:]] + [len(self.blocks)]
        sections: dict[str, list[Block]] = {}
        for (title, start), end in zip(self._section_starts, ends, strict=True):
            sections.setdefault(title, []).extend(self.blocks[start:end])
        return sections

    def section(self, title: str) -> None:
        self.blank()
        self._section_starts.append((title, len(self.blocks)))

    def blank(self) -> None:
        self._open_items, self._in_listing = [], False

    def line(self, *parts: Text, indent: int = 0) -> None:
        pieces = list(map(_piece, parts))
        if pieces and pieces[-1].style is Style.COMMAND:
            # What introduces a command must not be copied with it.
            self.say("".join(piece.text for piece in pieces[:-1]).strip())
            pieces, indent = pieces[-1:], 0
        if not (self._in_listing and isinstance(listing := self.blocks[-1], Listing)):
            listing = Listing([])
            self._add(listing)
        listing.lines.append((" " * indent + "".join(piece.text for piece in pieces)).rstrip())
        self._open_items, self._in_listing = [], True

    def say(self, text: str, style: Style = Style.PLAIN, *, indent: int = 0, lead: str = "") -> None:
        if style is Style.COMMAND:
            self.line(lead, Styled(text, style))
        elif text:
            bullet = lead.strip() if lead.strip() in _BULLETS else ""
            while self._open_items and self._open_items[-1] >= indent:
                self._open_items.pop()
            lead = "" if bullet else printable(lead).lstrip()
            self._add(Paragraph(printable(text).strip(), style, bullet, lead, len(self._open_items)))
            if bullet:
                self._open_items.append(indent)

    def heading(self, text: str, aside: str = "") -> None:
        self.blank()
        self._add(Heading(printable(text), printable(aside)))

    def table(
        self, header: Sequence[str], rows: Sequence[Sequence[Text]], *, right: Sequence[int] = (), indent: int = 0
    ) -> None:
        self.blank()
        if rows:
            self._add(Table(list(map(printable, header)), [list(map(_piece, row)) for row in rows], right))

    def _add(self, block: Block) -> None:
        self.blocks.append(block)
        self._in_listing = False


def outline_of(draw: Callable[[Screen], None]) -> list[Block]:
    draw(outline := Outline())
    return outline.blocks


def _piece(part: Text) -> Styled:
    text, style = part if isinstance(part, Styled) else (part, Style.PLAIN)
    return Styled(text if isinstance(text, Bar) else printable(text), style)
