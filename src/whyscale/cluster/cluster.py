"""The cluster that every controller and every question reads."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import cached_property

from whyscale.cluster.admission import Admission
from whyscale.cluster.budgets import Budget, Budgets, budget_selector, computed_allowance, reported_allowance
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import NodeGroup, Settings
from whyscale.cluster.shape import Shape
from whyscale.cluster.shaping import Shaper
from whyscale.cluster.storage import Storage
from whyscale.cluster.usage import Usage
from whyscale.cluster.workloads import Workloads
from whyscale.kube.inventory import Inventory
from whyscale.kube.label_index import LabelIndex
from whyscale.kube.names import NAMESPACE_NAME, PAPER_HASH, POD_TEMPLATE_HASH
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Condition, Metadata, OwnerReference, Ref
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject, PodStatus
from whyscale.kube.objects.policy import Namespace, PodDisruptionBudget
from whyscale.kube.objects.storage import CsiNode
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.selectors import Selector


class Cluster:
    """Immutable. Everything in it is sorted by name, and each index is built when first used."""

    def __init__(self, inventory: Inventory, settings: Settings) -> None:
        self.inventory = inventory
        self.settings = settings
        self.workloads = Workloads(inventory.of(Workload))
        self.hpas = inventory.of(Hpa)
        self.storage = Storage(inventory)
        self.usage = Usage(inventory)
        self.admission = Admission(inventory, settings.kubernetes)

        limits = {found.metadata.name: _attach_limits(found) for found in inventory.of(CsiNode)}
        self.nodes = [Node.of(found, limits.get(found.metadata.name)) for found in inventory.of(NodeObject)]

        sources = inventory.of(PodObject)
        namespaces = {name: {NAMESPACE_NAME: name} for name in {source.metadata.namespace for source in sources}}
        for found in inventory.of(Namespace):
            namespaces[found.metadata.name] = found.metadata.labels | {NAMESPACE_NAME: found.metadata.name}
        self.shaper = Shaper(settings.kubernetes, namespaces, self.workloads)
        self.pods = [self.shaper.pod(source) for source in sources]
        """Finished pods too: the HPA and budgets see them, though they take up no room."""

    def knows(self, kind: str) -> bool:
        """Whether an object of this kind that is not here can be taken not to exist."""
        return self.settings.config.complete_input or self.inventory.knows(kind)

    @cached_property
    def node_named(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def pod_keyed(self) -> dict[str, Pod]:
        return {pod.key: pod for pod in self.pods}

    @cached_property
    def group_of(self) -> dict[str, NodeGroup]:
        """By node name."""
        return {name: group for group in self.settings.autoscaler.groups for name in group.nodes}

    @cached_property
    def pods_on(self) -> dict[str, list[Pod]]:
        """By node name; only the pods that take up room."""
        on: dict[str, list[Pod]] = {node.name: [] for node in self.nodes}
        for pod in self.pods:
            if pod.node in on and not pod.finished:
                on[pod.node].append(pod)
        return on

    @cached_property
    def pending(self) -> list[Pod]:
        return [pod for pod in self.pods if pod.node is None and not pod.finished]

    @cached_property
    def pods_of(self) -> dict[Ref, list[Pod]]:
        """By top owner; only the pods that have not finished."""
        of: dict[Ref, list[Pod]] = {}
        for pod in self.pods:
            if not pod.finished:
                of.setdefault(pod.workload, []).append(pod)
        return of

    @cached_property
    def budgets(self) -> Budgets:
        return Budgets(map(self.budget, self.inventory.of(PodDisruptionBudget)))

    def budget(self, source: PodDisruptionBudget) -> Budget:
        selector = budget_selector(source)
        allowance = reported_allowance(source) or computed_allowance(
            source.spec, self.select(source.metadata.namespace, selector), self.workloads
        )
        return Budget(ref=source.ref, selector=selector, allowance=allowance, source=source)

    def select(self, namespace: str, selector: Selector) -> list[Pod]:
        return [pod for pods in self._pods_by_labels.select((namespace,), selector) for pod in pods]

    def new_pod(self, workload: Workload, name: str, at: float) -> Pod:
        """A replica as admission would make it and the scheduler would leave it if no node had room.

        A Deployment stands in for its own ReplicaSet. What webhooks inject cannot be known from a template.
        """
        template, namespace, time = workload.template, workload.metadata.namespace, datetime.fromtimestamp(at, UTC)
        labels = template.metadata.labels | ({POD_TEMPLATE_HASH: PAPER_HASH} if workload.kind == "Deployment" else {})
        owner = OwnerReference(workload.kind, workload.metadata.name, workload.api_version, controller=True)
        source = PodObject(
            api_version="v1",
            kind="Pod",
            metadata=Metadata(
                name=name,
                namespace=namespace,
                creation_timestamp=time,
                labels=labels,
                annotations=template.metadata.annotations,
                owner_references=(owner,),
            ),
            spec=self.admission.admit(template.spec, namespace, labels, daemon=workload.kind == "DaemonSet"),
            status=PodStatus("Pending", (Condition("PodScheduled", "False", "Unschedulable", time),)),
        )
        return self.shaper.pod(source)

    @cached_property
    def _pods_by_labels(self) -> LabelIndex[list[Pod]]:
        by_shape: dict[Shape, list[Pod]] = defaultdict(list)
        for pod in self.pods:
            by_shape[pod.shape].append(pod)
        index: LabelIndex[list[Pod]] = LabelIndex()
        for shape, pods in by_shape.items():
            index.add(shape.namespace, shape.labels, pods)
        return index


def _attach_limits(node: CsiNode) -> dict[str, int]:
    return {
        driver.name: driver.allocatable.count for driver in node.spec.drivers if driver.allocatable.count is not None
    }
