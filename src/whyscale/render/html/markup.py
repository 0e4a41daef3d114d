"""Builds HTML. Whatever is not already `Html` is escaped, so text from a cluster stays text."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from whyscale.render.screen import printable


class Html(str):
    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content] | None"


def joined(content: Content) -> Html:
    return Html(_source(content))


def tag(selector: str, *content: Content, **attributes: object) -> Html:
    """`selector` is our own, such as `div.card.wide`. `data_x` becomes `data-x`, and None leaves an attribute out."""
    name, _, classes = selector.partition(".")
    opening = f'{name} class="{classes.replace(".", " ")}"' if classes else name
    for key, value in attributes.items():
        if value is not None:
            opening += f' {key.replace("_", "-")}="{escape(printable(str(value)))}"'
    return Html(f"<{opening}>" if name in ("meta", "link", "input") else f"<{opening}>{_source(content)}</{name}>")


def _source(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else escape(printable(content), quote=False)
    return "" if content is None else "".join(map(_source, content))
