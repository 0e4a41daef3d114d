"""The selected pods as one metric sees them: their classes and their requests."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from whyscale.cluster.pod import Pod
from whyscale.cluster.requests import effective_milli
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import Kubernetes
from whyscale.hpa.controller import Controller
from whyscale.hpa.verdict import Failure, Fault, Like, Load, MetricSpec, PodClasses
from whyscale.kube.objects.meta import condition
from whyscale.kube.quantity import CPU, milli

Samples = Mapping[Pod, tuple[int, float]]
"""Each pod's value, and when its measurement began."""

UNDATED = math.inf
"""A sample with no timestamp is taken to have begun after the pod's last change."""


def classify(
    controller: Controller, metric: MetricSpec, pods: Sequence[Pod], samples: Samples, now: float
) -> PodClasses:
    """Upstream: groupPods."""
    ready, unready, missing, ignored = [], [], [], []
    of_cpu = metric.of_resource and metric.name == CPU
    for pod in pods:
        phase = pod.source.status.phase
        if pod.shape.terminating or phase == "Failed":
            ignored.append(pod)
        elif phase == "Pending":
            unready.append(pod)
        elif (sample := samples.get(pod)) is None:
            missing.append(pod)
        elif of_cpu and not _trusts_cpu(controller, pod, sample[1], now):
            unready.append(pod)
        else:
            ready.append(pod)
    return PodClasses(tuple(ready), tuple(unready), tuple(missing), tuple(ignored))


def requests_of(controller: Controller, metric: MetricSpec, pods: Sequence[Pod]) -> dict[Shape, int] | Failure:
    """Upstream: calculateRequests. Any selected pod can fail the metric, even one that is then ignored."""
    requests: dict[Shape, int] = {}
    for pod in pods:
        if pod.shape not in requests:
            request = _request(controller, metric, pod)
            if isinstance(request, Failure):
                return request
            requests[pod.shape] = request
    return requests


def load_of(classes: PodClasses, usage: int, requests: Mapping[Shape, int]) -> Load:
    """`requests` is empty unless the target is a utilization."""
    request = sum([requests[pod.shape] for pod in classes.ready]) if requests else 0
    return Load(
        usage, len(classes.ready), request, _alike(classes.unready, requests), _alike(classes.missing, requests)
    )


def with_request(load: Load, each: int) -> Load:
    """The same usage, if every pod requested `each`."""
    unready, missing = (tuple(Like(like.pods, each) for like in likes) for likes in (load.unready, load.missing))
    return Load(load.usage, load.ready, load.ready * each, unready, missing)


def _alike(pods: Sequence[Pod], requests: Mapping[Shape, int]) -> tuple[Like, ...]:
    if not pods:
        return ()
    counts = Counter(requests.get(pod.shape, 0) for pod in pods)
    return tuple(Like(count, request) for request, count in sorted(counts.items()))


def _trusts_cpu(controller: Controller, pod: Pod, measured_from: float, now: float) -> bool:
    status = pod.source.status
    ready = condition(status.conditions, "Ready")
    if ready is None or status.start_time is None:
        return False
    changed = ready.last_transition_time.timestamp() if ready.last_transition_time else -math.inf
    return controller.trusts_cpu(now, status.start_time.timestamp(), ready.status == "False", changed, measured_from)


def _request(controller: Controller, metric: MetricSpec, pod: Pod) -> int | Failure:
    spec = pod.shape.spec
    if controller.counts_pod_level_requests and not metric.container and spec.resources and spec.resources.requests:
        return effective_milli(spec, pod_level=True).get(metric.name, Failure(Fault.MISSING_REQUEST, pod.key))
    containers = spec.running_containers if controller.counts_sidecars else spec.containers
    if metric.container:
        containers = tuple(container for container in containers if container.name == metric.container)
        if not containers and controller.version in Kubernetes.HPA_ABSENT_CONTAINER_HAS_NO_REQUEST:
            return Failure(Fault.MISSING_CONTAINER, pod.key, metric.container)
    total = 0
    for container in containers:
        if (request := container.resources.requests.get(metric.name)) is None:
            return Failure(Fault.MISSING_REQUEST, pod.key, container.name)
        total += milli(request)
    return total
