"""The CPU that workloads used, from cAdvisor's counters in Prometheus."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from whyscale.kube.objects.meta import Ref
from whyscale.progress import Progress
from whyscale.simulate.demand import Totals
from whyscale.simulate.series import Series
from whyscale.sources.prometheus import Prometheus, label_value, one_of
from whyscale.sources.prometheus.history import POD_SUFFIXES

_SHORTEST_STEP, _MOST_STEPS = 60, 5000
_SHORTEST_WINDOW = 180
"""A rate needs two samples, and cAdvisor is often scraped only once a minute."""


def cpu_history(
    prometheus: Prometheus, wanted: Iterable[tuple[Ref, str]], start: float, end: float, progress: Progress
) -> dict[tuple[Ref, str], Totals]:
    """For each workload and container ("" for all of them) that Prometheus knows."""
    step = max(_SHORTEST_STEP, math.ceil((end - start) / _MOST_STEPS))
    batches: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for ref, container in wanted:
        batches[ref.kind, ref.namespace, container].append(ref.name)
    found = {}
    for done, ((kind, namespace, container), names) in enumerate(sorted(batches.items())):
        progress("Reading Prometheus", done, len(batches))
        query = _query(kind, namespace, container, names, max(step, _SHORTEST_WINDOW))
        for labels, points in prometheus.query_range(query, start, end, step):
            if points and (name := labels.get("workload")) in names:
                cores = {round((time - start) / step): value for time, value in points}
                found[Ref(kind, namespace, name or ""), container] = _totals(cores, step, end - start)
    return found


def _query(kind: str, namespace: str, container: str, names: Sequence[str], window: int) -> str:
    """`max` counts once a container that two jobs scrape."""
    suffix = POD_SUFFIXES.get(kind, POD_SUFFIXES["Deployment"])
    pods = f'"({one_of(names)[1:-1]}){suffix}"'
    containers = f"container={label_value(container)}" if container else 'container!="",container!="POD"'
    counters = f"container_cpu_usage_seconds_total{{namespace={label_value(namespace)},pod=~{pods},{containers}}}"
    used = f"max by (pod, container) (rate({counters}[{window}s]))"
    return f'sum by (workload) (label_replace({used}, "workload", "$1", "pod", {pods}))'


def _totals(cores: Mapping[int, float], step: int, span: float) -> Totals:
    totals: Totals = Series([], [])
    for position in range(int(span // step) + 1):
        totals.note(position * step, round(cores[position] * 1000) if position in cores else None)
    return totals
