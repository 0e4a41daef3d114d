"""Who is where, counted in the ways that filters ask about, and kept current as pods come and go."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias, TypeVar

from whyscale.cluster.shape import AffinityTerm, HostPort, PodSelector, Shape
from whyscale.cluster.storage import Attachment, Storage
from whyscale.kube.label_index import LabelIndex, SelectorIndex
from whyscale.kube.objects.pods import Volume
from whyscale.kube.selectors import matches

Tally: TypeAlias = dict[int, int]
"""Node to number of pods. Nodes with none are absent."""
F = TypeVar("F", bound=Callable[[Shape], list[Tally]])


class ClaimUse(NamedTuple):
    namespace: str
    name: str


class DiskUse(NamedTuple):
    disk: str
    read_only: bool


class Membership(NamedTuple):
    """The tallies that a pod of one shape counts in."""

    tallies: list[Tally]
    """The first is the shape's own."""
    attachments: tuple[tuple[Attachment, Tally], ...]


class Tallies:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._members: dict[Shape, Membership] = {}
        self._shapes: LabelIndex[Shape] = LabelIndex()
        self._holders: dict[tuple[object, object], Tally] = {}
        self._matching: dict[PodSelector, Tally] = {}
        self._selectors: SelectorIndex[PodSelector] = SelectorIndex()
        self._repellers: SelectorIndex[AffinityTerm] = SelectorIndex()
        self._followers: dict[object, Any] = {}
        self.ports: dict[tuple[int, str], list[HostPort]] = {}
        """Every host port that a known shape claims, by number and protocol."""
        self.revision = 0
        """Grows when a new shape brings a port or an anti-affinity term that other shapes must respect."""

    def membership(self, shape: Shape) -> Membership:
        return self._members.get(shape) or self._register(shape)

    def holding(self, thing: HostPort | ClaimUse | DiskUse | Attachment | AffinityTerm) -> Tally:
        """Where the pods are that use this port, claim or disk, or that carry this anti-affinity term."""
        return self._holders.setdefault((type(thing), thing), {})

    def matching(self, selector: PodSelector) -> Tally:
        if selector not in self._matching:
            tally = self._matching[selector] = {}
            self._selectors.add(selector.namespaces, selector.labels, selector)
            for shape in self._shapes.select(selector.namespaces, selector.labels):
                if selector.terminating_too or not shape.terminating:
                    self._enrol(shape, tally)
        return self._matching[selector]

    def follower(self, kind: Callable[..., F], *arguments: object) -> F:
        """The one follower of its kind, made when first wanted. It names more tallies for each shape to count in."""
        if kind not in self._followers:
            self._followers[kind] = kind(*arguments)
            for shape in self._members:
                for tally in self._followers[kind](shape):
                    self._enrol(shape, tally)
        found: F = self._followers[kind]
        return found

    def repelling(self, shape: Shape) -> list[AffinityTerm]:
        """The anti-affinity terms, of any known shape, that select this one."""
        return self._repellers.selecting(shape.namespace, shape.labels)

    def counts_in(self, shape: Shape, tally: Tally) -> bool:
        return any(found is tally for found in self.membership(shape).tallies)

    def _enrol(self, shape: Shape, tally: Tally) -> None:
        tallies = self._members[shape].tallies
        tallies.append(tally)
        for node, count in tallies[0].items():
            tally[node] = tally.get(node, 0) + count

    def _register(self, shape: Shape) -> Membership:
        tallies: list[Tally] = [{}]
        for term in dict.fromkeys(shape.anti_affinity):
            if (AffinityTerm, term) not in self._holders:
                self._repellers.add(term.pods.namespaces, term.pods.labels, term)
                self.revision += 1
            tallies.append(self.holding(term))
        for port in dict.fromkeys(shape.host_ports):
            if port not in (alike := self.ports.setdefault((port.port, port.protocol), [])):
                alike.append(port)
                self.revision += 1
            tallies.append(self.holding(port))
        attachments: tuple[tuple[Attachment, Tally], ...] = ()
        if shape.spec.volumes:
            tallies += [self.holding(ClaimUse(shape.namespace, claim)) for claim in shape.claims]
            tallies += [self.holding(use) for volume in shape.spec.volumes for use in disk_uses(volume)]
            attachments = tuple((found, self.holding(found)) for found in self._storage.attachments(shape))
        if self._matching:
            selecting = self._selectors.selecting(shape.namespace, shape.labels)
            tallies += [self._matching[found] for found in selecting if found.terminating_too or not shape.terminating]
        for follower in self._followers.values():
            tallies += follower(shape)
        self._shapes.add(shape.namespace, shape.labels, shape)
        membership = self._members[shape] = Membership(tallies, attachments)
        return membership


def selects(selector: PodSelector, shape: Shape) -> bool:
    in_namespace = selector.namespaces is None or shape.namespace in selector.namespaces
    return in_namespace and matches(selector.labels, shape.labels)


def disk_uses(volume: Volume) -> Iterator[DiskUse]:
    """Upstream: volumerestrictions.isVolumeConflict. An EBS volume cannot be shared even for reading."""
    if disk := volume.gce_persistent_disk:
        yield DiskUse(f"GCE disk {disk.pd_name}", disk.read_only)
    if disk := volume.aws_elastic_block_store:
        yield DiskUse(f"EBS volume {disk.volume_id}", read_only=False)
    if disk := volume.iscsi:
        yield DiskUse(f"iSCSI target {disk.iqn}", disk.read_only)
    if disk := volume.rbd:
        for monitor in disk.monitors:
            yield DiskUse(f"RBD image {disk.pool or 'rbd'}/{disk.image} at {monitor}", disk.read_only)
