"""Any text report as GitHub Flavored Markdown, for a ticket or a pull request."""

from collections.abc import Callable, Iterable

from whyscale.render.markdown.escaping import code, fence, inline, paragraph
from whyscale.render.outline import Block, Heading, Listing, Paragraph, Table, outline_of
from whyscale.render.screen import Bar, Screen, Style, Styled


def markdown(draw: Callable[[Screen], None]) -> str:
    return "\n\n".join(map(_block, outline_of(draw))) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, aside):
            return f"### {inline(text)}" + (f"\n\n{code(aside)}" if aside else "")
        case Paragraph(text, style, bullet, lead, depth):
            words = f"**{inline(lead + text)}**" if style is Style.BOLD else paragraph(lead + text)
            mark = {"": "", "*": r"- \* ", "→": "- → "}.get(bullet, "- ")
            return "  " * depth + mark + words
        case Listing(text=text):
            return f"{fence(text, 3)}\n{text}\n{fence(text, 3)}"
        case Table(header, rows, right):
            columns = range(len(rows[0]))
            rule = _row("--:" if column in right else "---" for column in columns)
            titles = _row(map(inline, header or [""] * len(columns)))
            return "\n".join([titles, rule, *(_row(map(_cell, row)) for row in rows)])


def _cell(cell: Styled) -> str:
    return code(cell.text) if isinstance(cell.text, Bar) else inline(cell.text)


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
