"""Instance types as columns, so that one array operation answers for all of them. Upstream: pkg/cloudprovider."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.config import InstanceType, Offering
from whyscale.cluster.node import Node
from whyscale.karpenter.requirements import ANY, Allowed, Requirements, canonical
from whyscale.kube.names import CAPACITY_TYPE, INSTANCE_TYPE, KARPENTER_POOL, REGION, ZONE
from whyscale.kube.objects.meta import Metadata
from whyscale.kube.objects.nodes import NodeObject, NodeStatus
from whyscale.scheduler.node_table import ABSENT, Mask, NodeTable
from whyscale.scheduler.placement import Amounts

Prices: TypeAlias = NDArray[np.float64]
"""Per hour, for each type; infinite where it cannot be had."""

SPOT, ON_DEMAND = "spot", "on-demand"
OS = "kubernetes.io/os"
_LAUNCH_ORDER = ("reserved", SPOT, ON_DEMAND)
_OF_EVERY_TYPE = (INSTANCE_TYPE, "kubernetes.io/arch", OS, "node.kubernetes.io/windows-build")
_OF_PROVIDERS = (
    "karpenter.k8s.aws/instance-",
    "eks.amazonaws.com/instance-",
    "karpenter.azure.com/sku-",
    "kubernetes.azure.com/sku-",
    "karpenter.kwok.sh/instance-",
)
_OF_LAUNCH = (
    KARPENTER_POOL,
    ZONE,
    REGION,
    CAPACITY_TYPE,
    "topology.k8s.aws/zone-id",
    "eks.amazonaws.com/compute-type",
    "kubernetes.azure.com/cluster",
    "kubernetes.azure.com/mode",
    "kubernetes.azure.com/scalesetpriority",
)


class Market(NamedTuple):
    """Where and how a type is sold."""

    zone: str
    capacity_type: str


class _Quote(NamedTuple):
    best: Prices
    launch: Prices
    offered: Mask
    order: NDArray[np.intp]
    """The types by their best price."""


class Catalogue:
    """Masks that its methods return must not be changed."""

    def __init__(self, types: Sequence[InstanceType], zones: Iterable[str], *, priced: bool) -> None:
        """An offering that names no zone stands for each of `zones`."""
        self.priced = priced
        """False when it holds only the types in use, learnt from nodes: others exist, and no price is known."""
        types = sorted({found.name: found for found in types}.values(), key=lambda found: found.name)
        self.table = NodeTable([_as_node(found) for found in types])
        self.keys = {key for node in self.table.nodes for key in node.labels}
        everywhere = sorted({offer.zone for found in types for offer in found.offerings if offer.zone} | set(zones))
        offers = [_by_market(found.offerings, everywhere or [""]) for found in types]
        self.markets = sorted({market for of_type in offers for market in of_type})
        rows = [[of_type.get(market) for of_type in offers] for market in self.markets]
        size = len(self.markets), len(types)
        self._listed = np.array([[offer.price if offer else np.inf for offer in row] for row in rows]).reshape(size)
        available = np.array([[bool(offer and offer.available) for offer in row] for row in rows], np.bool_)
        self._prices = np.where(available.reshape(size), self._listed, np.inf)
        self._amounts: dict[tuple[str, str], Amounts] = {}
        self._meeting: dict[tuple[str, Allowed], Mask] = {}
        self._quotes: dict[tuple[Allowed, Allowed], _Quote] = {}

    def is_well_known(self, key: str) -> bool:
        """Whether the launch sets this label, so that a pool need not. Upstream: WellKnownLabels."""
        return key in self.keys or key in _OF_LAUNCH or describes_type(key)

    def names(self, types: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.table.nodes[at].name for at in types)

    def amounts(self, field: str, resource: str) -> Amounts:
        """`field` is `allocatable` or `capacity`."""
        if (field, resource) not in self._amounts:
            column = [getattr(node, field).get(resource, 0) for node in self.table.nodes]
            self._amounts[field, resource] = np.array(column, np.int64)
        return self._amounts[field, resource]

    def matching(self, requirements: Requirements) -> Mask:
        """A label that no type has says nothing about types."""
        types = self.table.everywhere()
        for entry in requirements.items():
            if entry[0] in self.keys:
                if entry not in self._meeting:
                    self._meeting[entry] = admitted(self.table, *entry)
                types &= self._meeting[entry]
        return types

    def offered(self, requirements: Requirements) -> Mask:
        return self._quote(requirements).offered

    def best_prices(self, requirements: Requirements) -> Prices:
        return self._quote(requirements).best

    def launch_prices(self, requirements: Requirements) -> Prices:
        """The dearest zone of the first capacity type on offer. Upstream: Offerings.WorstLaunchPrice."""
        return self._quote(requirements).launch

    def by_price(self, types: Mask, requirements: Requirements) -> NDArray[np.intp]:
        order = self._quote(requirements).order
        return order[types[order]]

    def cheapest(self, types: Mask, requirements: Requirements, most: int) -> Mask:
        kept = types.copy()
        kept[self.by_price(types, requirements)[most:]] = False
        return kept

    def offers(self, at: int, requirements: Requirements) -> list[tuple[float, Market]]:
        """What one type can be launched as, cheapest first."""
        prices = ((float(self._prices[row, at]), self.markets[row]) for row in self._rows(requirements))
        return sorted(offer for offer in prices if offer[0] < np.inf)

    def price_of(self, node: Node) -> float | None:
        """What a running node costs, whether or not more can be had."""
        at = self.table.index.get(node.instance_type or "")
        market = Market(node.zone or "", node.labels.get(CAPACITY_TYPE, ""))
        if at is None or not self.priced or market not in self.markets:
            return None
        price = float(self._listed[self.markets.index(market), at])
        return price if price < np.inf else None

    def distinct(self, key: str, types: Mask | NDArray[np.intp]) -> int:
        """How many values of a label the types have between them, as `minValues` counts."""
        if key in (ZONE, CAPACITY_TYPE):
            sold = np.flatnonzero((self._prices[:, types] < np.inf).any(axis=1))
            return len({self.markets[row][key == CAPACITY_TYPE] for row in sold})
        return len(set(self.table.column(key).codes[types].tolist()) - {ABSENT})

    def values(self, key: str) -> set[str]:
        if key in (ZONE, CAPACITY_TYPE):
            return {market[key == CAPACITY_TYPE] for market in self.markets} - {""}
        return set(filter(None, self.table.column(key).values))

    def _rows(self, requirements: Requirements) -> list[int]:
        zones, kinds = requirements.get(ZONE, ANY), requirements.get(CAPACITY_TYPE, ANY)
        return [
            row for row, (zone, kind) in enumerate(self.markets) if (not zone or zones.has(zone)) and kinds.has(kind)
        ]

    def _quote(self, requirements: Requirements) -> _Quote:
        key = requirements.get(ZONE, ANY), requirements.get(CAPACITY_TYPE, ANY)
        if key not in self._quotes:
            rows = self._rows(requirements)
            best, launch = self._prices[rows].min(axis=0, initial=np.inf), np.full(len(self.table), np.inf)
            for kind in reversed(_LAUNCH_ORDER):
                prices = self._prices[[row for row in rows if self.markets[row].capacity_type == kind]]
                dearest = prices.max(axis=0, initial=-1, where=prices < np.inf)
                launch = np.where(dearest >= 0, dearest, launch)
            self._quotes[key] = _Quote(best, launch, best < np.inf, best.argsort(kind="stable"))
        return self._quotes[key]


def admitted(table: NodeTable, key: str, allowed: Allowed) -> Mask:
    column = table.column(key)
    return np.array([allowed.admits(value) for value in column.values], np.bool_).take(column.codes)


def describes_type(key: str) -> bool:
    return key in _OF_EVERY_TYPE or key.startswith(_OF_PROVIDERS)


def types_in_use(nodes: Iterable[Node]) -> list[InstanceType]:
    """What nodes reveal of their types. Each is taken to be on offer everywhere, at a price that nothing may use."""
    samples = {node.instance_type: node for node in nodes if node.allocatable}
    return [
        InstanceType(
            name=name,
            labels={key: value for key, value in node.labels.items() if describes_type(key)},
            capacity=node.source.status.capacity,
            allocatable=node.source.status.allocatable,
            offerings=(Offering(0, capacity_type=SPOT), Offering(0, capacity_type=ON_DEMAND)),
        )
        for name, node in samples.items()
        if name
    ]


def _as_node(found: InstanceType) -> Node:
    labels = {canonical(key): value for key, value in found.labels.items()} | {INSTANCE_TYPE: found.name}
    status = NodeStatus(capacity=found.capacity, allocatable=found.allocatable)
    return Node.of(NodeObject("v1", "Node", Metadata(name=found.name, labels=labels), status=status))


def _by_market(offerings: Sequence[Offering], zones: Sequence[str]) -> Mapping[Market, Offering]:
    general = {Market(zone, offer.capacity_type): offer for offer in offerings if not offer.zone for zone in zones}
    return general | {Market(offer.zone, offer.capacity_type): offer for offer in offerings if offer.zone}
