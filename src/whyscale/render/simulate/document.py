"""What `simulate` answers. These types are the JSON output and the Python API's result."""

from whyscale.paper import Patch
from whyscale.render.data import Document, Part
from whyscale.render.explain.document import Assumption, GapReport
from whyscale.render.findings import FindingReport


class Step(Part, frozen=True, kw_only=True):
    seconds: float
    nodes: int
    """Those that are ready or being drained."""
    pending_pods: int
    """Those that have no node."""
    replicas: dict[str, int]
    """For each workload that has an HPA or a load."""


class Points(Part, frozen=True, kw_only=True):
    """Each value holds until the next."""

    seconds: list[float]
    values: list[float | None]


class LoadReport(Part, frozen=True, kw_only=True):
    metric: str
    basis: str
    """`given`, or `today` for today's usage, held or multiplied by a shape."""
    total: Points
    """In cores, bytes or the metric's own unit. Null while it has no value."""
    fixed_per_pod: float
    served_per_pod: float | None


class WorkloadReport(Part, frozen=True, kw_only=True):
    name: str
    kind: str
    replica_hours: float
    rescales: int
    under_provisioned_seconds: float | None
    loads: list[LoadReport]
    replicas: Points
    ready: Points


class Results(Part, frozen=True, kw_only=True):
    node_hours: float | None
    """Null when nodes are not simulated."""
    cost: float | None
    """Null unless every node has a price."""
    replica_hours: float
    under_provisioned_seconds: float | None
    """In which any workload's demand was more than its ready pods could serve."""
    pending_pod_minutes: float | None
    rescales: int
    nodes_added: int
    nodes_removed: int
    evictions: int


class LogEntry(Part, frozen=True, kw_only=True):
    seconds: float
    until: float | None = None
    """Set for a hold."""
    action: str
    """`rescale`, `scale-up`, `node-ready`, `drain`, `node-removed`, `drain-failed`, `preemption` or `hold`."""
    subject: str
    message: str


class RunReport(Document, frozen=True, kw_only=True):
    results: Results
    findings: list[FindingReport]
    steps: list[Step]
    """The starting state, then one at each change."""
    workloads: list[WorkloadReport]
    log: list[LogEntry]


class Comparison(Part, frozen=True, kw_only=True):
    origin: str
    """`changes` that were asked for, the `remedy` for a finding, or the `tuning`'s best."""
    description: str
    risk: str | None
    patches: list[Patch]
    run: RunReport


class TrialReport(Part, frozen=True, kw_only=True):
    """The workload alone, as if nodes were always there."""

    target: str
    scale_down_window_seconds: float
    tolerance: float
    fast_scale_up: bool
    replica_hours: float
    under_provisioned_seconds: float
    rescales: int


class TuningReport(Part, frozen=True, kw_only=True):
    hpa: str
    workload: str
    metric: str
    message: str
    tried: int
    today: TrialReport
    frontier: list[TrialReport]
    """Cheapest first. Each is under-provisioned for less time than any that is cheaper."""
    best: TrialReport | None
    patch: Patch | None


class ForecastCheck(Part, frozen=True, kw_only=True):
    """`explain`'s forecast beside a run under today's usage."""

    nodes_forecast: int
    nodes_reached: int
    message: str


class Note(Part, frozen=True, kw_only=True):
    """Something that the run leaves out or takes for granted."""

    code: str
    message: str


class SimulatedCluster(Part, frozen=True, kw_only=True):
    name: str
    kubernetes_version: str
    autoscaler: str


class Simulation(RunReport, frozen=True, kw_only=True):
    cluster: SimulatedCluster
    answer: str
    load: str
    duration_seconds: float
    delays: dict[str, float]
    comparison: Comparison | None
    tuning: TuningReport | None
    forecast: ForecastCheck | None
    notes: list[Note]
    assumptions: list[Assumption]
    gaps: list[GapReport]
