"""Requested beside used. The page's policy forbids inline styles, so each whole percentage has a class."""

from whyscale.render.html.markup import Html, tag

LEVEL_RULES = "".join(f".r{n}{{--requested:{n}%}}.u{n}{{--used:{n}%}}" for n in range(101))


def levels(requested: float, used: float | None) -> str:
    """Classes for a selector."""
    return f"r{_level(requested)}.u{_level(used or 0)}"


def meter(requested: float, used: float | None) -> Html:
    return tag(f"span.meter.{levels(requested, used)}")


def _level(share: float) -> int:
    return min(100, max(round(share * 100), int(share > 0)))
