"""Answers the controller's questions to the three metrics APIs from the input. Upstream: metrics/client.go."""

from collections import defaultdict
from collections.abc import Sequence

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import Kubernetes
from whyscale.hpa.pods import UNDATED, Samples
from whyscale.hpa.verdict import Failure, Fault, MetricSpec
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.metrics import ContainerUsage, ExternalMetricValue
from whyscale.kube.quantity import milli
from whyscale.kube.selectors import Selector, compile_selector, matches, selector_text
from whyscale.kube.times import duration_seconds


class MetricsApis:
    def __init__(self, cluster: Cluster) -> None:
        self._of_pod = cluster.usage.pods
        self._was_asked = bool(cluster.inventory.server)
        self._forgives_absent_containers = (
            cluster.settings.kubernetes in Kubernetes.HPA_ABSENT_CONTAINER_SAMPLE_IS_MISSING
        )
        self._custom: dict[tuple[Ref, str, Selector], int] = {}
        for value in cluster.usage.custom:
            if named := value.metric:
                about = value.described_object
                described = _described(about.kind, about.namespace, about.name)
                selector = compile_selector(named.selector) if named.selector else ()
                self._custom[described, named.name, selector] = milli(value.value)
        self._external: dict[tuple[str, str], list[ExternalMetricValue]] = defaultdict(list)
        for series in cluster.usage.external:
            self._external[series.metadata.namespace, series.metric_name.lower()].append(series)

    def has_any(self, metric: MetricSpec) -> bool:
        """Whether the input holds anything from the API that serves this metric."""
        return bool(
            self._of_pod if metric.of_resource else self._external if metric.type == "External" else self._custom
        )

    def of_pods(self, metric: MetricSpec, pods: Sequence[Pod]) -> Samples | Failure:
        if not self.has_any(metric):
            return {}
        if metric.of_resource:
            return self._resource(metric, pods)
        values = ((pod, self._custom_value(metric, Ref("Pod", pod.namespace, pod.name))) for pod in pods)
        return {pod: (value, UNDATED) for pod, value in values if value is not None}

    def total(self, metric: MetricSpec, namespace: str) -> int | None:
        """Of an Object or External metric."""
        if metric.described:
            return self._custom_value(metric, _described(metric.described.kind, namespace, metric.described.name))
        # The client lowers the name, since it is a resource in the request's path.
        name, question = metric.name.lower(), selector_text(metric.selector)
        candidates = self._external.get((namespace, name), []) + self._external.get(("", name), [])
        found = [series for series in candidates if series.asked == question] or [
            series for series in candidates if series.asked is None and matches(metric.selector, series.metric_labels)
        ]
        return sum(milli(series.value) for series in found) if found else None

    def _custom_value(self, metric: MetricSpec, described: Ref) -> int | None:
        """Adapters need not echo the selector, so a saved value without one answers any. A live read notes it."""
        value = self._custom.get((described, metric.name, metric.selector))
        return self._custom.get((described, metric.name, ())) if value is None and not self._was_asked else value

    def _resource(self, metric: MetricSpec, pods: Sequence[Pod]) -> Samples | Failure:
        samples = {}
        for pod in pods:
            sample = self._of_pod.get(pod.key)
            if sample is None:
                continue
            containers = sample.containers
            if metric.container:
                containers = _named(containers, metric.container, pod)
                only_a_total = any(not container.name for container in sample.containers)
                if not containers and not only_a_total and not self._forgives_absent_containers:
                    return Failure(Fault.MISSING_CONTAINER, pod.key, metric.container)
            if (usage := _summed(containers, metric.name)) is not None:
                ended = sample.timestamp
                samples[pod] = usage, (ended.timestamp() - duration_seconds(sample.window) if ended else UNDATED)
        return samples


def _described(kind: str, namespace: str, name: str) -> Ref:
    """An HPA can only read the metrics of its own namespace, whichever one it names."""
    return Ref(kind, "", namespace or name) if kind == "Namespace" else Ref(kind, namespace, name)


def _named(containers: Sequence[ContainerUsage], name: str, pod: Pod) -> tuple[ContainerUsage, ...]:
    """A pod's unnamed total is a container's usage only if there is no other."""
    alone = [container.name for container in pod.shape.spec.running_containers] == [name]
    return tuple(container for container in containers if container.name == name or (alone and not container.name))


def _summed(containers: Sequence[ContainerUsage], resource: str) -> int | None:
    total = 0
    for container in containers:
        if (usage := container.usage.get(resource)) is None:
            return None
        total += milli(usage)
    return total if containers else None
