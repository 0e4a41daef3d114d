"""The autoscaler's view of the nodes: a placement, plus each node's group and readiness and each group's size."""

from collections import Counter

from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.node import Node
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster_autoscaler.drain import DrainRules
from whyscale.cluster_autoscaler.readiness import Readiness, is_being_deleted, readiness, too_many_unready
from whyscale.cluster_autoscaler.templates import Template, template_of
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Placement


class Fleet:
    """Changes made through it are undone with the placement's trials."""

    def __init__(self, placement: Placement) -> None:
        self.placement = placement
        self.cluster = cluster = placement.cluster
        self.autoscaler = autoscaler = cluster.settings.autoscaler
        self.version = autoscaler.version
        self.drain = DrainRules(cluster, autoscaler.flags, cluster.settings.now)
        """Holds the flags and the time too. Replace it to ask about others."""
        self.groups = {group.name: group for group in autoscaler.groups}
        self.sizes = {group.name: max(group.target or 0, len(group.nodes)) for group in autoscaler.groups}
        """Target sizes, which count nodes that are still on their way."""
        self.group_name = {
            at: group.name for at, node in enumerate(cluster.nodes) if (group := cluster.group_of.get(node.name))
        }
        self.readiness = {
            at: readiness(node, autoscaler.flags, autoscaler.version, self.now) for at, node in enumerate(cluster.nodes)
        }
        """Of the nodes that exist."""
        self.not_destinations = {at: None for at, node in enumerate(cluster.nodes) if is_being_deleted(node, self.now)}
        """Nodes that are on their way in or out. A dict, as an ordered set."""
        self.capacity = Counter({CPU: sum(map(cores, cluster.nodes)), MEMORY: sum(map(memory, cluster.nodes))})
        """Whole cores and bytes, over the nodes that exist and are not being deleted."""
        for at in self.not_destinations:
            self.capacity.subtract({CPU: cores(cluster.nodes[at]), MEMORY: memory(cluster.nodes[at])})
        self._templates: dict[str, Template | None] = {}
        self._serial = {"nodes": 0}

    @property
    def flags(self) -> AutoscalerFlags:
        return self.drain.flags

    @property
    def now(self) -> float:
        return self.drain.now

    def node(self, at: int) -> Node:
        return self.placement.table.nodes[at]

    def group_of(self, at: int) -> NodeGroup | None:
        return self.groups.get(self.group_name.get(at, ""))

    def template(self, group: NodeGroup) -> Template | None:
        if group.name not in self._templates:
            self._templates[group.name] = template_of(self.placement, group)
        return self._templates[group.name]

    def schedulable(self) -> Mask:
        """Unlike the scheduler, the autoscaler puts nothing on a cordoned node, whatever the pod tolerates."""
        return self.placement.present & ~self.placement.table.cordoned

    def destinations(self) -> Mask:
        """Where a drained pod may go."""
        nodes = self.schedulable()
        nodes[list(self.not_destinations)] = False
        return nodes

    def count(self, state: Readiness, group: NodeGroup | None = None) -> int:
        return sum(
            found is state and (group is None or self.group_name.get(at) == group.name)
            for at, found in self.readiness.items()
        )

    def ready_nodes(self) -> list[int]:
        return [at for at in positions(self.schedulable()) if self.readiness.get(at) is Readiness.READY]

    def is_unhealthy(self) -> bool:
        return too_many_unready(self.count(Readiness.UNREADY), len(self.readiness), self.flags)

    def reserve(self, group: NodeGroup, count: int) -> range:
        """Positions for future nodes of a group that has a template."""
        template, first = self.template(group), self._serial["nodes"]
        assert template is not None
        self.placement.assign(self._serial, "nodes", first + count)
        reserved = self.placement.reserve(
            [template.node_named(f"{group.name}-new-{first + i + 1}") for i in range(count)]
        )
        for at in reserved:
            self.placement.assign(self.group_name, at, group.name)
        return reserved

    def start(self, at: int, state: Readiness = Readiness.READY) -> None:
        """Brings a reserved node into being, with its DaemonSet pods. The group's size is the caller's to change."""
        template = self._templates[self.group_name[at]]
        assert template is not None
        self.placement.open(at)
        for pod in template.pods_for(self.node(at).name):
            self.placement.add(pod, at)
        self.placement.assign(self.readiness, at, state)
        if state is Readiness.NOT_STARTED:
            self.placement.assign(self.not_destinations, at, None)
        self._count_capacity(at, 1)

    def finish_starting(self, at: int) -> None:
        self.placement.assign(self.readiness, at, Readiness.READY)
        self.placement.discard(self.not_destinations, at)

    def stop(self, at: int) -> None:
        """The node ceases to exist, with any pods that are still on it. The group's size is the caller's to change."""
        self.placement.close(at)
        self.placement.discard(self.readiness, at)
        if not is_being_deleted(self.node(at), self.cluster.settings.now):
            self._count_capacity(at, -1)

    def withdraw(self, at: int) -> None:
        """No more drained pods may go to the node."""
        self.placement.assign(self.not_destinations, at, None)

    def begin_deleting(self, at: int) -> None:
        """From now on the node counts towards no minimum, though it still exists."""
        self.withdraw(at)
        self._count_member(at, -1)

    def end_deleting(self, at: int, *, removed: bool) -> None:
        self.placement.discard(self.not_destinations, at)
        if removed:
            self._count_capacity(at, 1)
            self.stop(at)
        else:
            self._count_member(at, 1)

    def _count_member(self, at: int, sign: int) -> None:
        self._count_capacity(at, sign)
        if group := self.group_of(at):
            self.resize(group, sign)

    def resize(self, group: NodeGroup, change: int) -> None:
        self.placement.assign(self.sizes, group.name, self.sizes[group.name] + change)

    def _count_capacity(self, at: int, sign: int) -> None:
        self.placement.assign(self.capacity, CPU, self.capacity[CPU] + sign * cores(self.node(at)))
        self.placement.assign(self.capacity, MEMORY, self.capacity[MEMORY] + sign * memory(self.node(at)))


def cores(node: Node) -> int:
    """Cluster-wide limits count capacity, not allocatable, and round each node up to whole cores."""
    return -(-node.capacity.get(CPU, 0) // 1000)


def memory(node: Node) -> int:
    return node.capacity.get(MEMORY, 0)
