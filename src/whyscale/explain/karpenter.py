"""Puts one cluster to Karpenter, and settles which autoscaler judges which node."""

from collections.abc import Iterator
from functools import cached_property

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.settings import Settings
from whyscale.cluster.shape import Shape
from whyscale.cluster_autoscaler.forecast import Forecast
from whyscale.karpenter.blockers import Blocker, Reason
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.forecast import run_to_rest
from whyscale.karpenter.provisioning import provision
from whyscale.karpenter.verdicts import NodeVerdict, judge_node
from whyscale.kube.names import KARPENTER_POOL, KARPENTER_PROVISIONER
from whyscale.kube.objects.karpenter import NodePool
from whyscale.progress import Progress, silent
from whyscale.scheduler.placement import Placement


def has_cluster_autoscaler(settings: Settings) -> bool:
    """Whether verdicts are given for it. Beside Karpenter it is never supposed, nor read into an old status."""
    autoscaler = settings.autoscaler
    left_behind = autoscaler.activity.status_stale and settings.provenance["clusterAutoscaler"].detail.startswith(
        "ConfigMap/"
    )
    return settings.karpenter is None or (autoscaler.presence == "found" and not left_behind)


def node_pools(cluster: Cluster) -> dict[str, list[str]]:
    """The names of the nodes of each NodePool that was read or that a node names."""
    pools: dict[str, list[str]] = {pool.metadata.name: [] for pool in cluster.inventory.of(NodePool)}
    for node in cluster.nodes:
        if name := node.labels.get(KARPENTER_POOL) or node.labels.get(KARPENTER_PROVISIONER):
            pools.setdefault(name, []).append(node.name)
    return dict(sorted(pools.items()))


class KarpenterAnalysis:
    def __init__(self, placement: Placement) -> None:
        """The placement becomes the fleet's."""
        cluster = placement.cluster
        self.fleet = self.fleet_at_rest = fleet = Fleet(placement)
        self.provisioning = provision(fleet, cluster.pending)
        self.undescribed_labels = fleet.undescribed_labels()
        shared = has_cluster_autoscaler(cluster.settings)
        self.nodes: dict[str, NodeVerdict] = {}
        """Its own nodes and, unless Cluster Autoscaler runs too, the others."""
        self._own = {
            at: node.name
            for at, node in enumerate(cluster.nodes)
            if not shared or at in fleet.members or KARPENTER_POOL in node.labels
        }

    def judge(self, progress: Progress = silent) -> None:
        for at, name in self._own.items():
            progress("Judging nodes", at, len(self.fleet.cluster.nodes))
            self.nodes[name] = judge_node(self.fleet, at, self.provisioning)

    def forecast(self, placement: Placement, before: Forecast | None, progress: Progress = silent) -> Forecast:
        """Goes on from where Cluster Autoscaler left the placement, so that they never count on the same room."""
        cluster, fleet = placement.cluster, self.fleet
        if before is not None:
            for name in self._own.values():
                # It leaves out the pods that it finds expendable, and Karpenter finds none so.
                for pod in (pod for pod in cluster.pods_on[name] if pod not in placement.node_of):
                    placement.add(pod, placement.table.index[name])
            self.fleet_at_rest = fleet = Fleet(placement)
        waiting = [pod for pod in cluster.pending if pod not in placement.node_of]
        ours, theirs = run_to_rest(fleet, waiting, progress), before or Forecast(0, {}, [], [])
        still_pending = [pod for pod in ours.still_pending if pod.marked_unschedulable or pod.node]
        return Forecast(ours.nodes_after, theirs.added | ours.added, theirs.removed + ours.removed, still_pending)

    def is_open_to(self, shape: Shape) -> bool:
        """Whether some NodePool may be meant for such a pod. If none is, only a node group can help it."""
        fleet = self.fleet
        return not fleet.knows_pools or any(pool.admits(ask) for pool in fleet.launching for ask in fleet.asks(shape))

    @property
    def scale_up(self) -> dict[str, int]:
        pools = [launch.pool for launch in self.provisioning.launches]
        return {pool: pools.count(pool) for pool in sorted(set(pools))}

    def blocked_by(self, *reasons: Reason) -> Iterator[tuple[NodeVerdict, Blocker]]:
        return (pair for reason in reasons for pair in self._blocked_by.get(reason, ()))

    @cached_property
    def _blocked_by(self) -> dict[Reason, list[tuple[NodeVerdict, Blocker]]]:
        index: dict[Reason, list[tuple[NodeVerdict, Blocker]]] = {}
        for verdict in self.nodes.values():
            for blocker in verdict.blockers:
                index.setdefault(blocker.reason, []).append((verdict, blocker))
        return index
