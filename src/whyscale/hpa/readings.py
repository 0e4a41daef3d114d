"""Each metric's load: from samples where the input has them, else from the HPA's own status, else unknown."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.shape import Shape
from whyscale.hpa.calculator import Scale
from whyscale.hpa.controller import Controller
from whyscale.hpa.outlook import load_at
from whyscale.hpa.pods import UNDATED, classify, load_of, requests_of, with_request
from whyscale.hpa.samples import MetricsApis
from whyscale.hpa.targets import Target
from whyscale.hpa.verdict import Basis, Failure, Fault, Like, Load, MetricSpec, PodClasses

Requests: TypeAlias = Mapping[tuple[str, str], int]
"""Thousandths for each pod, by resource and container. The container is empty for the whole pod."""

_NOMINAL_REQUEST = 100
"""Lets a utilization be any whole percentage where the real request is not known."""


class Reading(NamedTuple):
    basis: Basis
    found: Load | Failure | None = None
    pods: PodClasses | None = None


class Said(NamedTuple):
    """What the HPA's status has for one metric."""

    value: int | None = None
    replicas: int = 0
    """The count when the value was taken."""
    fails: bool = False


UNKNOWN = Reading("unknown")


class Reader:
    def __init__(self, cluster: Cluster, controller: Controller) -> None:
        self._cluster = cluster
        self._controller = controller
        self._apis = MetricsApis(cluster)

    def read(self, metric: MetricSpec, target: Target, scale: Scale, said: Said, request: int | None) -> Reading:
        """`request` stands in for the request of every pod."""
        if metric.target <= 0:
            return Reading("samples", Failure(Fault.INVALID_SPEC))
        if not metric.per_pod:
            return self._total(metric, target, scale, said)
        pods = target.pods or ()
        requests = requests_of(self._controller, metric, pods) if metric.target_type == "Utilization" else {}
        judged = requests if request is None else dict.fromkeys((pod.shape for pod in pods), request)
        if isinstance(judged, Failure):
            return Reading("samples", judged)
        samples = self._apis.of_pods(metric, pods)
        if isinstance(samples, Failure):
            return Reading("samples", samples)
        if samples:
            classes = classify(self._controller, metric, pods, samples, self._cluster.settings.now)
            usage = sum([samples[pod][0] for pod in classes.ready])
            return Reading("samples", load_of(classes, usage, judged), classes)
        if absent := self._without_samples(metric, target, said):
            return absent
        if isinstance(requests, Failure) or (request is not None and not requests):
            return UNKNOWN
        return self._from_status(metric, target, scale, said, requests, request)

    def _without_samples(self, metric: MetricSpec, target: Target, said: Said) -> Reading | None:
        """None if the status has a value to work from."""
        cluster = self._cluster
        usable = said.value is not None and not said.fails
        fault = Fault.NO_PODS if metric.per_pod and target.pods == () else Fault.NO_SAMPLES
        complete = cluster.settings.config.complete_input and (target.pods is not None or not metric.per_pod)
        if complete and (not usable or self._apis.has_any(metric)):
            return Reading("samples", Failure(fault))
        if usable:
            return None
        if said.fails:
            return Reading("status", Failure(Fault.REPORTED))
        asked = metric.of_resource and target.pods and cluster.inventory.server and cluster.knows("PodMetrics")
        return Reading("samples", Failure(fault)) if asked or fault is Fault.NO_PODS else UNKNOWN

    def _from_status(
        self,
        metric: MetricSpec,
        target: Target,
        scale: Scale,
        said: Said,
        requests: dict[Shape, int],
        request: int | None,
    ) -> Reading:
        pods, value = target.pods or (), said.value or 0
        presumed = {pod: (0, UNDATED) for pod in pods if pod.phase != "Succeeded"}
        classes = classify(self._controller, metric, pods, presumed, self._cluster.settings.now)
        load = load_of(classes, 0, requests)
        if not load.ready or said.replicas not in (0, scale.spec):
            # The value is an average over the pods from before the last rescale, not over today's.
            each = load.request // load.ready if load.ready else max(requests.values(), default=0)
            load = with_request(Load(0, said.replicas or scale.spec), each)
        load = load_at(metric, load, scale, value)
        if request is not None:
            load = with_request(load, request)
        elif metric.target_type == "Utilization" and (not load.request or load.usage * 100 // load.request != value):
            load = load_at(metric, with_request(load, _NOMINAL_REQUEST), scale, value)
        return Reading("status", load, classes if pods else None)

    def _total(self, metric: MetricSpec, target: Target, scale: Scale, said: Said) -> Reading:
        if target.pods is None:
            load = Load(0, scale.spec)
        else:
            # Upstream: getReadyPodsCount, which counts terminating pods too.
            ready = sum(pod.phase == "Running" and pod.ready for pod in target.pods)
            load = Load(0, ready, unready=(Like(len(target.pods) - ready),) if ready < len(target.pods) else ())
        if (total := self._apis.total(metric, target.ref.namespace)) is not None:
            return Reading("samples", replace(load, usage=total))
        if absent := self._without_samples(metric, target, said):
            return absent
        value, replicas = said.value or 0, said.replicas or scale.spec
        if metric.target_type == "AverageValue":
            return Reading("status", replace(load, usage=_total_behind(value, replicas)))
        return Reading("status", replace(load, usage=value) if replicas == scale.spec else Load(value, replicas))


def _total_behind(average: int, replicas: int) -> int:
    """The published average is rounded up, which could add a replica: a whole total that explains it is likelier."""
    highest = average * replicas
    whole = highest - highest % 1000
    return whole if whole > highest - replicas else highest
