"""What replicas have in common. Work that depends on a shape is done once, however many pods have it."""

from typing import NamedTuple

import msgspec

from whyscale.kube.objects.meta import OwnerReference
from whyscale.kube.objects.pods import PodSpec
from whyscale.kube.objects.scheduling import NodeSelector, Taint, Toleration
from whyscale.kube.quantity import Resources
from whyscale.kube.selectors import Selector

ANY_ADDRESS = "0.0.0.0"


class HostPort(NamedTuple):
    port: int
    protocol: str
    address: str

    def __str__(self) -> str:
        address = "" if self.address == ANY_ADDRESS else f"{self.address}:"
        return f"{address}{self.port}" + ("" if self.protocol == "TCP" else f"/{self.protocol}")


class PodSelector(NamedTuple):
    """Which pods a rule is about."""

    namespaces: frozenset[str] | None
    """None: all of them."""
    labels: Selector
    terminating_too: bool = True


class AffinityTerm(NamedTuple):
    pods: PodSelector
    topology_key: str


class Spread(NamedTuple):
    pods: PodSelector
    topology_key: str
    max_skew: int
    min_domains: int
    honors_affinity: bool
    honors_taints: bool


class NodeRules(msgspec.Struct, frozen=True, cache_hash=True):
    """What a pod asks of a node's own labels and taints. Thousands of shapes share a few of these."""

    tolerations: tuple[Toleration, ...]
    selector: Selector
    required: NodeSelector | None

    def tolerates(self, taint: Taint) -> bool:
        return any(toleration.tolerates(taint) for toleration in self.tolerations)


class Shape(msgspec.Struct, frozen=True, eq=False, gc=False, kw_only=True):
    """Compared by identity."""

    namespace: str
    labels: dict[str, str]
    annotations: dict[str, str]
    controller: OwnerReference | None
    spec: PodSpec
    terminating: bool
    requests: Resources
    """What the pod needs to be placed. Resources that it does not request are absent."""
    held: Resources
    """What it takes up on its node, which differs during an in-place resize."""
    node_rules: NodeRules
    host_ports: tuple[HostPort, ...]
    claims: tuple[str, ...]
    """Names of PersistentVolumeClaims, those of ephemeral volumes included."""
    affinity: tuple[AffinityTerm, ...]
    anti_affinity: tuple[AffinityTerm, ...]
    spread: tuple[Spread, ...]
    """Only the constraints that filter (`DoNotSchedule`)."""

    @property
    def priority(self) -> int:
        return self.spec.priority or 0
