"""What a node costs, where the settings give prices."""

from whyscale.cluster.config import Config
from whyscale.cluster.node import Node

_SPOT_LABELS = {
    "karpenter.sh/capacity-type": "spot",
    "cloud.google.com/gke-spot": "true",
    "cloud.google.com/gke-preemptible": "true",
    "eks.amazonaws.com/capacityType": "SPOT",
    "kubernetes.azure.com/priority": "spot",
    "kubernetes.azure.com/scalesetpriority": "spot",
}


def capacity_type(node: Node) -> str:
    if any(node.labels.get(key) == value for key, value in _SPOT_LABELS.items()):
        return "spot"
    return node.labels.get("karpenter.sh/capacity-type", "on-demand")


def hourly_price(config: Config, node: Node) -> float | None:
    """An offering with no zone stands for every zone."""
    wanted, instance_type = capacity_type(node), node.instance_type
    prices = {
        offering.zone: offering.price
        for found in config.instance_types
        if found.name == instance_type
        for offering in found.offerings
        if offering.capacity_type == wanted
    }
    return prices.get(node.zone or "", prices.get(""))
