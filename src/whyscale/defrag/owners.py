"""Which autoscaler would remove each node. Its rules are the ones that apply there."""

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.versions import Karpenter
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.explain.karpenter import has_cluster_autoscaler, node_pools
from whyscale.karpenter.fleet import Fleet as KarpenterFleet
from whyscale.karpenter.members import Member
from whyscale.karpenter.pools import Pool
from whyscale.kube.names import KARPENTER_POOL
from whyscale.scheduler.placement import Placement


class Owners:
    def __init__(self, placement: Placement) -> None:
        self.cluster = cluster = placement.cluster
        self.fleet = Fleet(placement)
        self.karpenter = KarpenterFleet(Placement(cluster)) if cluster.settings.karpenter else None
        """On a placement of its own, where it adds the nodes that it has launched. The others keep their positions."""
        self._grouped = has_cluster_autoscaler(cluster.settings)

    def member(self, at: int) -> Member | None:
        return self.karpenter.members.get(at) if self.karpenter else None

    def node_pool(self, at: int) -> Pool | None:
        member = self.member(at)
        return self.karpenter.pools.get(member.pool) if self.karpenter and member else None

    def names(self, at: int) -> tuple[str, ...]:
        """Its NodePool, or its node group and that group's pool. None if no autoscaler manages it."""
        if member := self.member(at):
            return (member.pool,)
        group = self.fleet.group_of(at)
        if group and self._grouped and KARPENTER_POOL not in self.cluster.nodes[at].labels:
            return group.name, group.pool
        return ()

    def is_going(self, at: int) -> bool:
        member, deleted = self.member(at), self.cluster.nodes[at].source.metadata.deletion_timestamp
        return at in self.fleet.not_destinations or bool(deleted or (member and member.deleting))

    def is_unmodelled(self, at: int) -> bool:
        """Karpenter's, under a release or a policy whose rules are not known."""
        if not (self.karpenter and self.member(at)):
            return False
        unreadable = not self.node_pool(at) and not self.karpenter.knows_pool_of(self.cluster.nodes[at])
        return self.karpenter.version.line < Karpenter.OLDEST.line or (unreadable and self.cluster.knows("NodePool"))


def pool_names(cluster: Cluster) -> set[str]:
    groups = cluster.settings.autoscaler.groups if has_cluster_autoscaler(cluster.settings) else ()
    return {name for group in groups for name in (group.name, group.pool)} | set(node_pools(cluster))
