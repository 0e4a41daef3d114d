"""Nodes."""

from msgspec import field

from whyscale.kube.objects.meta import Condition, Object, Wire
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import Quantity, validate
from whyscale.kube.times import Time


class NodeCondition(Condition):
    last_heartbeat_time: Time | None = None


class NodeSpec(Wire):
    provider_id: str = field(default="", name="providerID")
    unschedulable: bool = False
    taints: tuple[Taint, ...] = ()


class NodeInfo(Wire):
    kubelet_version: str = ""


class Image(Wire):
    names: tuple[str, ...] = ()
    size_bytes: int = 0


class NodeStatus(Wire):
    capacity: dict[str, Quantity] = {}
    allocatable: dict[str, Quantity] = {}
    conditions: tuple[NodeCondition, ...] = ()
    node_info: NodeInfo = field(default_factory=NodeInfo)
    images: tuple[Image, ...] = ()

    def __post_init__(self) -> None:
        validate(self.capacity)
        validate(self.allocatable)


class NodeObject(Object):
    spec: NodeSpec = field(default_factory=NodeSpec)
    status: NodeStatus = field(default_factory=NodeStatus)
