"""Upstream: VolumeRestrictions. Plain ReadWriteOnce is no scheduling rule."""

from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import Kubernetes
from whyscale.scheduler.filters.exclusive import Exclusive
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.refusal import Cause, Check, Refusal
from whyscale.scheduler.tallies import ClaimUse, DiskUse, disk_uses

_PLUGIN = "VolumeRestrictions"


def checks(placement: Placement, shape: Shape) -> list[Check]:
    if not shape.spec.volumes:
        return []
    found: list[Check] = [
        Exclusive(
            Refusal(_PLUGIN, Cause.DISK_IN_USE, "node(s) had no available disk", use.disk),
            placement,
            placement.tallies.holding(DiskUse(use.disk, others_read_only)),
        )
        for volume in shape.spec.volumes
        for use in disk_uses(volume)
        for others_read_only in ((False,) if use.read_only else (False, True))
    ]
    for claim in placement.cluster.storage.claims(shape):
        if claim.object and "ReadWriteOncePod" in claim.object.spec.access_modes:
            about = Refusal(_PLUGIN, Cause.CLAIM_IN_USE, _in_use(placement), claim.name)
            found.append(
                OnePodAnywhere(about, placement, placement.tallies.holding(ClaimUse(shape.namespace, claim.name)))
            )
    return found


class OnePodAnywhere(Exclusive):
    def narrow(self, nodes: Mask) -> None:
        if self._holders:
            nodes.fill(False)

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        return super().evidence(self._placement.table.only(self._holders))


def _in_use(placement: Placement) -> str:
    if placement.cluster.settings.kubernetes in Kubernetes.READ_WRITE_ONCE_POD_MESSAGE_SAYS_UNAVAILABLE:
        return (
            "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode "
            "already in-use by another pod"
        )
    return "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode"
