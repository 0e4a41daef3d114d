"""What `fix` answers. These types are the JSON output and the Python API's result."""

from whyscale.paper.changes import Patch
from whyscale.render.data import Document, Part
from whyscale.render.explain.document import Assumption, ClusterReport, GapReport


class ChangeReport(Part, frozen=True, kw_only=True):
    code: str
    subject: str
    summary: str
    risk: str


class FixReport(Part, frozen=True, kw_only=True):
    codes: list[str]
    subjects: list[str]
    title: str
    risk: str
    risk_level: str
    """`low`, `medium` or `high`."""
    nodes_freed: int
    """Beyond the fixes before it; for an alternative, on its own. Negative when a repaired HPA needs more nodes."""
    cores_freed: float
    memory_freed: int
    """Bytes."""
    hourly_saving: float | None
    """Null unless the settings give a price for every node concerned."""
    exact: bool
    """False on a large cluster, where the figures are this fix's share of what a run of fixes frees."""
    needed: bool
    """False if it neither frees a node nor repairs an HPA."""
    changes: list[ChangeReport]
    """They work only together."""
    notes: list[str]
    patches: list[Patch]


class WithheldReport(Part, frozen=True, kw_only=True):
    """Something that holds a node, and for which no patch is offered."""

    code: str
    subject: str
    reason: str
    message: str


class FixForecast(Part, frozen=True, kw_only=True):
    nodes_now: int
    nodes_without_fixes: int | None
    """Null, like `nodesAfter`, when the input does not hold all the nodes and pods."""
    nodes_after: int | None


class FixPlan(Document, frozen=True, kw_only=True):
    cluster: ClusterReport
    subject: str | None
    answer: str
    fixes: list[FixReport]
    """In the order to apply them."""
    alternatives: list[FixReport]
    """Other ways to the same end. They are not part of the forecast."""
    withheld: list[WithheldReport]
    forecast: FixForecast
    caveats: list[str]
    assumptions: list[Assumption]
    gaps: list[GapReport]
