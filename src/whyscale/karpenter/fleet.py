"""Karpenter's view of the cluster: a placement, plus its pools, its catalogue and the nodes that are its own."""

from collections import Counter, defaultdict
from functools import cached_property

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.asks import Ask, Kind, alternatives, asks_of
from whyscale.karpenter.catalogue import OS, Catalogue, describes_type, types_in_use
from whyscale.karpenter.members import Member, roll_of
from whyscale.karpenter.pods import PodRules
from whyscale.karpenter.pools import NODES, Pool, daemon_pods
from whyscale.karpenter.requirements import ANY
from whyscale.kube.names import KARPENTER_PROVISIONER, ZONE
from whyscale.kube.objects.karpenter import API_VERSION, POLICIES, NodePool
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import PODS, Resources
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement


class Fleet:
    """Changes made through it are undone with the placement's trials."""

    def __init__(self, placement: Placement) -> None:
        """Adds to the placement the nodes that have been launched and have not registered yet."""
        self.placement = placement
        self.cluster = cluster = placement.cluster
        assert cluster.settings.karpenter is not None
        self.settings = cluster.settings.karpenter
        self.version = self.settings.version
        self.rules = PodRules(cluster, self.version, cluster.settings.now)
        """Holds the time too. Replace it to ask about another."""
        roll = roll_of(cluster, self.version)
        self.unlaunched = roll.unlaunched
        for at in placement.reserve(roll.upcoming) if roll.upcoming else ():
            placement.open(at)

        stated = cluster.inventory.of(NodePool)
        readable = [pool for pool in stated if self._is_readable(pool)]
        self.unreadable = [pool for pool in stated if not self._is_readable(pool)]
        """NodePools of an API or with a policy that is not modelled."""
        self.knows_pools = (
            cluster.knows("NodePool") and not self.unreadable and self.version >= Karpenter.OLDEST._replace(patch=0)
        )
        own = [node for node in placement.table.nodes if node.name in roll.members]
        types = cluster.settings.config.instance_types
        self.catalogue = Catalogue(types or types_in_use(own), _zones(own, readable), priced=bool(types))
        refuses = self.settings.refuses_device_claims and self.version in Karpenter.REFUSES_DEVICE_CLAIMS
        self.refuses_device_claims = refuses
        self.daemons = [pod for pod in daemon_pods(cluster) if not (refuses and pod.shape.spec.resource_claims)]
        by_weight = sorted(readable, key=lambda pool: (pool.spec.weight, pool.metadata.name), reverse=True)
        self.pools = {pool.metadata.name: Pool(pool, self.catalogue, self.daemons, self.version) for pool in by_weight}
        """In the order in which they are tried."""
        self.launching = [pool for pool in self.pools.values() if pool.launches]

        self.members: dict[int, Member] = {}
        self.usage: dict[tuple[str, str], int] = {}
        """Capacity by pool and resource, as limits count it."""
        self.sizes: dict[str, int] = {}
        """By pool, the nodes that budgets are a percentage of."""
        self.disrupted: dict[int, Member] = {}
        """Those of them that use the budget up: not ready, or being deleted."""
        self.deleting: dict[int, None] = {}
        self.shunned: set[int] = set()
        """Nodes that another autoscaler has begun to drain on paper, so that their taints do not show it."""
        self.uninitialized: dict[int, None] = {}
        self.waiting: dict[Pod, None] = {}
        """The pending pods that it looks for room for, in every simulation."""
        self.nominated: dict[int, Pod] = {}
        self.patient = False
        """Whether `consolidateAfter` and the windows of scheduled budgets count as waited out."""
        self._revision = 0
        self._daemon_requests: dict[Node, Resources] = {}
        self._serial: dict[str, int] = {}
        self._asks: dict[Shape, list[Ask]] = {}
        for at, node in enumerate(placement.table.nodes):
            if placement.present[at] and node.name in roll.members:
                self.enrol(at, roll.members[node.name])
            elif placement.present[at] and node.source.metadata.deletion_timestamp:
                self.deleting[at] = None

    @property
    def now(self) -> float:
        return self.rules.now

    def node(self, at: int) -> Node:
        return self.placement.table.nodes[at]

    def taints(self, at: int) -> tuple[Taint, ...]:
        return self.members[at].taints if at in self.members else self.node(at).taints

    def movable(self, at: int) -> list[Pod]:
        traits = self.rules.traits
        return [pod for pod in self.placement.pods_on(at) if traits(pod).movable]

    def asks(self, shape: Shape) -> list[Ask]:
        if shape not in self._asks:
            self.placement.tallies.membership(shape)
            self._asks[shape] = list(asks_of(self.cluster, self.settings, shape, soft_taints=self._soft_taints))
        return self._asks[shape]

    def settles_at(self, member: Member) -> float | None:
        """When its `consolidateAfter` has run. None if that time is not in sight."""
        pool = self.pools.get(member.pool)
        if pool is None or pool.consolidate_after is None or member.last_pod_event is None:
            return None
        return member.last_pod_event + pool.consolidate_after

    def has_settled(self, member: Member) -> bool:
        settles = self.settles_at(member)
        return settles is not None and (self.patient or settles <= self.now)

    def settled(self) -> Mask:
        """All nodes but those that are waiting out a `consolidateAfter`. Upstream: IsUnderConsolidateAfter."""
        if self.patient or not any(pool.consolidate_after for pool in self.pools.values()):
            return self.placement.present
        key, memo = (Fleet.settled, self), self.placement.memo
        if key not in memo or memo[key][0] != (self._revision, self.now):
            waiting = (at for at, member in self.members.items() if (self.settles_at(member) or 0) > self.now)
            memo[key] = (self._revision, self.now), ~self.placement.table.only(waiting)
        nodes: Mask = memo[key][1]
        return nodes

    def knows_pool_of(self, node: Node) -> bool:
        """Whether its pool, if that is not here, can be taken not to exist."""
        return self.knows_pools and KARPENTER_PROVISIONER not in node.labels

    def daemon_requests(self, at: int) -> Resources:
        """Of the DaemonSet pods on a node, which are taken never to change."""
        node = self.node(at)
        if node not in self._daemon_requests:
            shapes = [pod.shape for pod in self.placement.pods_on(at) if self.rules.traits(pod).daemon]
            total = self._daemon_requests[node] = {PODS: len(shapes)}
            for resource, amount in (entry for shape in shapes for entry in shape.held.items()):
                total[resource] = total.get(resource, 0) + amount
        return self._daemon_requests[node]

    @cached_property
    def requested(self) -> list[str]:
        """Every resource that some pod holds."""
        shapes = {pod.shape for pod in (*self.cluster.pods, *self.daemons)}
        return sorted({resource for shape in shapes for resource in shape.requests})

    @cached_property
    def finished_cost(self) -> dict[str, float]:
        """By node name. Finished pods take up no room, but count in the order in which nodes are disrupted."""
        costs: dict[str, float] = defaultdict(float)
        for pod in self.cluster.pods:
            if pod.node and pod.finished:
                costs[pod.node] += self.rules.traits(pod).cost
        return costs

    def undescribed_labels(self) -> list[str]:
        """Labels of instance types that pools or pods select on and the catalogue lacks, so that any type passes."""
        rules = {pod.shape.node_rules for pod in self.cluster.pods}
        selections = [pool.stated for pool in self.launching] + [one for found in rules for one in alternatives(found)]
        keys = {key for selection in selections for key in selection if describes_type(key)}
        return sorted(keys - self.catalogue.keys - {OS}) if self.catalogue.priced else []

    def may_spread_to_unseen_zone(self, shape: Shape) -> bool:
        """Spread counts every zone that a pool could launch in. Without a catalogue, only those with nodes are seen."""
        if self.catalogue.priced or not shape.spec.topology_spread_constraints:
            return False
        by_zone = any(rule.kind is Kind.SPREAD and rule.key == ZONE for rule in self.asks(shape)[0].rules)
        return by_zone and any(pool.stated.get(ZONE, ANY).excluding for pool in self.launching)

    def enrol(self, at: int, member: Member) -> None:
        """Makes a node that exists one of Karpenter's, or changes what is known of one."""
        self._withdraw(at)
        assign = self.placement.assign
        assign(self.members, at, member)
        if member.deleting:
            assign(self.deleting, at, None)
        else:
            self.charge(member.pool, member.capacity, 1)
        if not member.initialized:
            assign(self.uninitialized, at, None)
        elif not member.terminated:
            assign(self.sizes, member.pool, self.sizes.get(member.pool, 0) + 1)
            if member.deleting or not member.ready:
                assign(self.disrupted, at, member)

    def stop(self, at: int) -> None:
        """The node ceases to exist, with any pods that are still on it."""
        self.placement.close(at)
        self._withdraw(at)

    def charge(self, pool: str, capacity: Resources, sign: int) -> None:
        """Counts one node against its pool's limits, or with a `sign` of -1 ceases to."""
        for resource in self.pools[pool].limits if pool in self.pools else ():
            amount = 1 if resource == NODES else capacity.get(resource, 0)
            self.placement.assign(self.usage, (pool, resource), self.usage.get((pool, resource), 0) + sign * amount)

    def headroom(self, pool: Pool, without: list[int]) -> Resources:
        """What the pool's limits leave, once these nodes are gone."""
        freed: Counter[str] = Counter()
        for member in (self.members[at] for at in without if pool.limits and at in self.members):
            if member.pool == pool.name and not member.deleting:
                freed.update(member.capacity | {NODES: 1})
        return {name: limit - self.usage.get((pool.name, name), 0) + freed[name] for name, limit in pool.limits.items()}

    def new_name(self, pool: str) -> str:
        self.placement.assign(self._serial, pool, self._serial.get(pool, 0) + 1)
        return f"{pool}-new-{self._serial[pool]}"

    def _revise(self) -> None:
        self._revision += 1

    def _withdraw(self, at: int) -> None:
        self._revise()
        self.placement.on_undo(self._revise)
        if member := self.members.get(at):
            if not member.deleting:
                self.charge(member.pool, member.capacity, -1)
            if member.initialized and not member.terminated:
                self.placement.assign(self.sizes, member.pool, self.sizes[member.pool] - 1)
        self.placement.discard(self.members, at)
        self.placement.discard(self.disrupted, at)
        self.placement.discard(self.deleting, at)
        self.placement.discard(self.uninitialized, at)

    def _is_readable(self, pool: NodePool) -> bool:
        return pool.api_version == API_VERSION and pool.spec.disruption.consolidation_policy in POLICIES

    @cached_property
    def _soft_taints(self) -> bool:
        return any(taint.effect == "PreferNoSchedule" for pool in self.launching for taint in pool.taints)


def _zones(nodes: list[Node], pools: list[NodePool]) -> set[str]:
    named = (found for pool in pools for found in pool.spec.template.spec.requirements if found.key == ZONE)
    return {zone for found in named if found.operator == "In" for zone in found.values} | {
        node.zone for node in nodes if node.zone
    }
