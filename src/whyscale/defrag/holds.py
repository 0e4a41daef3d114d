"""What rules a node out of every plan: its autoscaler's rules, less any threshold, plus our own caution."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.budgets import EvictionRefusal
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import MODELLED_SCHEDULERS
from whyscale.cluster_autoscaler import drain
from whyscale.cluster_autoscaler.readiness import Readiness
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.defrag.owners import Owners
from whyscale.kube.names import DO_NOT_DISRUPT, SAFE_TO_EVICT, SCALE_DOWN_DISABLED
from whyscale.scheduler.filters.node_unschedulable import CORDON
from whyscale.scheduler.fit import ever_feasible


class HoldReason(StrEnum):
    """Beside these, a hold may have the reason of a drain rule."""

    UNMODELLED_KARPENTER = "KarpenterNotModelled"
    NOT_AUTOSCALED = "NotAutoscaled"
    OTHER_POOL = "OtherPool"
    DISABLED_ANNOTATION = "ScaleDownDisabledAnnotation"
    DO_NOT_DISRUPT_NODE = "DoNotDisruptNode"
    STATIC_POOL = "StaticNodePool"
    BEING_DELETED = "CurrentlyBeingDeleted"
    CORDONED = "Cordoned"
    NOT_READY = "NotReady"
    NOT_INITIALIZED = "NotInitialized"
    DO_NOT_DISRUPT_POD = "DoNotDisruptPod"
    POD_ARRIVING = "PodArriving"
    SEVERAL_BUDGETS = "SeveralBudgets"
    LAST_TRY = "JobOnLastTry"
    IGNORES_CORDON = "IgnoresCordon"
    NOT_MODELLED = "SchedulingNotModelled"
    NO_PLACE = "NoPlaceToMovePods"
    NEEDS_NEW_NODE = "NeedsNewNode"
    """No place, and Karpenter would launch a node for the pod."""
    # The rest keep some nodes, but no node in particular.
    MIN_SIZE = "NodeGroupMinSizeReached"
    HEADROOM = "Headroom"
    MAX_MOVES = "MaxMoves"
    PODS_APART = "PodsKeptApart"
    ROOM_NEEDED = "RoomNeeded"


class Hold(NamedTuple):
    reason: HoldReason | PodReason
    pod: Pod | None = None
    volumes: tuple[str, ...] = ()
    """The local storage that would be lost."""


def cautious_rules(cluster: Cluster, *, under_karpenter: bool) -> drain.DrainRules:
    """Local storage counts whatever a flag says. Cluster Autoscaler's flags have no say over Karpenter's nodes."""
    flags = replace(cluster.settings.autoscaler.flags, skip_nodes_with_local_storage=True)
    if under_karpenter:
        flags = replace(
            flags, skip_nodes_with_system_pods=False, skip_nodes_with_custom_controller_pods=True, min_replica_count=0
        )
    return drain.DrainRules(cluster, flags, cluster.settings.now)


def opt_outs(node: Node) -> Iterator[HoldReason]:
    """Either autoscaler's annotation counts on any node: whoever wrote it meant the node to stay."""
    if node.annotations.get(SCALE_DOWN_DISABLED) == "true":
        yield HoldReason.DISABLED_ANNOTATION
    if node.annotations.get(DO_NOT_DISRUPT) == "true":
        yield HoldReason.DO_NOT_DISRUPT_NODE


