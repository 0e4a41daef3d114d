"""What a run leaves behind: every action and long hold with its evidence, and the counts over time."""

from typing import Literal, NamedTuple, TypeAlias

import msgspec

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.scale_up import GroupFit
from whyscale.cluster_autoscaler.timers import Cooldown
from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.cluster_autoscaler.utilization import Utilization
from whyscale.explain.findings.karpenter_pools import pool_ref
from whyscale.explain.subjects import POOL
from whyscale.hpa.plan import Plan
from whyscale.hpa.reconcile import Decision
from whyscale.hpa.verdict import Failure, Proposal
from whyscale.karpenter import blockers as karpenter
from whyscale.karpenter import provisioning
from whyscale.keda.decision import Step
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import ScaledObject
from whyscale.scheduler.refusal import Refusal
from whyscale.simulate.series import Series

LONG_HOLD = 600
EXPIRED = "Expired"


class Sync(NamedTuple):
    """One reconcile of an HPA."""

    hpa: Ref
    plan: Plan
    replicas: int
    decision: Decision
    outcome: Proposal | Failure | None
    """Of the deciding metric."""


class Rescaled(NamedTuple):
    seconds: float
    workload: Ref
    sync: Sync


class Poll(NamedTuple):
    """One look of KEDA's at a ScaledObject."""

    scaled: ScaledObject
    replicas: int
    step: Step
    falling_back: bool


class KedaScaled(NamedTuple):
    seconds: float
    workload: Ref
    poll: Poll


class Waiting(NamedTuple):
    """A pod that no node has room for."""

    pod: Pod
    replica: int | None
    """Which replica of its workload it is. None if it replaces an evicted pod, or was pending from the start."""
    refusals: tuple[Refusal, ...]
    would_fit: tuple[str, int] | None = None
    """A resource, and the largest request of it at which the pod would have had room if every replica made it."""


class NodesOrdered(NamedTuple):
    seconds: float
    group: str
    nodes: tuple[str, ...]
    pods: int
    first: Waiting | None
    """None when the group only grows to its minimum, or the nodes replace others."""
    equally_likely: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    """Of each node that Karpenter launches, for which `group` is a NodePool."""
    price: float | None = None

    @property
    def pool(self) -> Ref:
        return pool_ref(self.group) if self.types else Ref(POOL, "", self.group)


class NodeReady(NamedTuple):
    seconds: float
    node: str


class DrainBegan(NamedTuple):
    seconds: float
    node: str
    group: str
    pods: int
    utilization: Utilization | None
    unneeded_for: float | None
    """None for a deletion that was under way at the start."""


class Disrupted(NamedTuple):
    """Karpenter begins to remove nodes."""

    seconds: float
    cause: str | None
    """A method, or `EXPIRED`. None for a deletion that was under way at the start."""
    nodes: tuple[str, ...]
    pools: tuple[str, ...]
    pods: int
    price: float | None
    replaced: bool


class NodeRemoved(NamedTuple):
    seconds: float
    node: str
    group: str


class DrainFailed(NamedTuple):
    seconds: float
    node: str
    pod: Pod
    refusal: str


class Preempted(NamedTuple):
    seconds: float
    pod: Pod
    node: str
    victims: tuple[Pod, ...]


class Unhelped(NamedTuple):
    """Why the node autoscaler adds no node for a pending pod."""

    waiting: Waiting
    outcome: Outcome
    fits: dict[str, GroupFit]


class Unprovisioned(NamedTuple):
    """Why Karpenter launches no node for a pending pod."""

    waiting: Waiting
    decision: provisioning.Decision


HoldReason: TypeAlias = Sync | Poll | Blocker | karpenter.Blocker | Cooldown | Unhelped | Unprovisioned


class Hold(NamedTuple):
    seconds: float
    until: float
    subject: Ref
    reason: HoldReason
    """As it was early in the hold."""
    ongoing: bool = False


Entry: TypeAlias = (
    Rescaled
    | KedaScaled
    | NodesOrdered
    | NodeReady
    | DrainBegan
    | Disrupted
    | NodeRemoved
    | DrainFailed
    | Preempted
    | Hold
)


class Holds:
    """Who is waiting for what. A wait enters the log if it proves long."""

    def __init__(self, log: list[Entry]) -> None:
        self._log = log
        self.last_blockers: dict[str, Blocker] = {}
        """What holds each node that ends under the threshold."""
        self.last_karpenter_blockers: dict[str, karpenter.Blocker] = {}
        self._open: dict[tuple[Ref, object], tuple[float, object, HoldReason]] = {}

    def continues(self, subject: Ref, kind: object, by: object = None) -> bool:
        """`by` keeps apart the holds that two controllers have on one subject."""
        return (found := self._open.get((subject, by))) is not None and found[1] == kind

    def begin(self, now: float, subject: Ref, kind: object, reason: HoldReason, by: object = None) -> None:
        """Does nothing while the subject already waits for a reason of this kind."""
        if not self.continues(subject, kind, by):
            self.end(now, subject, by)
            self._open[subject, by] = now, kind, reason

    def revise(self, subject: Ref, reason: Blocker) -> None:
        self._open[subject, None] = *self._open[subject, None][:2], reason

    def end(self, now: float, subject: Ref, by: object = None, *, ongoing: bool = False) -> None:
        if (found := self._open.pop((subject, by), None)) and now - found[0] >= LONG_HOLD:
            self._log.append(Hold(found[0], now, subject, found[2], ongoing))

    def end_all(self, now: float) -> None:
        self.last_blockers = {
            ref.name: found for (ref, _), (_, _, found) in self._open.items() if isinstance(found, Blocker)
        }
        for subject, by in list(self._open):
            self.end(now, subject, by, ongoing=True)


class Lifetime(msgspec.Struct):
    """A node is paid for from when it is ordered."""

    node: Node
    start: float
    end: float | None = None


class Counts(NamedTuple):
    replicas: Series[int]
    ready: Series[int]


class Unscaled(NamedTuple):
    """An HPA that the run cannot follow in full."""

    hpa: Ref
    cause: Literal["broken", "no-pods", "no-usage", "some-usage"]
    metrics: tuple[str, ...] = ()


class Record:
    def __init__(self) -> None:
        self.log: list[Entry] = []
        self.holds = Holds(self.log)
        self.nodes: Series[int] = Series([], [])
        self.pending: Series[int] = Series([], [])
        self.workloads: dict[Ref, Counts] = {}
        self.lifetimes: list[Lifetime] = []
        self.evictions = 0
        self.instants = 0
        """In which something was done."""
        self.disruption_period: float | None = None
        """Between the passes of Karpenter, if it ran."""
        self.nodes_tried = 0
        """Summed over those passes."""
        self.unscaled: list[Unscaled] = []
