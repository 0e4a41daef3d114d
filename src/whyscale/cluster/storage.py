"""Claims joined with their volumes and classes."""

from collections import defaultdict
from typing import NamedTuple

from whyscale.cluster.shape import Shape
from whyscale.kube import names
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects import storage
from whyscale.kube.objects.pods import Disk, Volume
from whyscale.kube.objects.storage import PersistentVolume, PersistentVolumeClaim, StorageClass, VolumeSpec

# In-tree disks are counted against the limits of the CSI drivers that they have migrated to.
_GCE, _EBS, _AZURE = "pd.csi.storage.gke.io", "ebs.csi.aws.com", "disk.csi.azure.com"
_MIGRATED_PROVISIONERS = {
    "kubernetes.io/gce-pd": _GCE,
    "kubernetes.io/aws-ebs": _EBS,
    "kubernetes.io/azure-disk": _AZURE,
}


class Attachment(NamedTuple):
    driver: str
    handle: str


class Claim(NamedTuple):
    """A claim that a pod names. A part that is None was not found."""

    name: str
    object: PersistentVolumeClaim | None
    volume: PersistentVolume | None = None
    storage_class: StorageClass | None = None


class Storage:
    def __init__(self, inventory: Inventory) -> None:
        self._claims = {claim.ref.key: claim for claim in inventory.of(PersistentVolumeClaim)}
        self._volumes = {volume.metadata.name: volume for volume in inventory.of(PersistentVolume)}
        self._classes = {found.metadata.name: found for found in inventory.of(StorageClass)}
        self._tracks_capacity = {d.metadata.name for d in inventory.of(storage.CsiDriver) if d.spec.storage_capacity}
        self._capacities = inventory.of(storage.CsiStorageCapacity)
        self._volumes_of_class: dict[str, list[PersistentVolume]] = defaultdict(list)
        for volume in self._volumes.values():
            self._volumes_of_class[volume.spec.storage_class_name].append(volume)
        self.attached: list[tuple[str, Attachment]] = [
            (found.spec.node_name, Attachment(found.spec.attacher, volume.spec.csi.volume_handle))
            for found in inventory.of(storage.VolumeAttachment)
            if (volume := self._volumes.get(found.spec.source.persistent_volume_name)) and volume.spec.csi  # type: ignore[assignment]
        ]
        """Node names and what is attached to them, whether or not a pod still uses it."""

    def claims(self, shape: Shape) -> list[Claim]:
        return [self._claim(shape.namespace, name) for name in shape.claims]

    def volumes_of_class(self, name: str) -> list[PersistentVolume]:
        return self._volumes_of_class.get(name, [])

    def capacities(self, of: StorageClass) -> list[storage.CsiStorageCapacity] | None:
        """None when the class's driver does not publish its capacity."""
        if of.provisioner not in self._tracks_capacity:
            return None
        return [capacity for capacity in self._capacities if capacity.storage_class_name == of.metadata.name]

    def attachments(self, shape: Shape) -> set[Attachment]:
        """Upstream: NodeVolumeLimits.filterAttachableVolumes."""
        found = {_migrated(volume) for volume in shape.spec.volumes}
        for claim in self.claims(shape):
            if claim.volume:
                csi = claim.volume.spec.csi
                found.add(Attachment(csi.driver, csi.volume_handle) if csi else _migrated(claim.volume.spec))
            elif claim.storage_class:
                provisioner = claim.storage_class.provisioner
                driver = _MIGRATED_PROVISIONERS.get(provisioner, provisioner)
                found.add(Attachment(driver, f"claim {shape.namespace}/{claim.name}"))
        return {attachment for attachment in found if attachment}

    def _claim(self, namespace: str, name: str) -> Claim:
        claim = self._claims.get(f"{namespace}/{name}")
        if claim is None:
            return Claim(name, None)
        class_name = claim.metadata.annotations.get(names.BETA_STORAGE_CLASS, claim.spec.storage_class_name)
        return Claim(name, claim, self._volumes.get(claim.spec.volume_name), self._classes.get(class_name or ""))


def _migrated(source: Volume | VolumeSpec) -> Attachment | None:
    azure: Disk | None = source.azure_disk if isinstance(source, VolumeSpec) else None
    for driver, disk in ((_GCE, source.gce_persistent_disk), (_EBS, source.aws_elastic_block_store), (_AZURE, azure)):
        if disk:
            return Attachment(driver, disk.pd_name or disk.volume_id or disk.disk_name)
    return None
