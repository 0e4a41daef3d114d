"""What pods and nodes really use. Only the HPA acts on it; the scheduler and node autoscalers never do."""

from collections import Counter
from collections.abc import Iterable

from whyscale.cluster.pod import Pod
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.metrics import ExternalMetricValue, MetricValue, NodeMetrics, PodMetrics
from whyscale.kube.quantity import Resources, resources


class Usage:
    def __init__(self, inventory: Inventory) -> None:
        self.pods = {sample.ref.key: sample for sample in inventory.of(PodMetrics)}
        self.nodes = {sample.metadata.name: sample for sample in inventory.of(NodeMetrics)}
        self.custom = inventory.of(MetricValue)
        self.external = inventory.of(ExternalMetricValue)

    def of_pod(self, pod: Pod) -> Resources | None:
        sample = self.pods.get(pod.key)
        return total(resources(container.usage) for container in sample.containers) if sample else None

    def of_node(self, name: str, pods: Iterable[Pod]) -> Resources | None:
        """The node's own sample, or else the sum over its pods if every running one has a sample."""
        if sample := self.nodes.get(name):
            return resources(sample.usage)
        if not self.pods:
            return None
        samples = [self.of_pod(pod) for pod in pods if pod.phase == "Running"]
        return total(filter(None, samples)) if samples and None not in samples else None


def total(parts: Iterable[Resources]) -> Resources:
    summed: Counter[str] = Counter()
    for part in parts:
        summed.update(part)
    return dict(summed)
