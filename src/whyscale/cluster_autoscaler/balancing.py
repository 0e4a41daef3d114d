"""`balance-similar-node-groups`. Upstream: processors/nodegroupset."""

from collections.abc import Sequence

from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster.usage import total
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.templates import Template
from whyscale.kube import names
from whyscale.kube.quantity import MEMORY, Resources
from whyscale.kube.version import Version

_MEMORY_CAPACITY_TOLERANCE, _TOLERANCE = 0.015, 0.05
_AZURE_POOL_LABELS = ("kubernetes.azure.com/agentpool", "agentpool")
_IGNORED_LABELS = {
    names.HOSTNAME,
    names.ZONE,
    names.REGION,
    names.BETA_ZONE,
    names.BETA_REGION,
    "beta.kubernetes.io/fluentd-ds-ready",
    "kops.k8s.io/instancegroup",
}
_IGNORED_BY_PROVIDER = {
    "gce": {"topology.gke.io/zone"},
    "aws": {
        "alpha.eksctl.io/instance-id",
        "alpha.eksctl.io/nodegroup-name",
        "eks.amazonaws.com/nodegroup",
        "k8s.amazonaws.com/eniConfig",
        "lifecycle",
        "topology.ebs.csi.aws.com/zone",
    },
    "azure": {
        *_AZURE_POOL_LABELS,
        "topology.disk.csi.azure.com/zone",
        "aksEngineVersion",
        "creationSource",
        "poolName",
        "resourceNameSuffix",
        "kubernetes.azure.com/node-image-version",
        "kubernetes.azure.com/consolidated-additional-properties",
    },
}


def similar(one: Template, other: Template, flags: AutoscalerFlags, version: Version) -> bool:
    """Taints are not compared."""
    labels, others = one.node.labels, other.node.labels
    if flags.balancing_label:
        return all(key in labels and labels[key] == others.get(key) for key in flags.balancing_label)
    if flags.cloud_provider == "azure" and any(
        key in labels and labels[key] == others.get(key) for key in _AZURE_POOL_LABELS
    ):
        return True
    ignored = _IGNORED_LABELS | _IGNORED_BY_PROVIDER.get(flags.cloud_provider, set()) | {*flags.balancing_ignore_label}
    if flags.cloud_provider == "aws" and version in ClusterAutoscaler.BALANCING_IGNORES_AWS_ZONE_ID:
        ignored.add("topology.k8s.aws/zone-id")
    return (
        {key for key, _ in labels.items() ^ others.items()} <= ignored
        and _close(one.node.capacity, other.node.capacity, 0, _MEMORY_CAPACITY_TOLERANCE)
        and _close(one.node.allocatable, other.node.allocatable, _TOLERANCE, _TOLERANCE)
        and _close(_free(one), _free(other), _TOLERANCE, _TOLERANCE)
    )


def room(fleet: Fleet, group: NodeGroup) -> int:
    """A group whose maximum is not known is taken to have room."""
    return fleet.flags.max_nodes_per_scaleup if group.max is None else max(0, group.max - fleet.sizes[group.name])


def balance(fleet: Fleet, groups: Sequence[NodeGroup], count: int) -> dict[str, int]:
    """Each new node goes to the smallest group that has room."""
    added = {group.name: 0 for group in groups}
    for _ in range(count):
        if with_room := [group.name for group in groups if added[group.name] < room(fleet, group)]:
            added[min(with_room, key=lambda name: fleet.sizes[name] + added[name])] += 1
    return {name: added[name] for name in sorted(added) if added[name]}


def _free(template: Template) -> Resources:
    used = total(pod.shape.held for pod in template.pods)
    return {resource: amount - used.get(resource, 0) for resource, amount in template.node.allocatable.items()}


def _close(one: Resources, other: Resources, tolerance: float, memory_tolerance: float) -> bool:
    return one.keys() == other.keys() and all(
        abs(one[name] - other[name])
        <= max(one[name], other[name]) * (memory_tolerance if name == MEMORY else tolerance)
        for name in one
    )
