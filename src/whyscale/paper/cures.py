"""A cure is one deliberate change, as patches, with the facts needed to tell of it."""

from enum import Enum, IntEnum, StrEnum, auto
from typing import Any, NamedTuple

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.versions import Kubernetes
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.meta import Ref
from whyscale.paper.changes import Patch, PatchType


class Risk(IntEnum):
    LOW = 1
    """Nothing is expected to be noticed."""
    MEDIUM = 2
    """It gives up headroom or resilience, or lets pods be restarted."""
    HIGH = 3
    """It can lose data that a rollout would keep, cut clients off or stop a service."""


class Action(Enum):
    """With what `Cure.names`, `before` and `after` hold."""

    EVICT_VOLUMES = auto()
    """The volumes."""
    EVICT_DESPITE_VOLUMES = auto()
    """The volumes, for an autoscaler too old to be told their names."""
    EVICT_BARE_POD = auto()
    PROTECT_BARE_POD = auto()
    DROP_OPT_OUT = auto()
    """Karpenter's annotation, if it is that one."""
    DROP_HOST_PORTS = auto()
    """The ports."""
    RELAX_BUDGET = auto()
    """The bound that it had."""
    ADD_BUDGET = auto()
    PREFER_APART = auto()
    """The topology keys."""
    PREFER_SPREAD = auto()
    """The topology keys."""
    SPREAD_THINLY = auto()
    """The topology keys, how many spread constraints it had, and the skew of the one that is added, if one is."""
    WIDEN_SKEW = auto()
    """The topology keys, and the skew."""
    DROP_PREFERENCES = auto()
    """The kinds of affinity."""
    ALLOW_CONSOLIDATION = auto()
    CONSOLIDATE_UNDERUTILIZED = auto()
    OPEN_NODE_BUDGET = auto()
    SET_WINDOW = auto()
    """The seconds."""
    LOWER_MINIMUM = auto()
    """minReplicas."""
    DROP_MEMORY_METRIC = auto()
    CUT_REQUEST = auto()
    """The resource, and what each pod requests of it."""
    LOWER_TARGET = auto()
    """The resource, and the target in percent."""
    NARROW_TOLERANCE = auto()
    """The new tolerance."""
    ADD_REQUEST = auto()
    """The resource, the container and the amount."""
    CORRECT_TARGET = auto()
    """The target."""


class Basis(NamedTuple):
    """What a new request rests on."""

    used: int
    """By one pod."""
    history_seconds: float
    """Zero for a single sample."""
    targets: tuple[tuple[int, int], ...] = ()
    """The HPA's utilization targets, before and after."""
    loses_guarantee: bool = False


class Cure(msgspec.Struct, frozen=True, eq=False, kw_only=True):
    """Compared by identity."""

    code: str
    action: Action
    risk: Risk
    subject: Ref
    """The object that is changed."""
    workloads: tuple[Ref, ...]
    """Those whose pods it is for. None for a NodePool."""
    patches: tuple[Patch, ...]
    names: tuple[str, ...] = ()
    before: int = 0
    after: int = 0
    basis: Basis | None = None


class Obstacle(StrEnum):
    """Why no patch is offered."""

    ADD_ON = "add-on"
    JOB = "job"
    BARE_POD = "bare-pod"
    NO_TEMPLATE = "no-template"
    INJECTED = "injected"
    HOST_NETWORK = "host-network"
    NOT_ROLLED_OUT = "not-rolled-out"
    ROLLOUT_STALLS = "rollout-stalls"
    UNHEALTHY = "unhealthy"
    CLEARS_ITSELF = "clears-itself"
    BUDGETS_UNKNOWN = "budgets-unknown"
    SEVERAL_BUDGETS = "several-budgets"
    NODE_OPTS_OUT = "node-opts-out"
    NODES_USE_BUDGET = "nodes-use-budget"
    SCHEDULE = "schedule"
    TWO_REPLICAS = "two-replicas"
    DESTRUCTIVE = "destructive"
    NO_PATCH = "no-patch"
    SILENCED = "silenced"
    NOT_TRIED = "not-tried"
    FREES_NOTHING = "frees-nothing"


class Withheld(NamedTuple):
    code: str
    subject: Ref
    obstacle: Obstacle


def patch_of(cluster: Cluster, ref: Ref, form: PatchType, body: dict[str, Any] | list[dict[str, Any]]) -> Patch:
    """In a version that this cluster serves, whichever one the object was read in."""
    version, kubernetes = KINDS[ref.kind].api_versions[0], cluster.settings.kubernetes
    if ref.kind == "HorizontalPodAutoscaler" and kubernetes not in Kubernetes.HPA_V2:
        version = "autoscaling/v2beta2"
    if ref.kind == "PodDisruptionBudget" and kubernetes not in Kubernetes.BUDGET_V1:
        version = "policy/v1beta1"
    return Patch(api_version=version, kind=ref.kind, namespace=ref.namespace, name=ref.name, type=form, patch=body)


def in_template(**parts: dict[str, Any]) -> dict[str, Any]:
    return {"spec": {"template": parts}}
