"""What `what-if` answers. These types are the JSON output and the Python API's result."""

from whyscale.render.data import Document, Part
from whyscale.render.explain.document import Explanation
from whyscale.render.findings import FindingReport


class EffectReport(Part, frozen=True, kw_only=True):
    """Something that a controller does about the change, or fails to."""

    what: str
    subject: str
    message: str


class Shift(Part, frozen=True, kw_only=True):
    before: int
    after: int


class CostShift(Part, frozen=True, kw_only=True):
    before: float
    after: float


class Comparison(Document, frozen=True, kw_only=True):
    answer: str
    replicas: dict[str, Shift]
    """By workload, where the count changes."""
    groups: dict[str, Shift]
    """Each group's nodes once the autoscaler is at rest, where that changes."""
    stuck_pods: Shift | None
    """Pods that are still pending then. Null when the input does not hold all the nodes and pods."""
    hourly_cost: CostShift | None
    """Of the nodes at rest that have a price. Null if none has, or if one that comes or goes has none."""
    new_findings: list[FindingReport]
    resolved_findings: list[FindingReport]
    effects: list[EffectReport]
    before: Explanation
    after: Explanation
    """Once the HPAs, the workload controllers and the scheduler have acted, and before the node autoscaler has."""
