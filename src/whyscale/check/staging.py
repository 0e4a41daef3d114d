"""A cluster in which the manifests have been applied and the load is low.

Every workload is healthy and at its HPA's minimum, and one pod stands for all its replicas. All the pods share one
node that is far too large for them, so whatever keeps the autoscaler from draining it is in the manifests.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from whyscale.check.manifests import Manifests
from whyscale.cluster.budgets import allowance, budget_selector, computed_allowance
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config
from whyscale.cluster.discovery import discover
from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import NodeGroup, Provenance
from whyscale.explain.findings.finding import RUN_TO_COMPLETION
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.kube.names import KARPENTER_INITIALIZED, KARPENTER_POOL, KARPENTER_REGISTERED
from whyscale.kube.objects.karpenter import API_VERSION, NodeClaim, NodeClaimStatus
from whyscale.kube.objects.meta import Condition, Metadata, Object
from whyscale.kube.objects.nodes import NodeCondition, NodeObject, NodeSpec, NodeStatus
from whyscale.kube.objects.pods import PodObject, PodStatus, Present
from whyscale.kube.objects.policy import BudgetStatus, PodDisruptionBudget
from whyscale.kube.objects.workloads import FieldManager, OwnedFields, OwnedSpec, Workload
from whyscale.kube.quantity import CPU, MEMORY, PODS

NODE = "stage"

_MOST_NODES = 5000
_ROOM = NodeStatus(allocatable={CPU: "1T", MEMORY: "4Ei", PODS: "1G"}, conditions=(NodeCondition("Ready", "True"),))
_GROUP = NodeGroup(name=NODE, id=NODE, pool=NODE, nodes=(NODE,), min=0, max=1, provenance=Provenance("default"))
_OF_KARPENTER = {KARPENTER_POOL: NODE, KARPENTER_REGISTERED: "true", KARPENTER_INITIALIZED: "true"}
_RUNNING = PodStatus("Running", (Condition("Ready", "True"),))
_SETS_REPLICAS = FieldManager(operation="Apply", fields_v1=OwnedFields(OwnedSpec(Present())))


def staged(manifests: Manifests, config: Config) -> Cluster:
    inventory = manifests.inventory.copy()
    settings = discover(inventory, config)
    settings = replace(settings, autoscaler=replace(settings.autoscaler, groups=(_GROUP,)))
    applied = Cluster(manifests.inventory, settings)
    minimums = {hpa.target: max(hpa.spec.min_replicas, 1) for hpa in applied.hpas}
    workloads = [_applied(workload, minimums.get(workload.ref)) for workload in applied.workloads]
    for found in (*_node(under_karpenter=not has_cluster_autoscaler(settings)), *workloads, *_pods(applied, workloads)):
        inventory.put(found)
    inventory.listed |= {"Pod", "PodDisruptionBudget"}
    running = Cluster(inventory, settings)
    for budget in inventory.of(PodDisruptionBudget):
        inventory.put(replace(budget, status=_status(running, budget)))
    return Cluster(inventory, settings)


def _node(*, under_karpenter: bool) -> Iterator[Object]:
    metadata = Metadata(NODE, labels=_OF_KARPENTER if under_karpenter else {})
    yield NodeObject("v1", "Node", metadata, NodeSpec(NODE), _ROOM)
    if under_karpenter:
        yield NodeClaim(API_VERSION, "NodeClaim", metadata, status=NodeClaimStatus(NODE))


def _applied(workload: Workload, minimum: int | None) -> Workload:
    """An export from a cluster always has `replicas`, whether or not its manifest does."""
    metadata = workload.metadata
    if workload.spec.replicas is not None and not metadata.uid:
        metadata = replace(metadata, managed_fields=(_SETS_REPLICAS,))
    spec = workload.spec if minimum is None else replace(workload.spec, replicas=minimum)
    return replace(workload, metadata=metadata, spec=spec)


def _pods(cluster: Cluster, workloads: list[Workload]) -> Iterator[PodObject]:
    for workload in workloads:
        if workload.replicas:
            pod = cluster.new_pod(workload, f"{workload.kind}/{workload.metadata.name}", cluster.settings.now)
            yield replace(pod.source, status=_RUNNING, node_name=NODE)
    for pod in cluster.pods:
        spec = cluster.admission.admit(pod.shape.spec, pod.namespace, pod.shape.labels)
        yield replace(pod.source, spec=spec, status=_RUNNING, node_name=NODE)


def _stands_for(cluster: Cluster, pod: Pod) -> int:
    """A DaemonSet has a pod for each node, and a manifest does not say how many that is."""
    if pod.workload.kind in RUN_TO_COMPLETION:
        return 0
    workload = cluster.workloads.get(pod.workload)
    return _MOST_NODES if pod.is_daemon else workload.replicas if workload else 1


def _status(cluster: Cluster, budget: PodDisruptionBudget) -> BudgetStatus:
    """What the disruption controller would write if each pod were as many as it stands for."""
    pods = cluster.select(budget.metadata.namespace, budget_selector(budget))
    healthy = sum(_stands_for(cluster, pod) for pod in pods) or len(pods)
    counts_pods = isinstance(budget.spec.min_available, int)
    expected = healthy if counts_pods else computed_allowance(budget.spec, pods, cluster.workloads).expected
    found = allowance(budget.spec, expected, healthy)
    return BudgetStatus(1, found.disruptions, found.healthy, found.desired_healthy, found.expected)
