"""Results to stdout, progress to stderr."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

import click

from whyscale.cli.options import SEVERITIES
from whyscale.progress import Progress, silent
from whyscale.render.screen import Screen, printable

if TYPE_CHECKING:
    from whyscale.render.data import Document
    from whyscale.render.html.page import Page

Draw: TypeAlias = Callable[[Screen], None]

_WIDEST = 110
_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1


def emit(document: "Document", output: str, draw: Draw, page: "Callable[[Draw], Page] | None" = None) -> None:
    """`draw` makes the text form, which Markdown follows. A command that offers HTML gives `page`, which may too."""
    from whyscale.render.data import json_chunks, yaml_chunks

    if output == "text":
        screen = new_screen()
        draw(screen)
        write(str(screen))
    elif output == "markdown":
        from whyscale.render.markdown import markdown

        write(markdown(draw))
    elif output == "html" and page:
        from whyscale.render.html.page import html

        write(html(page(draw)))
    else:
        write(json_chunks(document) if output == "json" else yaml_chunks(document))


def new_screen() -> Screen:
    on_terminal = sys.stdout.isatty()
    color = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(min(shutil.get_terminal_size().columns, _WIDEST), color=color)


def write(text: str | Iterable[str]) -> None:
    """Always UTF-8, so that the same input gives the same bytes under any locale."""
    try:
        sys.stdout.buffer.writelines(map(str.encode, [text] if isinstance(text, str) else text))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def exit_status(severities: Iterable[str], fail_on: str | None) -> int:
    return int(fail_on is not None and any(found in SEVERITIES[SEVERITIES.index(fail_on) :] for found in severities))


@contextmanager
def progress_line() -> Iterator[Progress]:
    """One line that rewrites itself, on a terminal only, and only once the work has proved slow."""
    if not sys.stderr.isatty():
        yield silent
        return
    due, drawn = time.monotonic() + _QUIET_SECONDS, False

    def show(stage: str, done: int, total: int | None = None) -> None:
        nonlocal due, drawn
        if (now := time.monotonic()) >= due:
            due, drawn = now + _REDRAW_SECONDS, True
            figure = f"{done / total:.0%}" if total else f"{done:,}"
            room = shutil.get_terminal_size().columns - len(figure) - 3
            click.echo(f"\r{printable(stage)[:room]}: {figure}\x1b[K", nl=False, err=True)

    try:
        yield show
    finally:
        if drawn:
            click.echo("\r\x1b[K", nl=False, err=True)
