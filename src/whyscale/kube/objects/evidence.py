"""Objects in which controllers speak for themselves."""

from msgspec import field

from whyscale.kube.objects.meta import Condition, Object, ObjectReference, Value, Wire
from whyscale.kube.times import Time


class EventSource(Value, frozen=True):
    component: str = ""


class EventSeries(Value, frozen=True):
    count: int = 0
    last_observed_time: Time | None = None


class Event(Object):
    """core/v1, with the fields that events.k8s.io/v1 renames."""

    reason: str = ""
    message: str = ""
    involved_object: ObjectReference | None = None
    source: EventSource = EventSource()
    reporting_component: str = ""
    count: int = 0
    first_timestamp: Time | None = None
    last_timestamp: Time | None = None
    event_time: Time | None = None
    series: EventSeries = EventSeries()
    note: str = ""
    regarding: ObjectReference | None = None
    reporting_controller: str = ""
    deprecated_last_timestamp: Time | None = None
    deprecated_count: int = 0

    @property
    def about(self) -> ObjectReference:
        return self.involved_object or self.regarding or ObjectReference()

    @property
    def text(self) -> str:
        return self.message or self.note

    @property
    def component(self) -> str:
        return self.source.component or self.reporting_component or self.reporting_controller

    @property
    def times(self) -> int:
        return max(self.count, self.series.count, self.deprecated_count, 1)

    @property
    def last_seen(self) -> Time | None:
        latest = self.series.last_observed_time or self.last_timestamp or self.deprecated_last_timestamp
        return latest or self.event_time or self.metadata.creation_timestamp


class AutoscalerData(Value, frozen=True):
    """The keys of Cluster Autoscaler's two ConfigMaps. No other ConfigMap data is ever decoded."""

    status: str = ""
    priorities: str = ""


class ConfigMap(Object):
    data: AutoscalerData = AutoscalerData()


class ApiServiceStatus(Value, frozen=True):
    conditions: tuple[Condition, ...] = ()


class ApiService(Object):
    status: ApiServiceStatus = ApiServiceStatus()


class Variable(Wire):
    name: str = ""
    value: str | None = None


class Program(Wire):
    """How a container is started. Read only for autoscalers, whose flags decide verdicts."""

    name: str = ""
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    env: tuple[Variable, ...] = ()


class Programs(Wire):
    """A pod's spec, or a workload's, seen only for its programs."""

    containers: tuple[Program, ...] = ()
    template: "ProgramHolder | None" = None


class ProgramHolder(Wire):
    spec: Programs = field(default_factory=Programs)
