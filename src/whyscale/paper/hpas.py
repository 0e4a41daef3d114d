"""Keeps what HPAs read in step with their pods: the total load stays, and spreads evenly over the new replicas."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.hpa.controller import Controller
from whyscale.hpa.plan import plan_of
from whyscale.hpa.pods import requests_of
from whyscale.hpa.readings import Requests
from whyscale.hpa.verdict import Failure
from whyscale.kube.objects.autoscaling import Hpa, HpaStatus, Metric
from whyscale.kube.objects.meta import Object, Ref
from whyscale.kube.objects.metrics import ContainerUsage, MetricValue
from whyscale.kube.quantity import milli


def target_ref(hpa: Hpa) -> Ref:
    return Ref(hpa.spec.scale_target_ref.kind, hpa.metadata.namespace, hpa.spec.scale_target_ref.name)


def mean_requests(controller: Controller, hpa: Hpa, pods: Sequence[Pod]) -> Requests:
    """For each utilization target whose pods all have the request."""
    means = {}
    for metric in plan_of(hpa.spec, controller).metrics if pods else ():
        if metric.target_type == "Utilization" and not isinstance(
            each := requests_of(controller, metric, pods), Failure
        ):
            means[metric.name, metric.container] = sum(each[pod.shape] for pod in pods) // len(pods)
    return means


def requests_read(controller: Controller, hpa: Hpa, before: Sequence[Pod], after: Sequence[Pod]) -> Requests:
    """Those that the HPA reads, and that have changed."""
    old = mean_requests(controller, hpa, [pod for pod in before if not pod.shape.terminating])
    return {key: request for key, request in mean_requests(controller, hpa, after).items() if old.get(key) != request}


def with_new_status(controller: Controller, old: Hpa, new: Hpa, before: Sequence[Pod], after: Sequence[Pod]) -> Hpa:
    """The conditions and the desired count are dropped, since they speak of the state before."""
    if old.spec.scale_target_ref != new.spec.scale_target_ref or not before or not after:
        return replace(new, status=HpaStatus())
    was, now = mean_requests(controller, old, before), mean_requests(controller, old, after)
    share = (old.status.current_replicas or len(before)) / len(after)

    def rescaled(metric: Metric) -> Metric:
        if (source := metric.source) is None or (current := source.current) is None:
            return metric
        key = source.name, source.container
        if current.average_utilization is not None:
            growth = was[key] / now[key] if was.get(key) and now.get(key) else 1
            current = replace(current, average_utilization=int(current.average_utilization * share * growth))
        if current.average_value is not None:
            current = replace(current, average_value=f"{int(milli(current.average_value) * share)}m")
        section = next(name for name in metric.__struct_fields__ if getattr(metric, name) is source)
        return replace(metric, **{section: replace(source, current=current)})

    if old.status == HpaStatus():
        return new
    metrics = tuple(map(rescaled, old.status.current_metrics))
    return replace(new, status=HpaStatus(len(after), None, old.status.last_scale_time, metrics))


def shared_samples(
    cluster: Cluster, before: Sequence[Pod], running: Sequence[Pod], custom: Sequence[MetricValue]
) -> Iterator[Object]:
    """Samples for the `running` pods that add up to those of the pods `before`, whose custom metrics are `custom`."""
    samples = [sample for pod in before if (sample := cluster.usage.pods.get(pod.key))]
    used: dict[str, Counter[str]] = {}
    for sample in samples:
        for container in sample.containers:
            used.setdefault(container.name, Counter()).update({k: milli(v) for k, v in container.usage.items()})
    totals = Counter[str]()
    for value in custom:
        totals[str(value.metric)] += milli(value.value)
    models = {str(value.metric): value for value in custom}
    containers = tuple(
        ContainerUsage(name, {resource: f"{amount // max(len(running), 1)}m" for resource, amount in total.items()})
        for name, total in used.items()
    )
    for pod in running:
        if samples:
            yield replace(samples[0], metadata=replace(samples[0].metadata, name=pod.name), containers=containers)
        for metric, model in models.items():
            about = replace(model.described_object, name=pod.name)
            yield replace(model, described_object=about, value=f"{totals[metric] // len(running)}m")
