"""Karpenter's NodePools and NodeClaims (karpenter.sh/v1)."""

import re

from msgspec import field

from whyscale.kube.objects.meta import Condition, Count, Metadata, Object, Value, Wire
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import Quantity, validate
from whyscale.kube.times import Time, duration_seconds

API_VERSION = "karpenter.sh/v1"
BOUND_OPERATORS = ("Gt", "Lt", "Gte", "Lte")
POLICIES = ("WhenEmptyOrUnderutilized", "WhenEmpty", "Balanced")


def seconds_or_never(text: str | None) -> float | None:
    """Raises ValueError."""
    return None if text is None or text == "Never" else duration_seconds(text)


class PoolRequirement(Value, frozen=True):
    key: str
    operator: str
    values: tuple[str, ...] = ()
    min_values: Count = 0

    def __post_init__(self) -> None:
        if self.operator in BOUND_OPERATORS:
            if len(self.values) != 1 or not re.fullmatch(r"-?[0-9]{1,18}", self.values[0]):
                raise ValueError(f"operator {self.operator} takes one whole number, in quotes")
        elif self.operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
            raise ValueError(f"{self.operator!r} is not an operator (such as In, NotIn, Exists or Gt)")


class NodeClassReference(Value, frozen=True):
    group: str = ""
    kind: str = ""
    name: str = ""


class NodeClaimSpec(Wire):
    requirements: tuple[PoolRequirement, ...] = ()
    taints: tuple[Taint, ...] = ()
    startup_taints: tuple[Taint, ...] = ()
    node_class_ref: NodeClassReference = NodeClassReference()
    expire_after: str = "720h"
    termination_grace_period: str | None = None

    def __post_init__(self) -> None:
        seconds_or_never(self.expire_after)


class NodeClaimStatus(Wire):
    provider_id: str = field(default="", name="providerID")
    node_name: str = ""
    capacity: dict[str, Quantity] = {}
    allocatable: dict[str, Quantity] = {}
    last_pod_event_time: Time | None = None
    conditions: tuple[Condition, ...] = ()

    def __post_init__(self) -> None:
        validate(self.capacity)
        validate(self.allocatable)


class NodeClaim(Object):
    spec: NodeClaimSpec = field(default_factory=NodeClaimSpec)
    status: NodeClaimStatus = field(default_factory=NodeClaimStatus)


class NodeBudget(Value, frozen=True):
    nodes: str | Count = "10%"
    reasons: tuple[str, ...] | None = None
    schedule: str | None = None
    duration: str | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9]{1,3}%|[0-9]{1,10}", str(self.nodes)):
            raise ValueError(f"{self.nodes!r} is neither a number of nodes nor a percentage such as 10%")
        duration_seconds(self.duration or "0")


class Disruption(Value, frozen=True):
    consolidation_policy: str = "WhenEmptyOrUnderutilized"
    consolidate_after: str = "0s"
    budgets: tuple[NodeBudget, ...] = (NodeBudget(),)

    def __post_init__(self) -> None:
        seconds_or_never(self.consolidate_after)


class NodeClaimTemplate(Wire):
    metadata: Metadata = field(default_factory=Metadata)
    spec: NodeClaimSpec = field(default_factory=NodeClaimSpec)


class NodePoolSpec(Wire):
    template: NodeClaimTemplate = field(default_factory=NodeClaimTemplate)
    disruption: Disruption = Disruption()
    limits: dict[str, Quantity] = {}
    weight: int = 0
    replicas: Count | None = None

    def __post_init__(self) -> None:
        validate(self.limits)


class NodePoolStatus(Value, frozen=True):
    conditions: tuple[Condition, ...] = ()


class NodePool(Object):
    spec: NodePoolSpec = field(default_factory=NodePoolSpec)
    status: NodePoolStatus = NodePoolStatus()
