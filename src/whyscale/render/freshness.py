"""How far the monitor's answer can be trusted just now."""

from whyscale.render.data import Part
from whyscale.render.html.markup import Html, tag
from whyscale.render.html.page import Page


class Freshness(Part, frozen=True, kw_only=True):
    status: str
    """`ok`, `stale`, or `starting` while there has been no answer."""
    refreshed_at: str | None
    error: str | None
    """Why the answer is not newer."""


def banner(freshness: Freshness) -> Html:
    when, version = freshness.refreshed_at, f"{freshness.status} {freshness.refreshed_at or ''}"
    if freshness.status == "ok":
        links = tag("a", "JSON", href="report.json"), " · ", tag("a", "metrics", href="metrics")
        return tag("p", f"Refreshed at {when} · ", links, id="freshness", data_version=version)
    warning = f"Stale: this answer is from {when}." if when else "There is no answer yet."
    return tag("p.stale", tag("b", warning), " ", freshness.error, id="freshness", data_version=version, role="alert")


WAITING = Page("Waiting", "", "Reading the cluster.", tag("p", "This page reloads when there is an answer."), [])
