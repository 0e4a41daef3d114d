"""What each workload is asked to do, metric by metric.

CPU and every other per-pod metric divide evenly among the ready pods. Memory is mostly a fixed cost of each pod.
"""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.hpa.controller import Controller
from whyscale.hpa.pods import requests_of
from whyscale.hpa.verdict import HpaVerdict, MetricSpec, MetricVerdict
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import Fallback
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.simulate.replicas import model_of
from whyscale.simulate.series import Series

FIXED_MEMORY = 0.8
"""The share of today's memory that a pod uses whatever its load."""

Totals: TypeAlias = Series[int | None]
"""Thousandths, over the whole workload. None while the metric has no value."""


class Given(NamedTuple):
    """A load as the user gave it for one workload."""

    totals: Mapping[str, Totals] = {}
    """By `key_of` a metric."""
    factors: Series[float] | None = None
    """Multiplies today's usage, for the metrics that have no totals."""


class Demand(NamedTuple):
    metric: MetricSpec
    basis: Literal["given", "today"]
    totals: Totals
    fixed: int = 0
    """What each ready pod adds."""
    eases_with_replicas: int = 0
    """For a Value target with no load given: the replicas that today's value goes with."""
    fallback: tuple[Fallback, Series[bool]] | None = None
    """KEDA's, and when it stands in for the value."""

    def next_change(self, now: float) -> float:
        return min(self.totals.next_change(now), self.fallback[1].next_change(now) if self.fallback else math.inf)


def key_of(metric: MetricSpec) -> str:
    return f"{metric.container}/{metric.name}" if metric.container else metric.name


def demands_of(cluster: Cluster, workload: Ref, hpa: HpaVerdict | None, given: Given | None) -> dict[str, Demand]:
    """A metric that has neither a load nor a value today is left out. The HPA's first metric comes first."""
    given = given or Given()
    demands: dict[str, Demand] = {}
    for verdict in hpa.metrics if hpa else ():
        metric = verdict.spec
        if (totals := given.totals.get(key_of(metric))) is not None:
            demands.setdefault(key_of(metric), Demand(metric, "given", totals))
        elif (today := _total_today(cluster, workload, verdict)) is not None:
            demands.setdefault(key_of(metric), _from_today(metric, *today, given.factors))
    for resource in (CPU, MEMORY):
        metric = MetricSpec("Resource", resource, "Utilization", 0)
        if resource in given.totals:
            demands.setdefault(resource, Demand(metric, "given", given.totals[resource]))
    if given.factors and not hpa and (used := _cpu_today(cluster, workload)) is not None:
        demands.setdefault(CPU, _from_today(MetricSpec("Resource", CPU, "Utilization", 0), used, 1, given.factors))
    return demands


def _total_today(cluster: Cluster, workload: Ref, verdict: MetricVerdict) -> tuple[int, int] | None:
    """The total, and the pods that share it. A running pod that has no sample is taken to be like the others."""
    load = verdict.load
    if load is None:
        return None
    if not verdict.spec.per_pod:
        return load.usage, load.ready
    pods = load.ready + sum(not pod.finished for pod in (verdict.pods.missing if verdict.pods else ()))
    if verdict.basis == "status" and verdict.utilization is not None:
        # The status has only a percentage, and the load that was worked back from it may have a nominal request.
        request = request_of(cluster, model_of(cluster, workload), verdict.spec) or 0
        return -(-verdict.utilization * request * pods // 100), pods
    return load.usage * pods // load.ready, pods


def request_of(cluster: Cluster, pod: Pod | None, metric: MetricSpec) -> int | None:
    """As the HPA sums it."""
    controller = Controller.of(cluster.settings.kubernetes, cluster.settings.hpa)
    requests = requests_of(controller, metric, [pod] if pod else [])
    return requests[pod.shape] if pod and isinstance(requests, dict) else None


def _cpu_today(cluster: Cluster, workload: Ref) -> int | None:
    samples = [used for pod in cluster.pods_of.get(workload, ()) if (used := cluster.usage.of_pod(pod))]
    return sum(used.get(CPU, 0) for used in samples) if samples else None


def _from_today(metric: MetricSpec, total: int, pods: int, factors: Series[float] | None) -> Demand:
    fixed = int(total * FIXED_MEMORY / pods) if metric.of_resource and metric.name == MEMORY else 0
    shared = total - fixed * pods
    seconds, levels = factors or ([0.0], [1.0])
    totals: Totals = Series(seconds, [shared if level == 1 else round(shared * level) for level in levels])
    return Demand(metric, "today", totals, fixed, pods if metric.target_type == "Value" else 0)
