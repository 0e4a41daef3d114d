"""Text for a terminal. Everything passes through here, so nothing from a cluster can act as a control sequence."""

import re
import textwrap
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

# C0 and C1 controls, and the characters that reorder text, break lines or hide.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")


class Style(Enum):
    PLAIN = ""
    BOLD = "1"
    DIM = "2"
    BAD = "31"
    GOOD = "32"
    NOTE = "33"
    COMMAND = "36"


class Styled(NamedTuple):
    text: str
    style: Style


Text: TypeAlias = str | Styled


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


class Bar(str):
    """Keeps its figures, for a page that can draw them better."""

    requested: float
    used: float | None


def bar(requested: float, used: float | None, width: int = 10) -> Bar:
    """Solid for what is used, shaded for the rest of what is requested."""

    def cells(share: float) -> int:
        return min(width, max(round(share * width), share > 0))

    solid = cells(used or 0)
    drawn = Bar(("█" * solid + "░" * (cells(requested) - solid)).ljust(width, "·"))
    drawn.requested, drawn.used = requested, used
    return drawn


class Screen:
    def __init__(self, width: int = 80, *, color: bool = False) -> None:
        self.width = max(width, 40)
        self._color = color
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self._lines).strip("\n") + "\n"

    def section(self, title: str) -> None:
        """Names what follows, for a page. A terminal shows nothing of it."""

    def blank(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def line(self, *parts: Text, indent: int = 0) -> None:
        """Never wrapped, as a command that will be copied must not be."""
        self._lines.append((" " * indent + "".join(map(self._painted, parts))).rstrip())

    def say(self, text: str, style: Style = Style.PLAIN, *, indent: int = 0, lead: str = "") -> None:
        """A wrapped paragraph; later lines hang under the text, not under `lead`."""
        room = max(self.width - indent - len(lead), 20)
        text = printable(text)
        lines = (
            [text] if len(text) <= room else textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
        )
        for position, line in enumerate(lines):
            self.line(" " * len(lead) if position else lead, Styled(line, style), indent=indent)

    def heading(self, text: str, aside: str = "") -> None:
        """`aside` goes at the right margin, or below if there is no room."""
        self.blank()
        gap = self.width - len(printable(text)) - len(printable(aside))
        if aside and gap >= 2:
            self.line(Styled(text, Style.BOLD), " " * gap, Styled(aside, Style.DIM))
        else:
            self.say(text, Style.BOLD)
            if aside:
                self.say(aside, Style.DIM, indent=3)

    def table(
        self, header: Sequence[str], rows: Sequence[Sequence[Text]], *, right: Sequence[int] = (), indent: int = 0
    ) -> None:
        """The first column gives way, in its middle, when the table is too wide."""
        table = [[Styled(cell, Style.DIM) for cell in header]] * bool(header) + [
            list(map(_styled, row)) for row in rows
        ]
        table = [[Styled(printable(cell.text), cell.style) for cell in row] for row in table]
        widths = [max(len(cell.text) for cell in column) for column in zip(*table, strict=True)]
        excess = indent + sum(widths) + 2 * (len(widths) - 1) - self.width
        if widths and excess > 0:
            widths[0] = min(widths[0], max(widths[0] - excess, 16))
        for row in table:
            parts: list[Text] = []
            for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
                text = _shortened(cell.text, width)
                padding = " " * (width - len(text))
                shown = Styled(text, cell.style)
                parts += (padding, shown, "  ") if column in right else (shown, padding, "  ")
            self.line(*parts, indent=indent)

    def _painted(self, part: Text) -> str:
        text, style = _styled(part)
        text = printable(text)
        return f"\x1b[{style.value}m{text}\x1b[0m" if self._color and style.value and text else text


def _styled(part: Text) -> Styled:
    return part if isinstance(part, Styled) else Styled(part, Style.PLAIN)


def _shortened(text: str, width: int) -> str:
    """Generated names differ at their end."""
    if len(text) <= width:
        return text
    head = (width - 1) // 3
    return f"{text[:head]}…{text[head + 1 - width :]}"
