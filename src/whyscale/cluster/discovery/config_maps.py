"""Finds Cluster Autoscaler's two ConfigMaps."""

from typing import Any, NamedTuple

from whyscale.cluster.discovery.stamps import find_instant
from whyscale.cluster.discovery.status import Status, loaded, parse_status
from whyscale.kube.inventory import Inventory
from whyscale.kube.names import STATUS_LAST_UPDATED
from whyscale.kube.objects.evidence import ConfigMap
from whyscale.kube.objects.meta import Ref

_PRIORITIES = "cluster-autoscaler-priority-expander"
_STALE_AFTER = 600
"""Seconds. It is rewritten in every loop, but one loop of a large cluster can take minutes."""


class Report(NamedTuple):
    ref: Ref
    status: Status

    def is_stale(self, now: float, scan_interval: float) -> bool:
        return self.status.time is not None and now - self.status.time > _STALE_AFTER + scan_interval


def reports(inventory: Inventory) -> list[Report]:
    """Newest first. A cluster may have an autoscaler for each zone, or the status of one that has been replaced."""
    found = []
    for config_map in inventory.of(ConfigMap):
        if config_map.data.status:
            status = parse_status(config_map.data.status) or Status(None, None)
            annotated = find_instant(config_map.metadata.annotations.get(STATUS_LAST_UPDATED, ""))
            found.append(Report(config_map.ref, status._replace(time=status.time or annotated)))
    return sorted(found, key=lambda report: -(report.status.time or 0))


def priorities(inventory: Inventory, namespace: str) -> dict[int, tuple[str, ...]]:
    """Upstream: priority.parsePrioritiesYAMLString. A broken table is no table."""
    tables = [found for found in inventory.of(ConfigMap) if found.metadata.name == _PRIORITIES]
    if not tables:
        return {}
    table = loaded(min(tables, key=lambda found: found.metadata.namespace != namespace).data.priorities)
    if not isinstance(table, dict):
        return {}
    try:
        by_priority: dict[int, Any] = {
            int(key): [] if patterns is None else patterns for key, patterns in table.items()
        }
    except (TypeError, ValueError, OverflowError):
        return {}
    if not all(isinstance(patterns, list) for patterns in by_priority.values()):
        return {}
    return {priority: tuple(map(str, patterns)) for priority, patterns in sorted(by_priority.items())}
