"""What every page shares: the frame, its styles and script, and the policy that allows nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from whyscale.render.html.markup import Content, Html, joined, tag
from whyscale.render.html.meter import LEVEL_RULES


class Section(NamedTuple):
    title: str
    content: Content
    aside: str = ""

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")


class Page(NamedTuple):
    title: str
    about: str
    """Which cluster, and when."""
    answer: str
    summary: Content
    sections: Sequence[Section]


class Frame(NamedTuple):
    """A page's source, cut where the monitor says how fresh it is."""

    top: str
    rest: str


def html(page: Page) -> str:
    return "".join(frame(page))


def frame(page: Page, *, served: bool = False) -> Frame:
    """Only a `served` page may ask anything of the network, and then only of its own server."""
    style, script = _asset("page.css") + LEVEL_RULES, _asset("page.js")
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:; "
    policy += "base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * served
    icon = base64.b64encode(_asset("icon.svg").encode()).decode()
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{page.title} · whyscale"),
        tag("link", rel="icon", href=f"data:image/svg+xml;base64,{icon}"),
        tag("style", Html(style)),
    )
    rest = joined([_main(page), _panel(), tag("script", Html(script))])
    return Frame(f'<!doctype html>\n<html lang="en">{head}<body>{_bar(page)}', f"{rest}</body></html>\n")


def stat(label: str, value: Content, *detail: Content) -> Html:
    return tag("div.stat", tag("span.label", label), tag("strong", value), detail)


def change(before: int, after: int | None) -> str:
    return f"{before:,}" if after in (None, before) else f"{before:,} → {after:,}"


def _bar(page: Page) -> Html:
    return tag(
        "header.bar",
        tag("span.brand", Html(_asset("icon.svg")), "whyscale"),
        tag("nav", (tag("a", section.title, href=f"#{section.anchor}") for section in page.sections)),
        tag("input", id="search", type="search", placeholder="Search  /", aria_label="Search", autocomplete="off"),
        tag("button", "◐", id="theme", title="Switch between light and dark", aria_label="Switch theme"),
    )


def _main(page: Page) -> Html:
    return tag(
        "main",
        tag("p.about", page.about),
        tag("h1", page.answer),
        page.summary,
        tag("noscript", tag("p.left-out", "Search, each node's evidence and the rest of long lists need JavaScript.")),
        map(_section, page.sections),
    )


def _section(section: Section) -> Html:
    heading = tag("header", tag("h2", section.title), tag("span.aside", section.aside), tag("output.found"))
    return tag("section", heading, section.content, id=section.anchor)


def _panel() -> Html:
    close = tag("button", "×", id="close", aria_label="Close")
    return tag(
        "aside", close, tag("div", id="evidence"), id="panel", aria_label="Evidence", aria_live="polite", hidden=""
    )


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
