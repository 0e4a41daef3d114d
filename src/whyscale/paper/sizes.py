"""What a set of nodes amounts to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whyscale.cluster.node import Node
from whyscale.cluster.prices import capacity_type, hourly_price
from whyscale.cluster.settings import Settings
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU, MEMORY


class Capacity(NamedTuple):
    nodes: int
    millicores: int
    memory: int
    hourly_price: float | None
    """None unless every node that is counted has a price."""


class Size(NamedTuple):
    """A cluster at rest."""

    capacity: Capacity
    """Priced over the nodes that have a price."""
    unpriced: frozenset[str]
    weight: float
    pending: int
    lost: frozenset[Ref]

    def beyond(self, smaller: "Size") -> Capacity:
        ours, theirs = self.capacity, smaller.capacity
        priced = self.unpriced == smaller.unpriced and ours.hourly_price
        saving = (ours.hourly_price or 0) - (theirs.hourly_price or 0) if priced else None
        return Capacity(
            ours.nodes - theirs.nodes, ours.millicores - theirs.millicores, ours.memory - theirs.memory, saving
        )

    def is_as_safe_as(self, other: "Size") -> bool:
        return self.pending <= other.pending and self.lost <= other.lost


class Tariff:
    """Karpenter swaps nodes for others, so where it has prices a node weighs what it costs. Any other weighs one."""

    def __init__(self, settings: Settings) -> None:
        self._config = settings.config
        self.decides = settings.karpenter is not None and bool(self._config.instance_types)
        self._by_offering: dict[tuple[str | None, str | None, str], float | None] = {}
        self._by_node: dict[Node, float | None] = {}

    def price(self, node: Node) -> float | None:
        if node not in self._by_node:
            offering = node.instance_type, node.zone, capacity_type(node)
            if offering not in self._by_offering:
                self._by_offering[offering] = hourly_price(self._config, node)
            self._by_node[node] = self._by_offering[offering]
        return self._by_node[node]

    def weight_of(self, nodes: Iterable[Node]) -> float:
        return round(sum([1 if price is None or not self.decides else price for price in map(self.price, nodes)]), 6)

    def size_of(self, nodes: Sequence[Node], pending: int = 0, lost: frozenset[Ref] = frozenset()) -> Size:
        cpu, memory = (sum(node.capacity.get(resource, 0) for node in nodes) for resource in (CPU, MEMORY))
        capacity = Capacity(len(nodes), cpu, memory, sum(filter(None, map(self.price, nodes))))
        unpriced = frozenset(node.name for node in nodes if self.price(node) is None)
        return Size(capacity, unpriced, self.weight_of(nodes), pending, lost)
