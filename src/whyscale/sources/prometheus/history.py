"""Containers' use over time, from cAdvisor's metrics."""

import math

from whyscale.cluster.history import Use
from whyscale.errors import ClusterError
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU
from whyscale.kube.times import rfc3339
from whyscale.sources.prometheus.client import Prometheus, label_value, literally

CPU_PERCENTILE = 95
_STEP, _LATELY = 300, 3600
_GENERATED = "[bcdfghjklmnpqrstvwxz2456789]"
"""The alphabet of generated names. It has no vowels, so `web-admin-x7k2p` is not taken for a pod of `web`."""
POD_SUFFIXES = {
    "Deployment": f"-{_GENERATED}{{1,10}}-{_GENERATED}{{5}}",
    "StatefulSet": "-[0-9]+",
    "ReplicaSet": f"-{_GENERATED}{{5}}",
    "ReplicationController": f"-{_GENERATED}{{5}}",
}


class PrometheusHistory:
    """Asks about one workload at a time, which keeps each query small. Its past pods are known by their names."""

    def __init__(self, prometheus: Prometheus, until: float, seconds: float) -> None:
        self._prometheus, self._until, self._seconds = prometheus, until, max(int(seconds), _STEP)
        # A wrong server must not pass for one whose workloads have no history.
        if not prometheus.query(f"count(last_over_time(container_memory_working_set_bytes[{_LATELY}s]))", until):
            raise ClusterError(
                f"Prometheus at {prometheus.url} has no container_memory_working_set_bytes in the hour before "
                f"{rfc3339(until)}; name one that scrapes this cluster's kubelets."
            )

    def __call__(self, workload: Ref, pods: list[str], resource: str) -> dict[str, Use]:
        past = [literally(workload.name) + POD_SUFFIXES[workload.kind]] if workload.kind in POD_SUFFIXES else []
        names = label_value("|".join([*past, *map(literally, sorted(pods))]))
        chosen = f'{{namespace={label_value(workload.namespace)},pod=~{names},container!="",container!="POD"}}'
        period, steps = f"[{self._seconds}s]", f"[{self._seconds}s:{_STEP}s]"
        if resource == CPU:
            series, scale = f"rate(container_cpu_usage_seconds_total{chosen}[{_STEP}s])", 1000
            highest = f"quantile_over_time({CPU_PERCENTILE / 100}, max by (container) ({series}){steps})"
        else:
            series, scale = f"container_memory_working_set_bytes{chosen}", 1
            highest = f"max by (container) (max_over_time({series}{period}))"
        covered = self._by_container(f"count_over_time(max by (container) ({series}){steps})")
        return {
            name: Use(math.ceil(round(amount * scale, 6)), covered.get(name, 0) * _STEP)
            for name, amount in self._by_container(highest).items()
        }

    def _by_container(self, promql: str) -> dict[str, float]:
        found = self._prometheus.query(promql, self._until)
        return {labels.get("container", ""): points[0][1] for labels, points in found if points}
