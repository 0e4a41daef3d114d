"""`explain --all-contexts`: one line for each cluster."""

from collections import Counter
from collections.abc import Iterable

from whyscale.render.data import Document, Part
from whyscale.render.explain.document import Explanation, ForecastReport
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Screen, Style, Styled, Text
from whyscale.render.words import agree, count, listed


class ClusterLine(Part, frozen=True, kw_only=True):
    context: str
    error: str | None = None
    """Why it could not be read. The other fields are then null or empty."""
    server: str | None = None
    answer: str | None = None
    forecast: ForecastReport | None = None
    nodes_held: int | None = None
    """Those that are not busy, and still stay."""
    pending_pods: int | None = None
    first_cause: str | None = None
    findings: dict[str, int] = {}
    """Their number, by severity."""
    gaps: list[str] = []
    """The kinds that could not be read in full."""


class Fleet(Document, frozen=True, kw_only=True):
    answer: str
    clusters: list[ClusterLine]


def cluster_line(context: str, report: Explanation) -> ClusterLine:
    judged = report.forecast.nodes_after is not None
    return ClusterLine(
        context=context,
        server=report.cluster.server,
        answer=report.answer,
        forecast=report.forecast,
        nodes_held=sum(node.state == "held" for node in report.nodes) if judged else None,
        pending_pods=len(report.pending_pods) if judged else None,
        first_cause=next((cause.title for cause in report.causes if cause.nodes or cause.severity != "info"), None),
        findings=dict(sorted(Counter(finding.severity for finding in report.findings).items())),
        gaps=sorted({gap.kind for gap in report.gaps}),
    )


def unread_line(context: str, error: str) -> ClusterLine:
    return ClusterLine(context=context, error=error)


def fleet(lines: Iterable[ClusterLine]) -> Fleet:
    """It gives no total of nodes, since two contexts may lead to one cluster."""
    clusters = sorted(lines, key=lambda line: line.context)
    unread = sum(line.error is not None for line in clusters)
    read = len(clusters) - unread
    answer = f"{count(read, 'context')} {agree(read, 'was', 'were')} read" + f", and {unread:,} could not be" * bool(
        unread
    )
    return Fleet(answer=f"{answer}.", clusters=clusters)


def draw(screen: Screen, report: Fleet, invocation: Invocation) -> None:
    screen.say(report.answer, Style.BOLD)
    screen.blank()
    header = ("CONTEXT", "NODES", "AFTER", "HELD", "PENDING", "FIRST CAUSE")
    screen.table(header, list(map(_row, report.clusters)), right=range(1, 5))
    screen.blank()
    for line in report.clusters:
        if line.error:
            screen.say(f"{line.context}: {line.error}", Style.BAD, lead="* ")
        if line.forecast and line.forecast.hypothetical:
            screen.say(f"{line.context}: no node autoscaler was found, so there is no forecast.", Style.NOTE, lead="* ")
        if line.gaps:
            screen.say(f"{line.context}: {listed(line.gaps)} objects could not be read in full.", Style.NOTE, lead="* ")
    if read := [line for line in report.clusters if not line.error]:
        worst = max(read, key=lambda line: line.nodes_held or 0)
        screen.blank()
        screen.line("Next: ", Styled(invocation.command("explain", "--context", worst.context), Style.COMMAND))


def _row(line: ClusterLine) -> list[Text]:
    if line.forecast is None:
        return [line.context, *"????", Styled("could not be read", Style.BAD)]
    now = None if "Node" in line.gaps else line.forecast.nodes_now
    after = None if line.forecast.hypothetical else line.forecast.nodes_after
    numbers = now, after, line.nodes_held, line.pending_pods
    cause = line.first_cause or ("not judged" if line.nodes_held is None else "-")
    return [line.context, *("?" if number is None else f"{number:,}" for number in numbers), cause]
