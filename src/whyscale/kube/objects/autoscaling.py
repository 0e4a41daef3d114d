"""The HorizontalPodAutoscaler, in the shape of autoscaling/v2. Older versions are converted as they are read."""

from msgspec import field

from whyscale.kube.objects.meta import Condition, Count, LabelSelector, Object, ObjectReference, Wire
from whyscale.kube.quantity import Quantity, nano
from whyscale.kube.times import Time


class MetricAmount(Wire):
    """A metric's target, or its current value."""

    type: str = ""
    value: Quantity | None = None
    average_value: Quantity | None = None
    average_utilization: int | None = None

    def __post_init__(self) -> None:
        for quantity in (self.value, self.average_value):
            nano(quantity or 0)


class MetricIdentifier(Wire):
    name: str = ""
    selector: LabelSelector | None = None


class MetricSource(Wire):
    """The union of the five sources, for both spec (`target`) and status (`current`)."""

    name: str = ""
    container: str = ""
    metric: MetricIdentifier | None = None
    described_object: ObjectReference | None = None
    target: MetricAmount | None = None
    current: MetricAmount | None = None


class Metric(Wire):
    type: str = ""
    resource: MetricSource | None = None
    container_resource: MetricSource | None = None
    pods: MetricSource | None = None
    object: MetricSource | None = None
    external: MetricSource | None = None

    @property
    def source(self) -> MetricSource | None:
        """The section that `type` names."""
        return {
            "Resource": self.resource,
            "ContainerResource": self.container_resource,
            "Pods": self.pods,
            "Object": self.object,
            "External": self.external,
        }.get(self.type)


class ScalingPolicy(Wire):
    type: str
    value: int
    period_seconds: int


class ScalingRules(Wire):
    stabilization_window_seconds: int | None = None
    select_policy: str = ""
    policies: tuple[ScalingPolicy, ...] = ()
    tolerance: Quantity | None = None

    def __post_init__(self) -> None:
        nano(self.tolerance or 0)


class Behavior(Wire):
    scale_up: ScalingRules | None = None
    scale_down: ScalingRules | None = None


class HpaSpec(Wire):
    scale_target_ref: ObjectReference
    max_replicas: Count
    min_replicas: Count = 1
    metrics: tuple[Metric, ...] = ()
    behavior: Behavior | None = None


class HpaCondition(Condition):
    message: str = ""


class HpaStatus(Wire):
    current_replicas: int | None = None
    desired_replicas: int | None = None
    last_scale_time: Time | None = None
    current_metrics: tuple[Metric, ...] = ()
    conditions: tuple[HpaCondition, ...] = ()


class Hpa(Object, kw_only=True):
    spec: HpaSpec
    status: HpaStatus = field(default_factory=HpaStatus)
