"""From a cluster and changes to the cluster that follows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.kube.inventory import Inventory
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import LabelSelector, OwnerReference, Ref
from whyscale.kube.objects.metrics import MetricValue
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.policy import BudgetStatus, PodDisruptionBudget
from whyscale.kube.objects.scalers import ScaledObject
from whyscale.kube.objects.workloads import Workload, WorkloadMetadata, WorkloadSpec
from whyscale.paper.changes import Changes, Effect, Happening
from whyscale.paper.controllers import Controllers
from whyscale.paper.hpas import shared_samples, with_new_status
from whyscale.paper.karpenter import drifted, handed_over
from whyscale.paper.replicas import as_stored
from whyscale.paper.rollout import schedule
from whyscale.paper.surroundings import erase_nodes, lost_nodes, staged, without_nodes
from whyscale.scheduler.fit import feasible
from whyscale.scheduler.placement import Placement

_CONTROLLED = (Workload, PodObject, Hpa, PodDisruptionBudget, ScaledObject)


class Applied(NamedTuple):
    cluster: Cluster
    effects: list[Effect]


def apply(cluster: Cluster, changes: Changes) -> Cluster:
    """Raises InputError for a patch that the API server would refuse, and UsageError for a wrong name or flag."""
    return apply_with_effects(cluster, changes).cluster


def apply_with_effects(cluster: Cluster, changes: Changes) -> Applied:
    read = [patch for patch in changes.patches if patch.kind in KINDS and KINDS[patch.kind].serves(patch.api_version)]
    effects = [
        Effect(Happening.NO_EFFECT, ref) for ref in sorted({p.ref for p in changes.patches} - {p.ref for p in read})
    ]
    stage = staged(cluster, changes, [patch for patch in read if KINDS[patch.kind].type not in _CONTROLLED])
    if changes == Changes(flags=changes.flags, autoscaler_version=changes.autoscaler_version):
        return Applied(stage, [])  # No pod moves for a setting.
    if changes.to_karpenter:
        stage, moved = handed_over(cluster, stage, changes.to_karpenter)
        effects += moved
    stage, drifts = drifted(cluster, stage)
    effects += drifts
    lost = lost_nodes(stage, changes)

    placement = Placement(stage)
    controllers = Controllers(placement)
    shapes = {pod.shape for pod in stage.pending if pod.marked_unschedulable and not pod.shape.terminating}
    stuck = {shape for shape in shapes if stage is not cluster or not feasible(placement, shape).any()}
    controllers.welcome([at for at, node in enumerate(stage.nodes) if node.name not in cluster.node_named])
    effects += controllers.lose(sorted(placement.table.index[name] for name in lost))
    effects += controllers.apply([patch for patch in read if KINDS[patch.kind].type in _CONTROLLED], changes.replicas)
    _retry(controllers, {pod.workload for pod in stage.pending if pod.shape in stuck and pod.marked_unschedulable})

    inventory = _written(controllers)
    erase_nodes(stage, inventory, lost, changes.lost_zones)
    settings = without_nodes(stage, lost, changes.lost_zones) if lost else stage.settings
    return Applied(Cluster(inventory, settings), effects)


def _retry(controllers: Controllers, also: set[Ref]) -> None:
    """The scheduler goes through its queue again, highest priority first."""
    placement = controllers.placement
    for workload in also:
        controllers.pods_of[workload] = controllers.pods(workload)
    waiting = [
        pod
        for pods in controllers.pods_of.values()
        for pod in pods
        if pod not in placement.node_of
        and (pod.node or not pod.phase or pod.marked_unschedulable)
        and not (pod.is_daemon and pod.node and pod.shape.node_rules.required is None)
    ]
    schedule(placement, sorted(waiting, key=lambda pod: (-pod.shape.priority, pod.key)))


def _written(controllers: Controllers) -> Inventory:
    cluster, placement = controllers.cluster, controllers.placement
    inventory = cluster.inventory.copy()
    for changed in controllers.objects.values():
        stale = isinstance(changed, PodDisruptionBudget) and changed != cluster.inventory.get(changed.ref)
        inventory.put(replace(changed, status=BudgetStatus()) if stale else changed)
    for deleted in filter(inventory.get, controllers.deleted):
        inventory.remove(deleted)
    custom: dict[str, list[MetricValue]] = defaultdict(list)
    for value in cluster.usage.custom:
        if (about := value.described_object).kind == "Pod":
            custom[f"{about.namespace}/{about.name}"].append(value)

    for workload, pods in controllers.pods_of.items():
        before = [pod for pod in cluster.pods_of.get(workload, ()) if not pod.shape.terminating]
        running = [pod for pod in pods if pod in placement.node_of]
        for pod in before:
            inventory.remove(pod.source.ref)
        for pod in pods:
            at = placement.node_of.get(pod)
            inventory.put(as_stored(cluster, pod, None if at is None else placement.table.nodes[at].name))
        resized = (len(before), sum(bool(pod.node) for pod in before)) != (len(pods), len(running))
        covering = [
            {budget.ref for pod in side for budget in cluster.budgets.covering(pod.shape)} for side in (before, pods)
        ]
        _forget_allowances(inventory, covering[0] | covering[1] if resized else covering[0] ^ covering[1])
        if resized and workload.kind != "DaemonSet":
            for sample in shared_samples(cluster, before, running, [v for pod in before for v in custom[pod.key]]):
                inventory.put(sample)
        if isinstance(found := controllers.get(workload), Workload) and found.kind == "Deployment":
            for replica_set in _replica_sets(cluster, found, before, pods):
                inventory.put(replica_set)
        if (ref := controllers.hpa_of.get(workload)) and (
            workload in controllers.objects or ref in controllers.objects
        ):
            old, new = cluster.inventory.get(ref), controllers.get(ref)
            if isinstance(old, Hpa) and isinstance(new, Hpa):
                inventory.put(with_new_status(controllers.judge.controller, old, new, before, pods))
    return inventory


def _forget_allowances(inventory: Inventory, budgets: set[Ref]) -> None:
    """A budget without a status has its allowance worked out from its pods."""
    for budget in filter(None, map(inventory.get, budgets)):
        inventory.put(replace(budget, status=BudgetStatus()))


def _replica_sets(
    cluster: Cluster, deployment: Workload, before: Sequence[Pod], after: Sequence[Pod]
) -> Iterator[Workload]:
    """Those whose pods have changed, and the one that a rollout makes."""
    namespace, models = deployment.metadata.namespace, {pod.shape.controller: pod for pod in (*before, *after)}
    had, has = (Counter(pod.shape.controller for pod in side) for side in (before, after))
    for owner, pod in models.items():
        if not owner or owner.kind != "ReplicaSet" or had[owner] == has[owner] or not cluster.knows(owner.kind):
            continue
        if found := cluster.workloads.of_owner(owner, namespace):
            yield replace(found, spec=replace(found.spec, replicas=has[owner]))
        elif has[owner] and not had[owner]:
            parent = OwnerReference(deployment.kind, deployment.metadata.name, deployment.api_version, controller=True)
            yield Workload(
                api_version=owner.api_version,
                kind=owner.kind,
                metadata=WorkloadMetadata(name=owner.name, namespace=namespace, owner_references=(parent,)),
                spec=WorkloadSpec(has[owner], selector=LabelSelector(pod.shape.labels), template=deployment.template),
            )
