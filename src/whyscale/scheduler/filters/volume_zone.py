"""Upstream: VolumeZone, for volumes that give their zone or region in labels."""

from whyscale.cluster.shape import Shape
from whyscale.kube.names import BETA_REGION, BETA_ZONE, REGION, ZONE
from whyscale.kube.selectors import Requirement
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Fixed, Refusal

_CURRENT_NAME = {BETA_ZONE: ZONE, BETA_REGION: REGION, ZONE: ZONE, REGION: REGION}


def checks(placement: Placement, shape: Shape) -> list[Check]:
    if not shape.claims:
        return []
    return [
        _check(placement, key, claim.volume.metadata.labels[key])
        for claim in placement.cluster.storage.claims(shape)
        for key in _CURRENT_NAME
        if claim.volume and key in claim.volume.metadata.labels
    ]


@remembered
def _check(placement: Placement, key: str, listed: str) -> Check:
    table = placement.table
    wanted = Requirement(key, "In", tuple(zone.strip() for zone in listed.split("__")))
    under_current_name = ~table.column(key).labelled & table.meeting(wanted._replace(key=_CURRENT_NAME[key]))
    unplaced = table.matching(tuple(Requirement(label, "DoesNotExist") for label in _CURRENT_NAME))
    about = Refusal("VolumeZone", Cause.VOLUME_LOCATION, "node(s) had no available volume zone", str(wanted))
    return Fixed(about, table.meeting(wanted) | under_current_name | unplaced)