class Holds:
    def __init__(self, owners: Owners, pools: frozenset[str]) -> None:
        self._owners = owners
        self._fleet = owners.fleet
        self._pools = pools
        self._cluster = owners.cluster
        self._rules = cautious_rules(owners.cluster, under_karpenter=False)
        self._karpenter_rules = cautious_rules(owners.cluster, under_karpenter=True)

    def must_move(self, pod: Pod) -> bool:
        """A pod that is already terminating leaves by itself."""
        return not pod.shape.terminating and self._rules.judge(pod).fate is not drain.Fate.GOES_WITH_NODE

    def on(self, at: int) -> list[Hold]:
        holds = [Hold(reason) for reason in self._of_node(at)]
        for pod in self._fleet.placement.pods_on(at):
            if self.must_move(pod):
                holds += dict.fromkeys(self.of_pod(pod, at))
            elif self._owners.member(at) and self._must_not_be_disrupted(pod):
                holds.append(Hold(HoldReason.DO_NOT_DISRUPT_POD, pod))  # Even a DaemonSet's pod keeps its node.
        return holds

    def _of_node(self, at: int) -> Iterator[HoldReason]:
        owners, node = self._owners, self._fleet.node(at)
        names, member, pool = owners.names(at), owners.member(at), owners.node_pool(at)
        if not names:
            yield HoldReason.NOT_AUTOSCALED
        elif self._pools and self._pools.isdisjoint(names):
            yield HoldReason.OTHER_POOL
        if owners.is_unmodelled(at):
            yield HoldReason.UNMODELLED_KARPENTER
        elif pool and pool.static:
            yield HoldReason.STATIC_POOL
        yield from opt_outs(node)
        if owners.is_going(at):
            yield HoldReason.BEING_DELETED
        elif node.cordoned:
            yield HoldReason.CORDONED
        elif member and not member.initialized:
            yield HoldReason.NOT_INITIALIZED
        elif self._fleet.readiness[at] is not Readiness.READY:
            yield HoldReason.NOT_READY

    def of_pod(self, pod: Pod, at: int) -> Iterator[Hold]:
        if pod.node is None:
            yield Hold(HoldReason.POD_ARRIVING, pod)
            return
        yield from self._drain_rules(pod, self._karpenter_rules if self._owners.member(at) else self._rules)
        if self._must_not_be_disrupted(pod):
            yield Hold(HoldReason.DO_NOT_DISRUPT_POD, pod)
        if refusal := self._cluster.budgets.eviction_refusal(pod):
            several = refusal is EvictionRefusal.SEVERAL_BUDGETS
            yield Hold(HoldReason.SEVERAL_BUDGETS if several else PodReason.NOT_ENOUGH_PDB, pod)
        shape, owner = pod.shape, self._cluster.workloads.get(pod.workload)
        controller = shape.controller and self._cluster.workloads.of_owner(shape.controller, pod.namespace)
        if controller and not controller.survives_evictions(1):
            yield Hold(HoldReason.LAST_TRY, pod)
        template = owner.template.spec if owner else None
        if shape.node_rules.tolerates(CORDON) or (template and template.node_name):
            yield Hold(HoldReason.IGNORES_CORDON, pod)
        gated = template and template.scheduling_gates
        if gated or shape.spec.resource_claims or shape.spec.scheduler_name not in MODELLED_SCHEDULERS:
            yield Hold(HoldReason.NOT_MODELLED, pod)
        elif not self._has_room_elsewhere(pod, at):
            yield Hold(HoldReason.NO_PLACE, pod)

    def _must_not_be_disrupted(self, pod: Pod) -> bool:
        if karpenter := self._owners.karpenter:
            return karpenter.rules.opt_out(pod) is not None
        return pod.shape.annotations.get(DO_NOT_DISRUPT) == "true"

    def _drain_rules(self, pod: Pod, rules: drain.DrainRules) -> Iterator[Hold]:
        """Budgets are left to the Eviction API's rules."""
        for block in rules.judge(pod).blocks:
            if block.reason not in (PodReason.NOT_ENOUGH_PDB, PodReason.LOCAL_STORAGE):
                yield Hold(block.reason, pod)
        # Upstream lets an old kube-system pod go without looking at its wishes or its volumes.
        said = pod.shape.annotations.get(SAFE_TO_EVICT)
        if said in ("false", "on-completion"):
            yield Hold(PodReason.NOT_SAFE_TO_EVICT, pod)
        if said != "true" and (volumes := drain.blocking_volumes(pod.shape, rules.version)):
            yield Hold(PodReason.LOCAL_STORAGE, pod, tuple(volume.name for volume in volumes))

    def _has_room_elsewhere(self, pod: Pod, at: int) -> bool:
        """Room on the nodes that stay only shrinks, so a pod that has none now will never have any."""
        placement = self._fleet.placement
        nodes = ever_feasible(placement, pod.shape).copy()
        nodes[at] = False
        for resource, amount in pod.shape.requests.items():
            nodes &= placement.free(resource) >= amount
        return bool(nodes.any())
