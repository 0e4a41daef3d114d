"""What rules a node out of every plan. The autoscaler's rules apply, less its threshold and plus our own caution."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import PACKING_SCHEDULER
from whyscale.cluster_autoscaler import drain
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.readiness import Readiness
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.kube.names import KARPENTER_POOL, SAFE_TO_EVICT, SCALE_DOWN_DISABLED
from whyscale.scheduler.filters.node_unschedulable import CORDON
from whyscale.scheduler.fit import ever_feasible

_MODELLED_SCHEDULERS = ("", "default-scheduler", "gke.io/default-scheduler", PACKING_SCHEDULER)
_DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt"


class HoldReason(StrEnum):
    """Beside these, a hold may have the reason of a drain rule."""

    KARPENTER = "OwnedByKarpenter"
    NOT_AUTOSCALED = "NotAutoscaled"
    OTHER_POOL = "OtherPool"
    DISABLED_ANNOTATION = "ScaleDownDisabledAnnotation"
    BEING_DELETED = "CurrentlyBeingDeleted"
    CORDONED = "Cordoned"
    NOT_READY = "NotReady"
    POD_ARRIVING = "PodArriving"
    SEVERAL_BUDGETS = "SeveralBudgets"
    IGNORES_CORDON = "IgnoresCordon"
    NOT_MODELLED = "SchedulingNotModelled"
    NO_PLACE = "NoPlaceToMovePods"
    # The rest keep some nodes, but no node in particular.
    MIN_SIZE = "NodeGroupMinSizeReached"
    HEADROOM = "Headroom"
    MAX_MOVES = "MaxMoves"
    ROOM_NEEDED = "RoomNeeded"


class Hold(NamedTuple):
    reason: HoldReason | PodReason
    pod: Pod | None = None


def cautious_rules(cluster: Cluster) -> drain.DrainRules:
    """Local storage counts, whatever the autoscaler's own flag says."""
    flags = replace(cluster.settings.autoscaler.flags, skip_nodes_with_local_storage=True)
    return drain.DrainRules(cluster, flags, cluster.settings.now)


class Holds:
    def __init__(self, fleet: Fleet, pools: frozenset[str]) -> None:
        self._fleet = fleet
        self._pools = pools
        self._cluster = fleet.cluster
        self._rules = cautious_rules(fleet.cluster)

    def must_move(self, pod: Pod) -> bool:
        """A pod that is already terminating leaves by itself."""
        return not pod.shape.terminating and self._rules.judge(pod).fate is not drain.Fate.GOES_WITH_NODE

    def on(self, at: int) -> list[Hold]:
        holds = [Hold(reason) for reason in self._of_node(at)]
        for pod in self._fleet.placement.pods_on(at):
            if self.must_move(pod):
                holds += [Hold(reason, pod) for reason in dict.fromkeys(self.of_pod(pod, at))]
        return holds

    def _of_node(self, at: int) -> Iterator[HoldReason]:
        node, group = self._fleet.node(at), self._fleet.group_of(at)
        if KARPENTER_POOL in node.labels:
            yield HoldReason.KARPENTER
        elif group is None:
            yield HoldReason.NOT_AUTOSCALED
        elif self._pools and not self._pools & {group.name, group.pool}:
            yield HoldReason.OTHER_POOL
        if node.annotations.get(SCALE_DOWN_DISABLED) == "true":
            yield HoldReason.DISABLED_ANNOTATION
        if at in self._fleet.not_destinations:
            yield HoldReason.BEING_DELETED
        elif node.cordoned:
            yield HoldReason.CORDONED
        elif self._fleet.readiness[at] is not Readiness.READY:
            yield HoldReason.NOT_READY

    def of_pod(self, pod: Pod, at: int) -> Iterator[HoldReason | PodReason]:
        if pod.node is None:
            yield HoldReason.POD_ARRIVING
            return
        yield from self._drain_rules(pod)
        if refusal := self._cluster.budgets.eviction_refusal(pod):
            yield (
                HoldReason.SEVERAL_BUDGETS if refusal == HoldReason.SEVERAL_BUDGETS.value else PodReason.NOT_ENOUGH_PDB
            )
        shape, owner = pod.shape, self._cluster.workloads.get(pod.workload)
        template = owner.template.spec if owner else None
        if shape.node_rules.tolerates(CORDON) or (template and template.node_name):
            yield HoldReason.IGNORES_CORDON
        gated = template and template.scheduling_gates
        if gated or shape.spec.resource_claims or shape.spec.scheduler_name not in _MODELLED_SCHEDULERS:
            yield HoldReason.NOT_MODELLED
        elif not self._has_room_elsewhere(pod, at):
            yield HoldReason.NO_PLACE

    def _drain_rules(self, pod: Pod) -> Iterator[PodReason]:
        """Budgets are left to the Eviction API's rules."""
        blocks = self._rules.judge(pod).blocks
        yield from (block.reason for block in blocks if block.reason is not PodReason.NOT_ENOUGH_PDB)
        said = pod.shape.annotations.get(SAFE_TO_EVICT)
        if said in ("false", "on-completion") or pod.shape.annotations.get(_DO_NOT_DISRUPT) == "true":
            yield PodReason.NOT_SAFE_TO_EVICT
        # Upstream lets an old kube-system pod go without looking at its volumes.
        if said != "true" and drain.local_storage(pod, self._rules):
            yield PodReason.LOCAL_STORAGE

    def _has_room_elsewhere(self, pod: Pod, at: int) -> bool:
        """Room on the nodes that stay only shrinks, so a pod that has none now will never have any."""
        placement = self._fleet.placement
        nodes = ever_feasible(placement, pod.shape).copy()
        nodes[at] = False
        for resource, amount in pod.shape.requests.items():
            nodes &= placement.free(resource) >= amount
        return bool(nodes.any())
