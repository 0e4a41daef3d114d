"""Disruption budgets, and the objects that admission and scoring consult."""

import re

from msgspec import field

from whyscale.kube.objects.meta import LabelSelector, Object, Value, Wire
from whyscale.kube.objects.scheduling import Toleration
from whyscale.kube.quantity import Quantity, validate


class BudgetSpec(Wire):
    selector: LabelSelector | None = None
    min_available: int | str | None = None
    max_unavailable: int | str | None = None
    unhealthy_pod_eviction_policy: str = ""

    def __post_init__(self) -> None:
        for bound in (self.min_available, self.max_unavailable):
            if isinstance(bound, str) and not re.fullmatch(r"[0-9]{1,3}%", bound):
                raise ValueError(f"{bound!r} is neither a number (without quotes) nor a percentage such as 25%")


class BudgetStatus(Wire):
    observed_generation: int = 0
    disruptions_allowed: int | None = None
    current_healthy: int = 0
    desired_healthy: int = 0
    expected_pods: int = 0


class PodDisruptionBudget(Object):
    spec: BudgetSpec = field(default_factory=BudgetSpec)
    status: BudgetStatus = field(default_factory=BudgetStatus)


class Namespace(Object):
    pass


class PriorityClass(Object):
    value: int = 0
    global_default: bool = False
    preemption_policy: str = ""


class Limit(Wire):
    type: str = ""
    default: dict[str, Quantity] = {}
    default_request: dict[str, Quantity] = {}
    max: dict[str, Quantity] = {}
    min: dict[str, Quantity] = {}

    def __post_init__(self) -> None:
        for quantities in (self.default, self.default_request, self.max, self.min):
            validate(quantities)


class LimitRangeSpec(Value, frozen=True):
    limits: tuple[Limit, ...] = ()


class LimitRange(Object):
    spec: LimitRangeSpec = LimitRangeSpec()


class Overhead(Wire):
    pod_fixed: dict[str, Quantity] = {}

    def __post_init__(self) -> None:
        validate(self.pod_fixed)


class RuntimeScheduling(Wire):
    node_selector: dict[str, str] = {}
    tolerations: tuple[Toleration, ...] = ()


class RuntimeClass(Object):
    overhead: Overhead = field(default_factory=Overhead)
    scheduling: RuntimeScheduling = field(default_factory=RuntimeScheduling)


class ServiceSpec(Wire):
    selector: dict[str, str] = {}


class Service(Object):
    spec: ServiceSpec = field(default_factory=ServiceSpec)
