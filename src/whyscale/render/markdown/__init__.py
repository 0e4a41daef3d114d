"""Any text report as GitHub Flavored Markdown, for a ticket or a pull request."""

import textwrap
from collections.abc import Callable, Iterable

from whyscale.render.markdown.escaping import code, fence, inline, paragraph
from whyscale.render.outline import Block, Heading, Listing, Outline, Paragraph, Table
from whyscale.render.screen import Screen, Style, Styled, is_bar


def markdown(draw: Callable[[Screen], None]) -> str:
    draw(outline := Outline())
    return "\n\n".join(map(_block, outline.blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, aside):
            return f"### {inline(text)}" + (f"\n\n{code(aside)}" if aside else "")
        case Paragraph(text, style, bullet, depth):
            words = f"**{inline(text)}**" if style is Style.BOLD else paragraph(text)
            mark = {"": "", "*": r"- \* ", "→": "- → "}.get(bullet, "- ")
            return "  " * depth + mark + words
        case Listing(lines):
            text = textwrap.dedent("\n".join("".join(piece.text for piece in line).rstrip() for line in lines))
            return f"{fence(text, 3)}\n{text}\n{fence(text, 3)}"
        case Table(header, rows, right):
            columns = range(len(rows[0]))
            rule = _row("--:" if column in right else "---" for column in columns)
            titles = _row(map(inline, header or [""] * len(columns)))
            return "\n".join([titles, rule, *(_row(map(_cell, row)) for row in rows)])


def _cell(cell: Styled) -> str:
    return code(cell.text) if is_bar(cell.text) else inline(cell.text)


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
