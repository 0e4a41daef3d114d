"""Claims, volumes and what limits where they attach."""

from msgspec import field

from whyscale.kube.objects.meta import LabelSelector, Object, ObjectReference, Value, Wire
from whyscale.kube.objects.pods import Disk, Present, Requirements
from whyscale.kube.objects.scheduling import NodeSelector
from whyscale.kube.quantity import Quantity, nano, validate


class Phase(Value, frozen=True):
    phase: str = ""


class ClaimSpec(Wire):
    access_modes: tuple[str, ...] = ()
    storage_class_name: str | None = None
    volume_name: str = ""
    volume_mode: str = "Filesystem"
    selector: LabelSelector | None = None
    resources: Requirements = field(default_factory=Requirements)


class PersistentVolumeClaim(Object):
    spec: ClaimSpec = field(default_factory=ClaimSpec)
    status: Phase = Phase()


class CsiSource(Wire):
    driver: str = ""
    volume_handle: str = ""


class VolumeNodeAffinity(Value, frozen=True):
    required: NodeSelector | None = None


class VolumeSpec(Wire):
    access_modes: tuple[str, ...] = ()
    storage_class_name: str = ""
    volume_mode: str = "Filesystem"
    capacity: dict[str, Quantity] = {}
    claim_ref: ObjectReference | None = None
    node_affinity: VolumeNodeAffinity = VolumeNodeAffinity()
    csi: CsiSource | None = None
    gce_persistent_disk: Disk | None = None
    aws_elastic_block_store: Disk | None = None
    azure_disk: Disk | None = None
    local: Present | None = None
    host_path: Present | None = None

    def __post_init__(self) -> None:
        validate(self.capacity)


class PersistentVolume(Object):
    spec: VolumeSpec = field(default_factory=VolumeSpec)
    status: Phase = Phase()


class TopologyRequirement(Wire):
    key: str
    values: tuple[str, ...] = ()


class TopologyTerm(Wire):
    match_label_expressions: tuple[TopologyRequirement, ...] = ()


class StorageClass(Object):
    provisioner: str = ""
    volume_binding_mode: str = "Immediate"
    allowed_topologies: tuple[TopologyTerm, ...] = ()


class AttachLimit(Value, frozen=True):
    count: int | None = None


class NodeDriver(Wire):
    name: str
    allocatable: AttachLimit = AttachLimit()


class CsiNodeSpec(Value, frozen=True):
    drivers: tuple[NodeDriver, ...] = ()


class CsiNode(Object):
    spec: CsiNodeSpec = CsiNodeSpec()


class CsiDriverSpec(Value, frozen=True):
    storage_capacity: bool = False


class CsiDriver(Object):
    spec: CsiDriverSpec = CsiDriverSpec()


class CsiStorageCapacity(Object):
    storage_class_name: str = ""
    node_topology: LabelSelector | None = None
    capacity: Quantity | None = None
    maximum_volume_size: Quantity | None = None

    def __post_init__(self) -> None:
        for size in (self.capacity, self.maximum_volume_size):
            nano(size or 0)


class AttachmentSource(Value, frozen=True):
    persistent_volume_name: str = ""


class AttachmentSpec(Value, frozen=True):
    attacher: str = ""
    node_name: str = ""
    source: AttachmentSource = AttachmentSource()


class VolumeAttachment(Object):
    spec: AttachmentSpec = AttachmentSpec()
