"""What `defrag` answers. These types are the JSON output and the Python API's result."""

from msgspec import field

from whyscale.paper.changes import Patch
from whyscale.render.data import Document, Part
from whyscale.render.explain.document import Assumption, ClusterReport, GapReport
from whyscale.render.fix.document import ChangeReport


class MoveReport(Part, frozen=True, kw_only=True):
    pod: str
    source: str = field(name="from")
    to: str
    """Where the scheduler puts it under one tie-break. The plan does not depend on that."""
    uid: str
    workload: str


class HoldReport(Part, frozen=True, kw_only=True):
    reason: str
    pod: str | None
    workload: str | None
    message: str


class Fill(Part, frozen=True, kw_only=True):
    """Millicores for CPU, bytes for memory."""

    allocatable: int
    before: int
    after: int


class PlannedNode(Part, frozen=True, kw_only=True):
    name: str
    group: str | None
    """Its NodePool or node group. Null if no autoscaler manages it."""
    drained: bool
    evictions: int
    price: float | None
    requested: dict[str, Fill]
    holds: list[HoldReport]
    """Why it stays."""


class Cost(Part, frozen=True, kw_only=True):
    """Per hour, over the nodes that have a price."""

    now: float
    after: float
    lower_bound: float


class WithFixes(Part, frozen=True, kw_only=True):
    more_nodes: int
    """How many more go than without the changes."""
    changes: list[ChangeReport]
    patches: list[Patch]


class Note(Part, frozen=True, kw_only=True):
    code: str
    nodes: list[str]
    message: str


class DefragPlan(Document, frozen=True, kw_only=True):
    cluster: ClusterReport
    """A plan can be applied only to the `server` that it was made from."""
    answer: str
    nodes_now: int
    nodes_after: int
    lower_bound: int
    """No plan that keeps the same limits, and moves only the pods of the nodes that it empties, leaves fewer nodes."""
    gap: int
    objective: str
    """`price` or `count`."""
    cost: Cost | None
    tie_breaks: int
    """How many rehearsals, each with other tie-breaks, placed every pod."""
    drain: list[str]
    moves: list[MoveReport]
    nodes: list[PlannedNode]
    with_fixes: WithFixes | None
    """Set when the plan is for the cluster as it would be after these changes."""
    warnings: list[Note]
    advice: list[Note]
    """What keeps the cluster from spreading out again."""
    assumptions: list[Assumption]
    gaps: list[GapReport]
