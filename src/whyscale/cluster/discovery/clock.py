"""When the input was captured."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from whyscale.cluster.config import Config
from whyscale.cluster.discovery.config_maps import Report
from whyscale.cluster.settings import Provenance
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.evidence import Event
from whyscale.kube.objects.metrics import NodeMetrics, PodMetrics
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.workloads import Workload


def now_of(
    config: Config, inventory: Inventory, pods: Callable[[], list[PodObject]], reports: Sequence[Report]
) -> tuple[float, Provenance]:
    """Never today's clock, which would make a file's verdicts change as it ages."""
    if config.now:
        return config.now.timestamp(), Provenance("config")
    if inventory.captured_at is not None:
        return inventory.captured_at, Provenance("cluster", "the time of capture")
    newest = max(filter(None, _timestamps(inventory, pods())), default=None)
    now = max([newest.timestamp() if newest else 0, *(report.status.time or 0 for report in reports)])
    return (now, Provenance("inferred", "the latest timestamp in the input")) if now > 0 else (0, Provenance("default"))


def _timestamps(inventory: Inventory, pods: list[PodObject]) -> Iterator[datetime | None]:
    """Not `deletionTimestamp`, which is a deadline."""
    for node in inventory.of(NodeObject):
        yield node.metadata.creation_timestamp
        for reported in node.status.conditions:
            yield reported.last_heartbeat_time
            yield reported.last_transition_time
    for pod in pods:
        yield pod.status.start_time or pod.metadata.creation_timestamp
        for condition in pod.status.conditions:
            yield condition.last_transition_time
    yield from (workload.metadata.creation_timestamp for workload in inventory.of(Workload))
    yield from (event.last_seen for event in inventory.of(Event))
    yield from (sample.timestamp for sample in inventory.of(NodeMetrics))
    if not inventory.count("NodeMetrics"):  # The pods' samples are of the same scrape, and far more.
        yield from (sample.timestamp for sample in inventory.of(PodMetrics))
