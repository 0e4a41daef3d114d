"""What a run cost, and how well it served its load."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.prices import hourly_price
from whyscale.kube.objects.meta import Ref
from whyscale.simulate.demand import Demand, request_of
from whyscale.simulate.record import KedaScaled, NodeRemoved, NodesOrdered, Rescaled
from whyscale.simulate.replicas import model_of
from whyscale.simulate.run import Run
from whyscale.simulate.series import Series, area
from whyscale.simulate.shapes import HOUR, MINUTE

_HEADROOM = 1.1
"""A pod is taken to cope with as much over its target as the default tolerance lets pass."""

Span: TypeAlias = tuple[float, float]


class WorkloadMeasures(NamedTuple):
    replica_hours: float
    rescales: int
    short: list[Span] | None
    """When it was under-provisioned. None if what a pod can serve is not known."""

    @property
    def short_seconds(self) -> float:
        return length(self.short or ())


class Measures(NamedTuple):
    node_hours: float | None
    cost: float | None
    """None unless every node has a price."""
    short_seconds: float | None
    """In which any workload was under-provisioned."""
    pending_pod_minutes: float | None
    nodes_added: int
    nodes_removed: int
    workloads: dict[Ref, WorkloadMeasures]


def measure(run: Run) -> Measures:
    record, end, cluster = run.record, run.scenario.duration, run.scenario.cluster
    rescales = dict.fromkeys(record.workloads, 0)
    for entry in record.log:
        if isinstance(entry, Rescaled | KedaScaled):
            rescales[entry.workload] += 1
    workloads = {
        ref: WorkloadMeasures(area(counts.replicas, end) / HOUR, rescales[ref], _short(run, ref, counts.ready))
        for ref, counts in sorted(record.workloads.items())
    }
    hours = [((end if life.end is None else life.end) - life.start) / HOUR for life in record.lifetimes]
    prices = [hourly_price(cluster.settings.config, life.node) for life in record.lifetimes]
    known = [found.short for found in workloads.values() if found.short is not None]
    return Measures(
        node_hours=sum(hours) if run.placement else None,
        cost=sum(h * (p or 0) for h, p in zip(hours, prices, strict=True)) if prices and None not in prices else None,
        short_seconds=length(span for spans in known for span in spans) if known else None,
        pending_pod_minutes=area(record.pending, end) / MINUTE if run.placement else None,
        nodes_added=sum(len(entry.nodes) for entry in record.log if isinstance(entry, NodesOrdered)),
        nodes_removed=sum(isinstance(entry, NodeRemoved) for entry in record.log),
        workloads=workloads,
    )


def serves(cluster: Cluster, workload: Ref, demand: Demand) -> int | None:
    """What one ready pod can take: its request, or if that is less or absent, a little over today's target."""
    metric = demand.metric
    if metric.target_type == "Value":
        return None
    request = (request_of(cluster, model_of(cluster, workload), metric) if metric.of_resource else None) or 0
    aimed_at = request * metric.target / 100 if metric.target_type == "Utilization" else metric.target
    return max(request, round(aimed_at * _HEADROOM)) or None


def length(spans: Iterable[Span]) -> float:
    """Overlaps count once."""
    total = reached = 0.0
    for start, stop in sorted(spans):
        total += max(0, stop - max(start, reached))
        reached = max(reached, stop)
    return total


def _short(run: Run, workload: Ref, ready: Series[int]) -> list[Span] | None:
    demands = run.scenario.demands.get(workload, {}).values()
    judged = [(demand, each) for demand in demands if (each := serves(run.scenario.cluster, workload, demand))]
    if not judged:
        return None
    return [span for demand, each in judged for span in _exceeding(demand, each, ready, run.scenario.duration)]


def _exceeding(demand: Demand, each: int, ready: Series[int], end: float) -> Iterator[Span]:
    times = sorted({time for time in (*demand.totals.seconds, *ready.seconds) if time < end})
    for start, stop in zip(times, [*times[1:], end], strict=True):
        if (demand.totals.at(start) or 0) > (each - demand.fixed) * ready.at(start):
            yield start, stop
