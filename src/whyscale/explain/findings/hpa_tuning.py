"""HPAs whose metric does not measure the load."""

from collections.abc import Iterator, Sequence

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.explain.findings.hpa_holds import HpaFinding, HpaWarning, about
from whyscale.hpa.verdict import HpaVerdict, MetricSpec, MetricVerdict, Why
from whyscale.kube.quantity import CPU, MEMORY, milli
from whyscale.kube.times import unix

_IDLE_OF_TARGET, _IDLE_OF_REQUEST = 0.5, 0.25
_ONE_CORE = 1000
_YOUNG_SECONDS, _SPIKE = 600, 2


class HpaTargetUnreachable(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-target-unreachable"
    metric: MetricVerdict
    ceiling: int
    """The metric's value with every container at its limit."""
    only_way_up: bool

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if self.only_way_up else Severity.WARNING


def hpa_target_unreachable(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.hpas:
        if verdict.hpa.spec.min_replicas == verdict.hpa.spec.max_replicas:
            continue
        capped = [(metric, ceiling) for metric in verdict.metrics if (ceiling := _ceiling_in_band(verdict, metric))]
        for metric, ceiling in capped[:1]:
            alone = len(capped) == len(verdict.metrics)
            yield HpaTargetUnreachable(**about(verdict), metric=metric, ceiling=ceiling, only_way_up=alone)


def _ceiling_in_band(verdict: HpaVerdict, metric: MetricVerdict) -> int | None:
    if not metric.spec.of_resource or metric.band is None or metric.failure:
        return None
    highest = 0
    for pod in verdict.pods:
        if (ceiling := _ceiling(pod.shape, metric.spec)) is None or ceiling > metric.band[1]:
            return None
        highest = max(highest, ceiling)
    return highest


def _ceiling(shape: Shape, metric: MetricSpec) -> int | None:
    measured = [found.resources for found in shape.spec.running_containers if metric.container in ("", found.name)]
    if shape.spec.resources or not measured or any(metric.name not in found.limits for found in measured):
        return None
    limit = sum(milli(found.limits[metric.name]) for found in measured)
    if metric.target_type != "Utilization":
        return limit
    request = sum(milli(found.requests.get(metric.name, 0)) for found in measured)
    return limit * 100 // request if request else None


class MemoryBaselinePinsHpa(HpaWarning, frozen=True, kw_only=True):
    code = "memory-baseline-pins-hpa"


def memory_baseline_pins_hpa(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.hpas:
        memory, desired = _deciding(verdict, MEMORY), verdict.desired or 0
        if not memory or desired < (verdict.current or 0) or desired <= verdict.hpa.spec.min_replicas:
            continue
        others = [metric.proposal for metric in verdict.metrics if metric is not memory]
        if all(found and found.replicas < desired for found in others) and _cpu_is_idle(analysis.cluster, verdict):
            yield MemoryBaselinePinsHpa(**about(verdict))


def _cpu_is_idle(cluster: Cluster, verdict: HpaVerdict) -> bool:
    for metric in verdict.metrics:
        if metric.spec.of_resource and metric.spec.name == CPU and metric.proposal:
            return metric.proposal.ratio < _IDLE_OF_TARGET
    used = _mean_cpu(cluster, verdict.pods)
    return used is not None and used < verdict.pods[0].shape.requests.get(CPU, 0) * _IDLE_OF_REQUEST


class HpaRequestTooSmall(HpaWarning, frozen=True, kw_only=True):
    code = "hpa-request-too-small"
    request: int
    """Millicores for each pod."""
    total: int
    """Millicores that all its pods use."""


def hpa_request_too_small(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.hpas:
        cpu, spec = _deciding(verdict, CPU), verdict.hpa.spec
        at_maximum = verdict.why is Why.MAX_REPLICAS and spec.min_replicas < spec.max_replicas == verdict.current
        if at_maximum and cpu and cpu.utilization and not cpu.spec.container and verdict.pods:
            request = verdict.pods[0].shape.requests.get(CPU, 0)
            if 0 < (total := request * cpu.utilization * spec.max_replicas // 100) < _ONE_CORE:
                yield HpaRequestTooSmall(**about(verdict), request=request, total=total)


class StartupCpuSpike(HpaWarning, frozen=True, kw_only=True):
    code = "startup-cpu-spike"
    young: float
    """Mean millicores, as is `settled`."""
    settled: float


def startup_cpu_spike(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    for verdict in analysis.hpas:
        cpu = _deciding(verdict, CPU)
        if not (cpu and cpu.pods and cpu.proposal and cpu.proposal.why is Why.SCALES_UP) or verdict.windows.up:
            continue
        since = cluster.settings.now - _YOUNG_SECONDS
        is_young = {pod: (unix(pod.source.status.start_time) or 0) > since for pod in cpu.pods.ready}
        young = _mean_cpu(cluster, [pod for pod in is_young if is_young[pod]])
        settled = _mean_cpu(cluster, [pod for pod in is_young if not is_young[pod]])
        if young and settled is not None and young >= settled * _SPIKE:
            without_them = cpu.proposal.ratio * settled / (_mean_cpu(cluster, cpu.pods.ready) or young)
            if without_them <= 1 + verdict.tolerance.up:
                yield StartupCpuSpike(**about(verdict), young=young, settled=settled)


class RolloutSurgeFeedback(HpaWarning, frozen=True, kw_only=True):
    code = "rollout-surge-feedback"


def rollout_surge_feedback(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.hpas:
        if verdict.deciding is not None and (verdict.desired or 0) > (verdict.current or 0) > 0:
            metric = verdict.metrics[verdict.deciding]
            if not metric.spec.per_pod and metric.spec.target_type == "AverageValue" and (found := metric.proposal):
                within = 1 - verdict.tolerance.down <= found.ratio <= 1 + verdict.tolerance.up
                if within and found.replicas > (verdict.current or 0):
                    yield RolloutSurgeFeedback(**about(verdict))


def _deciding(verdict: HpaVerdict, resource: str) -> MetricVerdict | None:
    metric = None if verdict.deciding is None else verdict.metrics[verdict.deciding]
    return metric if metric and metric.proposal and metric.spec.of_resource and metric.spec.name == resource else None


def _mean_cpu(cluster: Cluster, pods: Sequence[Pod]) -> float | None:
    used = [sample.get(CPU, 0) for sample in map(cluster.usage.of_pod, pods) if sample is not None]
    return sum(used) / len(used) if used else None
