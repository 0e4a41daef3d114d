"""`logs`: the autoscaler's last word on each node and pod."""

from whyscale.cluster import testimony as said
from whyscale.kube.times import rfc3339
from whyscale.render.data import Document, Part
from whyscale.render.explain.document import BlockerReport
from whyscale.render.screen import Screen, Style
from whyscale.render.words import agree, count, listed

_FEW = 10
_ONLY_IN_EVENTS = (
    "Karpenter says why it keeps a node only in Events. To read those too, save them with "
    "`kubectl get events -A --field-selector source=karpenter -o json`."
)


class LoggedNode(Part, frozen=True, kw_only=True):
    name: str
    state: str
    """`kept`, `eligible`, `unneeded`, `removing`, `removed` or `removal-failed`."""
    blockers: list[BlockerReport]
    utilization: float | None
    time: str | None
    origin: str
    message: str


class LoggedPod(Part, frozen=True, kw_only=True):
    pod: str
    state: str
    """`triggered`, `refused` or `unschedulable`."""
    scale_up: dict[str, int]
    groups: dict[str, str]
    time: str | None
    origin: str
    message: str


class LogSummary(Document, frozen=True, kw_only=True):
    answer: str
    version: str | None
    nodes: list[LoggedNode]
    pods: list[LoggedPod]
    notes: list[str]
    lines_read: int
    lines_skipped: int


def log_summary(testimony: said.Testimony) -> LogSummary:
    def when(statement: said.Statement) -> str | None:
        """A text log has no year, so none is shown: `--MM-DD` is ISO 8601's form for that."""
        if statement.time is None:
            return None
        return rfc3339(statement.time) if testimony.year_known else f"-{rfc3339(statement.time)[4:-1]}"

    nodes = [
        LoggedNode(
            name=node.name,
            state=node.state,
            blockers=[BlockerReport(reason=node.reason, pod_reason=node.pod_reason, pod=node.pod, message=node.quote)]
            if node.reason
            else [],
            utilization=node.utilization,
            time=when(node),
            origin=node.origin,
            message=node.quote,
        )
        for node in testimony.nodes.values()
    ]
    pods = [
        LoggedPod(
            pod=pod.key,
            state=pod.state,
            scale_up={increase.group: increase.nodes for increase in pod.scale_up},
            groups=pod.groups,
            time=when(pod),
            origin=pod.origin,
            message=pod.quote,
        )
        for pod in testimony.pods.values()
    ]
    found = [count(len(things), noun) for things, noun in ((nodes, "node"), (pods, "pending pod")) if things]
    lacks_events = testimony.shows_karpenter and not any(node.blockers for node in nodes)
    return LogSummary(
        answer=f"The log has the autoscaler's word on {listed(found)}." if found else "The log holds no verdicts.",
        version=testimony.version,
        nodes=nodes,
        pods=pods,
        notes=log_notes(testimony) + [_ONLY_IN_EVENTS] * lacks_events,
        lines_read=testimony.lines_read,
        lines_skipped=testimony.lines_skipped,
    )


def log_notes(testimony: said.Testimony) -> list[str]:
    notes = [f"{group or 'The autoscaler'}: {trouble.quote}" for group, trouble in testimony.troubles.items()]
    if testimony.cooldown and testimony.cooldown.active:
        notes.append("Scale-down was in cooldown at the end of the log.")
    if number := testimony.unresolved:
        notes.append(
            f"{count(number, 'more node')} {agree(number, 'was', 'were')} ignored as recently unremovable, "
            "for a reason given before this log begins. The autoscaler repeats it every 5 minutes: capture that much."
        )
    if testimony.verbosity_needed:
        notes.append(
            f"This log is too quiet to hold every verdict: run the autoscaler with --v={testimony.verbosity_needed}."
        )
    return notes


def draw(screen: Screen, summary: LogSummary, *, everything: bool = False) -> None:
    version = [f"Cluster Autoscaler {summary.version}"] if summary.version else []
    lines = f"{count(summary.lines_read, 'line')} read, {summary.lines_skipped:,} of them skipped"
    screen.say(" · ".join([*version, lines]), Style.DIM)
    screen.blank()
    screen.say(summary.answer, Style.BOLD)
    groups: dict[str, list[tuple[str, LoggedNode | LoggedPod]]] = {}
    for node in summary.nodes:
        reasons = "".join(f": {blocker.pod_reason or blocker.reason}" for blocker in node.blockers)
        groups.setdefault(f"Nodes {node.state}{reasons}", []).append((node.name, node))
    for pod in summary.pods:
        titles = {"triggered": "Pods that triggered a scale-up", "refused": "Pods that no group can help"}
        groups.setdefault(titles.get(pod.state, "Pods seen pending"), []).append((pod.pod, pod))
    for title, entries in groups.items():
        screen.heading(title, f"{len(entries):,}")
        for name, entry in entries if everything else entries[:_FEW]:
            screen.say(f"{name}  {(entry.time or '').removeprefix('--')}", indent=3)
            reasons_by_group = entry.groups if isinstance(entry, LoggedPod) else {}
            for detail in [f"{group}: {reason}" for group, reason in reasons_by_group.items()] or [entry.message]:
                screen.say(detail, Style.DIM, indent=5)
        if not everything and len(entries) > _FEW:
            screen.say(f"and {len(entries) - _FEW:,} more; --all lists them", Style.DIM, indent=3)
    screen.blank()
    for note in summary.notes:
        screen.say(note, Style.NOTE, lead="* ")
