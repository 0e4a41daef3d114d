"""Why nodes refuse a pod, and the form that every filter takes."""

from abc import ABC, abstractmethod
from enum import StrEnum

import msgspec
from msgspec.structs import replace

from whyscale.scheduler.node_table import Mask


class Cause(StrEnum):
    """Finer than upstream's plugins, and unlike its messages the same in every release."""

    CORDONED = "cordoned"
    TAINT = "taint"
    NODE_NAME = "node-name"
    NODE_SELECTOR = "node-selector"
    HOST_PORT = "host-port"
    RESOURCE = "resource"
    DISK_IN_USE = "disk-in-use"
    CLAIM_IN_USE = "claim-in-use"
    ATTACH_LIMIT = "attach-limit"
    CLAIM_UNUSABLE = "claim-unusable"
    VOLUME_LOCATION = "volume-location"
    NO_VOLUME = "no-volume"
    SPREAD = "spread"
    TOPOLOGY_LABEL = "topology-label"
    POD_AFFINITY = "pod-affinity"
    ANTI_AFFINITY = "anti-affinity"
    OTHERS_ANTI_AFFINITY = "others-anti-affinity"
    # Only in Karpenter's simulation.
    OVERCOMMITTED = "overcommitted"
    UNSETTLED = "unsettled"


class Refusal(msgspec.Struct, frozen=True, gc=False):
    """One rule, and the nodes for which it is the first to fail."""

    plugin: str
    """Upstream's name for the filter."""
    cause: Cause
    reason: str
    """Upstream's words."""
    rule: str = ""
    """The taint, selector, port, resource, claim or topology key."""
    count: int = 0
    names: tuple[str, ...] = ()
    """The refusing nodes, when they are few enough to list."""
    node: str | None = None
    """The refusing node that comes closest, or else any of them. The remaining fields are about it."""
    pod: str | None = None
    """A pod that is in the way."""
    needed: int | None = None
    """The request; volumes to attach; or the skew that placing the pod would make."""
    available: int | None = None
    """What is free; or the skew allowed."""
    also_available: tuple[int, ...] = ()
    """What is free on the other refusing nodes, when they are few."""
    whole_pod: bool = False
    """The pod is refused before any node is tried."""


class Check(ABC):
    """One rule of one filter, prepared for a shape."""

    about: Refusal
    accumulates = False
    """Upstream reports it even where an earlier rule of the same plugin has failed."""

    @abstractmethod
    def narrow(self, nodes: Mask) -> None:
        """Clears the nodes that fail."""

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        """The most telling of the refusing nodes, and its numbers."""
        return int(refusing.argmax()), self.about

    def _with(self, **facts: object) -> Refusal:
        return replace(self.about, **facts)


class Fixed(Check):
    """A rule whose outcome does not depend on where other pods are."""

    def __init__(self, about: Refusal, allowed: Mask, *, accumulates: bool = False) -> None:
        self.about = about
        self.allowed = allowed
        self.accumulates = accumulates

    def narrow(self, nodes: Mask) -> None:
        nodes &= self.allowed
