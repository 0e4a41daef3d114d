"""What `explain` answers. These types are the JSON output and the Python API's result."""

from whyscale.render.data import Document, Part
from whyscale.render.findings import FindingReport
from whyscale.render.keda import ScaledObjectReport
from whyscale.render.refusals import RefusalReport


class CaveatReport(Part, frozen=True, kw_only=True):
    """Something that could make this verdict wrong."""

    code: str
    message: str


class OwnWord(Part, frozen=True, kw_only=True):
    """What the real controller last said, in its status, its Events or its log."""

    origin: str
    message: str
    agrees: bool


class Share(Part, frozen=True, kw_only=True):
    """Millicores for CPU, bytes for memory."""

    allocatable: int
    requested: int
    used: int | None


class BlockerReport(Part, frozen=True, kw_only=True):
    reason: str
    pod_reason: str | None = None
    pod: str | None = None
    message: str
    refusals: list[RefusalReport] = []
    """For a pod that has no place: why the other nodes refuse it."""


class NodeReport(Part, frozen=True, kw_only=True):
    name: str
    group: str | None
    autoscaler: str = "cluster-autoscaler"
    """Which one judges it: `cluster-autoscaler` or `karpenter`."""
    utilization: float | None
    """The autoscaler's own figure."""
    removable: bool | None
    """As the sole candidate. Null when the input does not hold all the pods."""
    action: str
    """`delete`, `replace` or `none`."""
    replacement_types: list[str] = []
    blockers: list[BlockerReport] = []
    """All of them. The first is the one that the real controller stops at."""
    state: str
    """`removable`, `busy` (above the threshold), `held` or `unknown`; under Karpenter also `replaceable`,
    `needed` (its pods have no room elsewhere) and `unmanaged`."""
    summary: str
    """A few words for a table."""
    message: str
    seconds_until_removal: float | None = None
    in_forecast: bool = False
    """It is among the nodes that go when they are removed one after another."""
    resources: dict[str, Share]
    """Empty if the input lacks some pods, since a partial sum would pass for a nearly empty node."""
    pods: int
    caveats: list[CaveatReport] = []
    own_word: OwnWord | None = None


class Ratios(Part, frozen=True, kw_only=True):
    """A metric's values divided by its target, whatever their unit."""

    current: float
    band: tuple[float, float] | None
    scales_up_at: float | None
    scales_down_at: float | None


class MetricReport(Part, frozen=True, kw_only=True):
    name: str
    type: str
    container: str | None
    target_type: str
    target: str
    current: str | None
    utilization: int | None
    proposal: int | None
    scales_up_at: int | None
    """For a utilization target: the nearest whole percentage at which this metric adds a replica."""
    scales_down_at: int | None
    band: tuple[int, int] | None
    """For a utilization target: the lowest and highest percentages within tolerance."""
    ratios: Ratios | None
    acting_target: str | None
    """The nearest target at which it would act now."""
    basis: str
    """`samples`, `status` (the HPA's own) or `unknown`."""
    arithmetic: list[str]
    outlook: list[str]


class HpaReport(Part, frozen=True, kw_only=True):
    namespace: str
    name: str
    target: str
    min_replicas: int
    max_replicas: int
    current_replicas: int | None
    desired_replicas: int | None
    """After one reconcile, with stabilization windows counted as passed."""
    conditions: dict[str, str]
    metrics: list[MetricReport]
    why: str
    message: str
    notes: list[str]
    own_word: OwnWord | None


class PendingPodReport(Part, frozen=True, kw_only=True):
    namespace: str
    name: str
    workload: str
    fits: list[str] = []
    message: str | None = None
    """The scheduler's own, without its preemption part."""
    triggers_scale_up: bool | None = None
    groups: dict[str, str] = {}
    """`Fits`, or the autoscaler's reason."""
    outcome: str | None = None
    summary: str
    refusals: list[RefusalReport] = []
    group_details: dict[str, str] = {}
    closest_group: str | None = None
    caveats: list[CaveatReport] = []
    own_word: OwnWord | None = None


class ForecastReport(Part, frozen=True, kw_only=True):
    nodes_now: int
    nodes_after: int | None
    """Once the autoscaler has done all that it will do. Null when the input does not hold all the pods."""
    hypothetical: bool
    """No node autoscaler was found, so this is what one would do."""


class CauseReport(Part, frozen=True, kw_only=True):
    """The findings about one workload or pool, told together."""

    subject: str
    title: str
    severity: str
    nodes: list[str]
    """Those that it holds and no earlier cause does."""
    findings: list[int]
    """Positions in `findings`."""
    note: str | None


class Assumption(Part, frozen=True, kw_only=True):
    setting: str
    value: str
    source: str
    message: str


class GapReport(Part, frozen=True, kw_only=True):
    kind: str
    cause: str
    """`absent`, `forbidden`, `unavailable`, `partial` or `unsupported`."""
    detail: str | None
    """The permission that is missing, what the server said, or which part was read."""
    message: str
    command: str | None
    """Captures what is missing."""


class SettingReport(Part, frozen=True, kw_only=True):
    value: str
    source: str
    """`config`, `cluster`, `inferred`, `provider` or `default`."""
    detail: str


class GroupReport(Part, frozen=True, kw_only=True):
    name: str
    nodes: int
    min: int | None
    max: int | None
    source: str


class ClusterReport(Part, frozen=True, kw_only=True):
    name: str
    server: str | None
    time: str
    provider: str | None
    kubernetes_version: str
    autoscaler: str
    resources: dict[str, Share]
    groups: list[GroupReport]
    settings: dict[str, SettingReport]


class Explanation(Document, frozen=True, kw_only=True):
    cluster: ClusterReport
    subject: str | None
    answer: str
    causes: list[CauseReport]
    findings: list[FindingReport]
    forecast: ForecastReport
    scale_up: dict[str, int]
    """Nodes added to each group in the next loop."""
    nodes: list[NodeReport]
    hpas: list[HpaReport]
    scaled_objects: list[ScaledObjectReport]
    pending_pods: list[PendingPodReport]
    assumptions: list[Assumption]
    gaps: list[GapReport]
