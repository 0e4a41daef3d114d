"""What an HPA decides, with the evidence.

Amounts are thousandths, as in the controller: millicores, and bytes times 1000. A metric's target, its current value
and its thresholds share one unit: whole percent for a Utilization target, thousandths otherwise.
"""

from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from whyscale.cluster.pod import Pod
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Ref
from whyscale.kube.selectors import Selector

TargetType: TypeAlias = Literal["Utilization", "AverageValue", "Value"]
Direction: TypeAlias = Literal["up", "down"]
Basis: TypeAlias = Literal["samples", "status", "unknown"]


class Why(StrEnum):
    """Why the count holds or moves. A limit is named even when the count moves part of the way."""

    SCALES_UP = "ScalesUp"
    SCALES_DOWN = "ScalesDown"
    WITHIN_TOLERANCE = "WithinTolerance"
    ROUNDING = "Rounding"
    """Below the band, but ratio times pods rounds up to today's count."""
    POD_COUNT = "PodCount"
    """Outside the band, but the ratio multiplies the pods that were measured, which are not today's count."""
    CORRECTION = "Correction"
    """The cautious stand-ins for missing or unready pods cancel the move."""
    MIN_REPLICAS = "MinReplicas"
    MAX_REPLICAS = "MaxReplicas"
    RATE_LIMIT = "RateLimit"
    POLICY_DISABLED = "PolicyDisabled"
    """`selectPolicy: Disabled` in the direction that the metrics ask for."""
    STABILIZING = "Stabilizing"
    """Only with a memory. `judge_hpas` counts windows as passed."""
    BELOW_MIN = "BelowMin"
    """Jumps to the bound without reading any metric, as does `ABOVE_MAX`."""
    ABOVE_MAX = "AboveMax"
    METRICS_FAILED = "MetricsFailed"
    FAILED_METRIC_BLOCKS_SCALE_DOWN = "FailedMetricBlocksScaleDown"
    DISABLED = "Disabled"
    """The target has zero replicas."""
    NO_TARGET = "NoTarget"
    INVALID_SELECTOR = "InvalidSelector"
    AMBIGUOUS_SELECTOR = "AmbiguousSelector"
    CANNOT_TELL = "CannotTell"


class Fault(StrEnum):
    MISSING_REQUEST = "MissingRequest"
    """With the pod, and the container unless the pod has pod-level requests."""
    MISSING_CONTAINER = "MissingContainer"
    """With the pod and the container."""
    ZERO_REQUEST = "ZeroRequest"
    NO_PODS = "NoPods"
    NO_SAMPLES = "NoSamples"
    NO_READY_PODS = "NoReadyPods"
    INVALID_SPEC = "InvalidSpec"
    REPORTED = "Reported"
    """The input has no samples, and the HPA's own status says that the metric fails."""


class Failure(msgspec.Struct, frozen=True, gc=False):
    fault: Fault
    pod: str | None = None
    """`namespace/name`."""
    container: str | None = None


class MetricSpec(msgspec.Struct, frozen=True, gc=False):
    type: str
    """Resource, ContainerResource, Pods, Object or External."""
    name: str
    target_type: TargetType
    target: int
    container: str = ""
    selector: Selector = ()
    described: Ref | None = None

    @property
    def of_resource(self) -> bool:
        return self.type in ("Resource", "ContainerResource")

    @property
    def per_pod(self) -> bool:
        return self.type in ("Resource", "ContainerResource", "Pods")

    @property
    def failure_reason(self) -> str:
        known = self.per_pod or self.type in ("Object", "External")
        return f"FailedGet{self.type}Metric" if known else "InvalidMetricSourceType"


class Like(NamedTuple):
    """Pods with the same request."""

    pods: int
    request: int = 0
    """Of each."""


class Load(msgspec.Struct, frozen=True, gc=False):
    """All that the arithmetic needs to know of one metric."""

    usage: int
    """Summed over the ready pods, or the whole value of an Object or External metric."""
    ready: int
    request: int = 0
    """Summed over the ready pods. Requests are read for Utilization targets only."""
    unready: tuple[Like, ...] = ()
    missing: tuple[Like, ...] = ()


