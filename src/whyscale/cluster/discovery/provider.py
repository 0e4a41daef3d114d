"""Whose cluster it is, and what its labels say about each node's pool."""

from collections import Counter
from collections.abc import Callable, Sequence

from whyscale.cluster.settings import Provenance
from whyscale.cluster.versions import Profile
from whyscale.kube.names import BETA_ZONE, KARPENTER_POOL, ZONE
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject

_GKE_POOL = "cloud.google.com/gke-nodepool"
_POOL_LABELS = (
    _GKE_POOL,
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "kops.k8s.io/instancegroup",
    "hcloud/node-group",
    "doks.digitalocean.com/node-pool",
)
_MANAGED = {
    "gke": ("gce", "-gke.", (_GKE_POOL,)),
    "eks": ("aws", "-eks-", ("eks.amazonaws.com/", "alpha.eksctl.io/")),
    "aks": ("azure", None, ("kubernetes.azure.com/", "agentpool")),
}
"""The cloud of each managed service, its mark in a kubelet's version, and how its node labels start."""
_CLOUD_NAMES = {"hcloud": "hetzner"}
_NOT_IN_A_GROUP = frozenset(
    (
        KARPENTER_POOL,
        "karpenter.sh/provisioner-name",
        "node-role.kubernetes.io/control-plane",
        "node-role.kubernetes.io/master",
    )
)
_OPTIMIZING_SCHEDULER = "gke.io/optimize-utilization-scheduler"


def cloud_of(nodes: Sequence[NodeObject]) -> str:
    """The commonest scheme of the nodes' provider IDs, under its name in `--cloud-provider`."""
    schemes = Counter(node.spec.provider_id.partition(":")[0] for node in nodes if ":" in node.spec.provider_id)
    scheme = max(sorted(schemes), key=schemes.__getitem__, default="")
    return _CLOUD_NAMES.get(scheme, scheme)


def provider_of(nodes: Sequence[NodeObject]) -> str:
    cloud = cloud_of(nodes)
    labels = {key for node in nodes for key in node.metadata.labels}
    kubelets = {node.status.node_info.kubelet_version for node in nodes}
    for name, (its_cloud, mark, prefixes) in _MANAGED.items():
        marked = any(key.startswith(prefixes) for key in labels) or any(mark and mark in text for text in kubelets)
        if marked and cloud in ("", its_cloud):
            return name
    return cloud


def managed_profile(
    provider: str, nodes: Sequence[NodeObject], pods: Callable[[], list[PodObject]]
) -> tuple[Profile, Provenance]:
    """Of an autoscaler that does not run in the cluster."""
    if provider == "aks":
        return "aks", Provenance("inferred", "AKS nodes")
    if provider != "gke":
        return "upstream", Provenance("default")
    if any(node.metadata.name.startswith("gk3-") for node in nodes):
        return "gke-autopilot", Provenance("inferred", "node names that start with gk3-")
    if any(pod.spec.scheduler_name == _OPTIMIZING_SCHEDULER for pod in pods()):
        return "gke-optimize-utilization", Provenance("inferred", f"schedulerName {_OPTIMIZING_SCHEDULER}")
    return "gke", Provenance("inferred", "GKE nodes")


def pool_label(node: NodeObject) -> str | None:
    labels = node.metadata.labels
    return next((key for key in _POOL_LABELS if labels.get(key)), None)


def pool_of(node: NodeObject) -> str:
    key = pool_label(node)
    return node.metadata.labels[key] if key else ""


def zone_of(node: NodeObject) -> str:
    return node.metadata.labels.get(ZONE) or node.metadata.labels.get(BETA_ZONE, "")


def may_be_autoscaled(node: NodeObject) -> bool:
    """False for the control plane, virtual nodes, and nodes that Karpenter or EKS itself manages."""
    labels = node.metadata.labels
    return not (
        not _NOT_IN_A_GROUP.isdisjoint(labels)
        or labels.get("eks.amazonaws.com/compute-type") in ("fargate", "auto", "hybrid")
        or labels.get("type") == "virtual-kubelet"
        or any(taint.key == "virtual-kubelet.io/provider" for taint in node.spec.taints)
    )
