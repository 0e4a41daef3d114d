"""The autoscaler's own word: the last thing that it said of each node and pod, in its logs or its Events."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, TypeVar

import msgspec

NodeState: TypeAlias = Literal["kept", "eligible", "unneeded", "removing", "removed", "removal-failed"]
"""`eligible`: under the threshold, with no later word. `unneeded`: removable, and waiting out its timer."""


class Statement(msgspec.Struct, frozen=True, kw_only=True):
    quote: str
    """The message as the autoscaler wrote it. It is text from a cluster: escape it before showing it."""
    time: float | None = None
    """A text log gives no year: see `Testimony.year_known`."""
    origin: str = ""
    """`FILE:LINE`, `Event` or `taint`."""


class NodeVerdict(Statement, frozen=True, kw_only=True):
    name: str
    state: NodeState
    reason: str | None = None
    """Upstream's UnremovableReason, when the node is kept."""
    pod_reason: str | None = None
    """Upstream's BlockingPodReason."""
    pod: str | None = None
    """The pod that blocks or has no place: `namespace/name`, or the name alone where upstream gives no more."""
    utilization: float | None = None
    resource: str | None = None
    """The resource that `utilization` measures."""
    unneeded_since: float | None = None


class Increase(msgspec.Struct, frozen=True):
    group: str
    nodes: int


class PodVerdict(Statement, frozen=True, kw_only=True):
    key: str
    """`namespace/name`, or the name alone where upstream gives no more."""
    state: Literal["triggered", "refused", "unschedulable"]
    """`unschedulable`: seen to be pending, with no word of what followed."""
    scale_up: tuple[Increase, ...] = ()
    groups: dict[str, str] = {}
    """Why each group cannot help, by its id."""
    reasons: dict[str, int] = {}
    """An Event names no groups: how many gave each reason."""


class Trouble(Statement, frozen=True, kw_only=True):
    """A failed scale-up or a backoff."""

    group: str
    """Its id; empty for what concerns the whole autoscaler."""


class Cooldown(Statement, frozen=True, kw_only=True):
    active: bool
    last_scale_up: float | None = None
    last_scale_down: float | None = None
    last_scale_down_failure: float | None = None


class Testimony(msgspec.Struct, frozen=True, kw_only=True):
    __test__ = False  # pytest collects every class whose name starts with Test.

    nodes: dict[str, NodeVerdict] = {}
    """Sorted by name."""
    pods: dict[str, PodVerdict] = {}
    """Sorted by key."""
    cooldown: Cooldown | None = None
    troubles: dict[str, Trouble] = {}
    """Sorted by group."""
    version: str | None = None
    start: float | None = None
    end: float | None = None
    year_known: bool = True
    """False when the year of the times is a guess, so show them without it."""
    shows_karpenter: bool = False
    """Whether a saved log held anything of Karpenter's, even if no verdict."""
    lines_read: int = 0
    lines_skipped: int = 0
    """Of `lines_read`, those that hold nothing that whyscale reads."""
    unresolved: int = 0
    """Nodes that the last loop ignored as recently unremovable, for a reason given before the log begins."""
    verbosity_needed: int | None = None
    """The `--v` that would show the verdicts which this log is too quiet to hold."""


S = TypeVar("S", bound=Statement)


def latest(first: S | None, second: S) -> S:
    """The second wins a tie, and a statement with a time wins over one without."""
    return first if first and (first.time or 0) > (second.time or 0) else second


def collect(statements: Iterable[Statement]) -> Testimony:
    """The last of what was said about each subject."""
    ordered = sorted(statements, key=lambda said: (said.time or 0, said.quote, said.origin))
    times = [said.time for said in ordered if said.time is not None]
    return Testimony(
        nodes=dict(sorted({said.name: said for said in ordered if isinstance(said, NodeVerdict)}.items())),
        pods=dict(sorted({said.key: said for said in ordered if isinstance(said, PodVerdict)}.items())),
        cooldown=next((said for said in reversed(ordered) if isinstance(said, Cooldown)), None),
        troubles=dict(sorted({said.group: said for said in ordered if isinstance(said, Trouble)}.items())),
        start=min(times, default=None),
        end=max(times, default=None),
    )


def _merged(first: dict[str, S], second: dict[str, S]) -> dict[str, S]:
    return dict(sorted((first | {key: latest(first.get(key), said) for key, said in second.items()}).items()))


def merge(first: Testimony, second: Testimony) -> Testimony:
    """For each node and pod, the later word."""
    earlier, later = sorted((first, second), key=lambda testimony: testimony.end or 0)
    times = [time for time in (first.start, first.end, second.start, second.end) if time is not None]
    return Testimony(
        nodes=_merged(first.nodes, second.nodes),
        pods=_merged(first.pods, second.pods),
        cooldown=latest(first.cooldown, second.cooldown) if second.cooldown else first.cooldown,
        troubles=_merged(first.troubles, second.troubles),
        version=later.version or earlier.version,
        start=min(times, default=None),
        end=max(times, default=None),
        year_known=first.year_known and second.year_known,
        shows_karpenter=first.shows_karpenter or second.shows_karpenter,
        lines_read=first.lines_read + second.lines_read,
        lines_skipped=first.lines_skipped + second.lines_skipped,
        unresolved=later.unresolved or earlier.unresolved,
        verbosity_needed=later.verbosity_needed or earlier.verbosity_needed,
    )
