"""What keeps a node, and why a pod gets none, with the evidence. Karpenter has no reason codes: the names are ours."""

from enum import StrEnum

import msgspec

from whyscale.cluster.pod import Pod
from whyscale.kube.objects.karpenter import NodeBudget
from whyscale.scheduler.refusal import Cause, Refusal


class Reason(StrEnum):
    """In the order in which they are tested."""

    NOT_MANAGED = "NotManaged"
    NOT_SYNCED = "ClusterNotSynced"
    NOT_INITIALIZED = "NotInitialized"
    DELETING = "AlreadyDeleting"
    NOMINATED = "Nominated"
    DO_NOT_DISRUPT_NODE = "DoNotDisruptNode"
    POOL_NOT_FOUND = "NodePoolNotFound"
    DO_NOT_DISRUPT_POD = "DoNotDisruptPod"
    SEVERAL_PDBS = "MultiplePodDisruptionBudgets"
    PDB = "PodDisruptionBudget"
    POOL_UNKNOWN = "NodePoolUnknown"
    """The pool was not read, so nothing that depends on it is known."""
    STATIC_POOL = "StaticNodePool"
    TYPE_NOT_FOUND = "InstanceTypeNotFound"
    LABEL_MISSING = "NodeLabelMissing"
    DISABLED = "ConsolidationDisabled"
    WHEN_EMPTY = "PolicyWhenEmpty"
    NOT_YET = "NotConsolidatableYet"
    BUDGET = "BudgetExhausted"
    NO_READY_POOL = "NoReadyNodePool"
    PODS_DO_NOT_FIT = "PodsDoNotFit"
    SEVERAL_NODES = "NeedsMultipleNodes"
    SPOT_DISABLED = "SpotToSpotDisabled"
    REPLACEMENT_UNKNOWN = "ReplacementUnknown"
    """It cannot simply be deleted, and whether it can be replaced takes a catalogue with prices."""
    MIN_VALUES = "MinValuesNotMet"
    NOT_CHEAPER = "NoCheaperReplacement"
    SPOT_TOO_FEW = "SpotToSpotTooFewTypes"
    NOT_WORTH_IT = "SavingTooSmall"
    OVER_LIMIT = "NodePoolOverLimit"


UNKNOWN = (Reason.POOL_UNKNOWN, Reason.REPLACEMENT_UNKNOWN)
"""Not blockers of Karpenter's, but places where the input runs out."""
NOTHING_TO_GAIN = (Reason.NOT_CHEAPER, Reason.SPOT_DISABLED, Reason.REPLACEMENT_UNKNOWN)
"""One new node would hold the pods, and Karpenter is not known to launch it."""


class Obstacle(StrEnum):
    """Why a pool cannot launch a node for a pod, in the order in which they are tested."""

    NO_TYPES = "no-types"
    TAINT = "taint"
    HOST_PORT = "host-port"
    UNDEFINED_LABEL = "undefined-label"
    REQUIREMENT = "requirement"
    VOLUME = "volume"
    TOPOLOGY = "topology"
    NO_MATCHING_TYPE = "no-matching-type"
    NO_OFFERING = "no-offering"
    TOO_SMALL = "too-small"
    MIN_VALUES = "min-values"
    LIMIT = "limit"


class Miss(msgspec.Struct, frozen=True, gc=False):
    pool: str
    obstacle: Obstacle
    rule: str = ""
    """The resource, taint, port, label or constraint."""
    offered: str = ""
    """What the pool allows instead, or the type that comes closest."""
    needed: int | None = None
    available: int | None = None


class Displaced(msgspec.Struct, frozen=True, gc=False):
    """A pod that no existing node takes. It stands for its like on the same node."""

    pod: Pod
    refusals: tuple[Refusal, ...] = ()
    """Why the existing nodes refuse it. With `preference`, only those nodes that would do but for it."""
    preference: bool = False
    """Only a preference, or the first of several alternative terms, keeps it off them."""
    misses: tuple[Miss, ...] = ()
    """Why no pool has a node for it either. Empty if one has."""
    uninitialized: str | None = None
    """The node that would take it, were that initialized."""
    device_claims: bool = False
    roomless: bool = False
    """No other node has room for it, so that lifting its rules would not help."""

    @property
    def lacks_room(self) -> bool:
        """Nothing but room keeps it off the nodes that it may use, or there is no other node."""
        if self.roomless or not self.refusals:
            return True
        causes = {refusal.cause for refusal in self.refusals} - {
            Cause.TAINT,
            Cause.NODE_SELECTOR,
            Cause.VOLUME_LOCATION,
        }
        crowded = {Cause.RESOURCE, Cause.OVERCOMMITTED, Cause.UNSETTLED}
        # Ports are tested before room, so they say little where most nodes lack room anyway.
        by_ports = sum(refusal.count for refusal in self.refusals if refusal.cause is Cause.HOST_PORT)
        by_room = max((refusal.count for refusal in self.refusals if refusal.cause in crowded), default=0)
        return not self.preference and causes <= crowded | {Cause.HOST_PORT} and by_ports <= by_room > 0


class Blocker(msgspec.Struct, frozen=True, gc=False):
    reason: Reason
    pod: Pod | None = None
    names: tuple[str, ...] = ()
    """The budgets, claims, nodes, label, resource or instance type that the reason is about."""
    actual: float | None = None
    limit: float | None = None
    """With `actual`, the two sides of the test that failed: prices, or counts of nodes or types."""
    until: float | None = None
    """When it ends by itself."""
    budget: NodeBudget | None = None
    displaced: tuple[Displaced, ...] = ()
