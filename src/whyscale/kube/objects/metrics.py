"""What the resource, custom and external metrics APIs return."""

from whyscale.kube.objects.autoscaling import MetricIdentifier
from whyscale.kube.objects.meta import LabelSelector, Object, ObjectReference, Ref, Wire
from whyscale.kube.quantity import Quantity, nano, validate
from whyscale.kube.times import Time, duration_seconds


class ContainerUsage(Wire):
    name: str = ""
    """Empty when only the pod's total is known, as in `kubectl top pods`."""
    usage: dict[str, Quantity] = {}

    def __post_init__(self) -> None:
        validate(self.usage)


class PodMetrics(Object):
    timestamp: Time | None = None
    window: str = "0s"
    containers: tuple[ContainerUsage, ...] = ()

    def __post_init__(self) -> None:
        duration_seconds(self.window)


class NodeMetrics(Object):
    timestamp: Time | None = None
    usage: dict[str, Quantity] = {}

    def __post_init__(self) -> None:
        validate(self.usage)


class MetricValue(Object, kw_only=True):
    """An item of the custom metrics API. v1beta1 has `metricName` and `selector` where v1beta2 has `metric`."""

    described_object: ObjectReference
    value: Quantity
    timestamp: Time | None = None
    metric: MetricIdentifier | None = None
    metric_name: str = ""
    selector: LabelSelector | None = None

    def __post_init__(self) -> None:
        nano(self.value)
        self.metric = self.metric or MetricIdentifier(self.metric_name, self.selector)

    @property
    def ref(self) -> Ref:
        described = self.described_object
        return Ref(self.kind, described.namespace, f"{described.kind}/{described.name}/{self.metric}")


class ExternalMetricValue(Object, kw_only=True):
    """One series of the external metrics API.

    The API's reply does not say what was asked, and adapters need not echo the labels. So a live read notes the
    question: the namespace in `metadata`, and the selector's text in `asked`.
    """

    metric_name: str
    value: Quantity
    metric_labels: dict[str, str] = {}
    timestamp: Time | None = None
    asked: str | None = None
    position: int = 0
    """Tells apart series of one reply that carry the same labels."""

    def __post_init__(self) -> None:
        nano(self.value)

    @property
    def ref(self) -> Ref:
        series = f"{self.metric_name}/{self.asked}/{sorted(self.metric_labels.items())}/{self.position}"
        return Ref(self.kind, self.metadata.namespace, series)
