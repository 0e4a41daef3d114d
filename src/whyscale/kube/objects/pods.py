"""Pods and pod templates."""

from msgspec import field

from whyscale.kube.objects.meta import Condition, Metadata, Object, Value, Wire
from whyscale.kube.objects.scheduling import Affinity, Toleration, TopologySpreadConstraint
from whyscale.kube.quantity import Quantity, validate
from whyscale.kube.times import Time


class Requirements(Value, frozen=True):
    requests: dict[str, Quantity] = {}
    limits: dict[str, Quantity] = {}

    def __post_init__(self) -> None:
        validate(self.requests)
        validate(self.limits)


class Port(Wire):
    container_port: int = 0
    host_port: int = 0
    host_ip: str = field(default="", name="hostIP")
    protocol: str = ""


class Container(Wire):
    name: str = ""
    image: str = ""
    resources: Requirements = field(default_factory=Requirements)
    ports: tuple[Port, ...] = ()
    restart_policy: str = ""

    @property
    def is_sidecar(self) -> bool:
        """Meaningful for init containers only."""
        return self.restart_policy == "Always"


class Present(Wire):
    """A section of which only the presence matters."""


class EmptyDir(Wire):
    medium: str = ""


class ClaimSource(Wire):
    claim_name: str = ""


class Disk(Wire):
    """The identifying fields of the in-tree disk types."""

    pd_name: str = ""
    volume_id: str = field(default="", name="volumeID")
    disk_name: str = ""
    iqn: str = ""
    monitors: tuple[str, ...] = ()
    pool: str = ""
    image: str = ""
    read_only: bool = False


class Volume(Wire):
    name: str = ""
    empty_dir: EmptyDir | None = None
    host_path: Present | None = None
    persistent_volume_claim: ClaimSource | None = None
    ephemeral: Present | None = None
    gce_persistent_disk: Disk | None = None
    aws_elastic_block_store: Disk | None = None
    iscsi: Disk | None = None
    rbd: Disk | None = None


class Named(Wire):
    name: str = ""


class PodSpec(Wire):
    containers: tuple[Container, ...] = ()
    init_containers: tuple[Container, ...] = ()
    resources: Requirements | None = None
    overhead: dict[str, Quantity] = {}
    volumes: tuple[Volume, ...] = ()
    node_name: str = ""
    node_selector: dict[str, str] = {}
    affinity: Affinity = Affinity()
    tolerations: tuple[Toleration, ...] = ()
    topology_spread_constraints: tuple[TopologySpreadConstraint, ...] = ()
    host_network: bool = False
    priority: int | None = None
    priority_class_name: str = ""
    preemption_policy: str = ""
    runtime_class_name: str = ""
    scheduler_name: str = ""
    scheduling_gates: tuple[Named, ...] = ()
    resource_claims: tuple[Named, ...] = ()
    restart_policy: str = ""
    termination_grace_period_seconds: int = 30

    def __post_init__(self) -> None:
        if self.overhead:
            validate(self.overhead)

    @property
    def running_containers(self) -> tuple[Container, ...]:
        """Those that run for the pod's whole life: the regular ones and sidecars."""
        return self.containers + tuple(container for container in self.init_containers if container.is_sidecar)


class PodTemplate(Wire):
    spec: PodSpec
    metadata: Metadata = field(default_factory=Metadata)


class ContainerStatus(Wire):
    name: str = ""
    restart_count: int = 0
    resources: Requirements | None = None
    allocated_resources: dict[str, Quantity] = {}

    def __post_init__(self) -> None:
        validate(self.allocated_resources)


class PodStatus(Wire):
    phase: str = ""
    conditions: tuple[Condition, ...] = ()
    start_time: Time | None = None
    nominated_node_name: str = ""
    container_statuses: tuple[ContainerStatus, ...] = ()
    init_container_statuses: tuple[ContainerStatus, ...] = ()
    resize: str = ""


class PodObject(Object, kw_only=True):
    spec: PodSpec
    status: PodStatus = field(default_factory=PodStatus)
    node_name: str = ""
    """Moved out of `spec` when read, so that replicas can share one spec."""