class PodClasses(msgspec.Struct, frozen=True, gc=False):
    """The selected pods, as one metric sees them."""

    ready: tuple[Pod, ...]
    unready: tuple[Pod, ...]
    missing: tuple[Pod, ...]
    ignored: tuple[Pod, ...]


class Tolerance(NamedTuple):
    down: float
    up: float


class Proposal(msgspec.Struct, frozen=True, gc=False):
    replicas: int
    why: Why
    """`SCALES_UP`, `SCALES_DOWN`, `WITHIN_TOLERANCE`, `ROUNDING`, `POD_COUNT` or `CORRECTION`."""
    current: int
    """The value that the HPA's status shows."""
    ratio: float
    """Infinite for a total that is averaged over no replicas."""
    pods: int
    """What the last ratio is multiplied by."""
    corrected_ratio: float | None = None


class MetricVerdict(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """Has a proposal or a failure, or neither if its basis is `unknown`."""

    spec: MetricSpec
    basis: Basis
    proposal: Proposal | None = None
    failure: Failure | None = None
    load: Load | None = None
    """Worked back from the current value when the basis is `status`: do not show its sums as measured."""
    pods: PodClasses | None = None
    """For per-pod metrics, where the input has the pods."""
    band: tuple[int, int] | None = None
    """The lowest and highest values within tolerance."""
    scales_up_at: int | None = None
    """The lowest value above the target that adds a replica; None if a bound or policy prevents it."""
    scales_down_at: int | None = None
    """The highest value below the target that removes one; None too if another metric prevents it."""
    acting_target: int | None = None
    """For a metric that holds: the nearest target that would move the count now, the way that the ratio leans."""

    @property
    def utilization(self) -> int | None:
        return self.proposal.current if self.proposal and self.spec.target_type == "Utilization" else None


class Reported(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """What the HPA's own status says."""

    current: int | None
    desired: int | None
    conditions: dict[str, str]
    """Type to reason."""
    messages: dict[str, str]
    """Type to the controller's message."""
    values: tuple[int | None, ...]
    """Each metric's current value, in spec order."""
    waiting: Direction | None
    """The stabilization window that it is waiting in."""
    last_scaled: float | None


class Windows(NamedTuple):
    """Stabilization windows, in seconds."""

    down: float
    up: float


class HpaVerdict(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    hpa: Hpa
    target: Ref
    target_seen: bool
    """False if the input lacks the target. Any count then comes from the HPA's status or the target's pods."""
    why: Why
    current: int | None
    recommendation: int | None
    """What the metrics ask for, before any limit."""
    desired: int | None
    """After one reconcile. None if there is no target, or it cannot be told."""
    settles_at: int | None
    """Where the count ends if today's total load stays and spreads evenly. None if it is unknown or never rests."""
    conditions: dict[str, str]
    """Type to reason, for those that this reconcile sets."""
    metrics: tuple[MetricVerdict, ...]
    """In spec order. Worked out even where the controller stops before reading them."""
    deciding: int | None
    """The position of the metric with the largest proposal, or of the failed one that stops the HPA."""
    tolerance: Tolerance
    windows: Windows
    tolerance_ignored: bool
    """The HPA sets a tolerance, but this cluster's feature gate is off."""
    pods: tuple[Pod, ...]
    """All that the target's selector matches, whoever owns them."""
    rivals: tuple[Ref, ...]
    """Other HPAs that select any of those pods."""
    reported: Reported | None
    """None if the controller has written no status."""

    @property
    def ref(self) -> Ref:
        return self.hpa.ref

    @property
    def foreign_pods(self) -> tuple[Pod, ...]:
        """Selected pods that belong to something other than the target."""
        return tuple(pod for pod in self.pods if not _belongs(pod, self.target))


def _belongs(pod: Pod, target: Ref) -> bool:
    owner = pod.shape.controller
    return pod.workload == target or (owner is not None and (owner.kind, owner.name) == (target.kind, target.name))
