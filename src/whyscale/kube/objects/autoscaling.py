"""The HorizontalPodAutoscaler, in the shape of autoscaling/v2. Older versions are converted as they are read."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from whyscale.kube.objects.meta import Condition, Count, LabelSelector, Object, ObjectReference, Ref, Wire
from whyscale.kube.quantity import Quantity, nano
from whyscale.kube.times import Time

_Int32: TypeAlias = Annotated[int, Meta(ge=-(2**31), le=2**31 - 1)]


class MetricAmount(Wire):
    """A metric's target, or its current value."""

    type: str = ""
    value: Quantity | None = None
    average_value: Quantity | None = None
    average_utilization: _Int32 | None = None

    def __post_init__(self) -> None:
        for quantity in (self.value, self.average_value):
            if quantity is not None:
                nano(quantity)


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
    type: Literal["Pods", "Percent"]
    value: Count
    period_seconds: Count


class ScalingRules(Wire):
    stabilization_window_seconds: Count | None = None
    select_policy: Literal["", "Max", "Min", "Disabled"] = ""
    policies: tuple[ScalingPolicy, ...] = ()
    tolerance: Quantity | None = None

    def __post_init__(self) -> None:
        if self.tolerance is not None and nano(self.tolerance) < 0:
            raise ValueError(f"the tolerance {self.tolerance!r} is negative (write it like 0.05)")


class Behavior(Wire):
    scale_up: ScalingRules | None = None
    scale_down: ScalingRules | None = None


class HpaSpec(Wire):
    scale_target_ref: ObjectReference
    max_replicas: Count
    min_replicas: Count = 1
    metrics: tuple[Metric, ...] = ()
    behavior: Behavior | None = None

    def __post_init__(self) -> None:
        if self.min_replicas > self.max_replicas:
            raise ValueError(f"minReplicas ({self.min_replicas}) is above maxReplicas ({self.max_replicas})")


class HpaCondition(Condition):
    message: str = ""


class HpaStatus(Wire):
    current_replicas: Count | None = None
    desired_replicas: Count | None = None
    last_scale_time: Time | None = None
    current_metrics: tuple[Metric, ...] = ()
    conditions: tuple[HpaCondition, ...] = ()


class Hpa(Object, kw_only=True):
    spec: HpaSpec
    status: HpaStatus = field(default_factory=HpaStatus)

    @property
    def target(self) -> Ref:
        return Ref(self.spec.scale_target_ref.kind, self.metadata.namespace, self.spec.scale_target_ref.name)
