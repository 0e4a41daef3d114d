"""Upstream: VolumeBinding. A claim, volume or class whose kind was not captured is taken to allow any node."""

from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.shape import Shape
from whyscale.cluster.storage import Claim
from whyscale.cluster.versions import Kubernetes
from whyscale.kube import names
from whyscale.kube.objects.scheduling import NodeSelector
from whyscale.kube.objects.storage import PersistentVolume, PersistentVolumeClaim, StorageClass
from whyscale.kube.quantity import milli
from whyscale.kube.selectors import Requirement, compile_selector, matches
from whyscale.scheduler.filters.node_affinity import terms_text
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Fixed, Refusal

_PLUGIN = "VolumeBinding"
_NO_PROVISIONER = ("", "kubernetes.io/no-provisioner")


def unusable_claims(placement: Placement, shape: Shape) -> list[Check]:
    if not shape.claims:
        return []
    return [
        Fixed(Refusal(_PLUGIN, Cause.CLAIM_UNUSABLE, reason, claim.name, whole_pod=True), placement.table.only(()))
        for claim, reason in _faults(placement.cluster, shape)
    ]


def checks(placement: Placement, shape: Shape) -> list[Check]:
    if not shape.claims:
        return []
    claims = placement.cluster.storage.claims(shape)
    required = [claim.volume.spec.node_affinity.required for claim in claims if claim.volume]
    waiting = [(claim.object, claim.storage_class) for claim in claims if claim.object and claim.storage_class]
    waiting = [(claim, storage_class) for claim, storage_class in waiting if not _is_bound(claim)]
    return _locations(placement, tuple(filter(None, required))) + (_unbound(placement, waiting) if waiting else [])


def _faults(cluster: Cluster, shape: Shape) -> Iterator[tuple[Claim, str]]:
    """In the order in which the PreFilters of VolumeRestrictions, VolumeBinding and VolumeZone find them."""
    claims = cluster.storage.claims(shape)
    named = {
        volume.persistent_volume_claim.claim_name for volume in shape.spec.volumes if volume.persistent_volume_claim
    }
    missing = [claim for claim in claims if claim.object is None and cluster.knows("PersistentVolumeClaim")]
    yield from ((claim, f'persistentvolumeclaim "{claim.name}" not found') for claim in missing if claim.name in named)
    for claim in claims:
        called = f'persistentvolumeclaim "{claim.name}"'
        if claim in missing:
            yield claim, f"waiting for ephemeral volume controller to create the {called}"
        elif claim.object and claim.object.status.phase == "Lost":
            yield claim, f'{called} bound to non-existent persistentvolume "{claim.object.spec.volume_name}"'
        elif claim.object and claim.object.metadata.deletion_timestamp:
            yield claim, f"{called} is being deleted"
    for claim in claims:
        if (
            claim.object
            and not _is_bound(claim.object)
            and not _waits_for_pod(cluster, claim.object, claim.storage_class)
        ):
            yield claim, "pod has unbound immediate PersistentVolumeClaims"
    for claim in claims:
        if claim.object and _is_bound(claim.object) and not claim.volume and cluster.knows("PersistentVolume"):
            yield claim, f'persistentvolume "{claim.object.spec.volume_name}" not found'


def _is_bound(claim: PersistentVolumeClaim) -> bool:
    completed = names.BIND_COMPLETED in claim.metadata.annotations or claim.status.phase == "Bound"
    return completed and bool(claim.spec.volume_name)


def _waits_for_pod(cluster: Cluster, claim: PersistentVolumeClaim, storage_class: StorageClass | None) -> bool:
    if storage_class is None:
        return bool(claim.spec.storage_class_name) and not cluster.knows("StorageClass")
    return storage_class.volume_binding_mode == "WaitForFirstConsumer" and not claim.spec.volume_name


@remembered
def _locations(placement: Placement, required: tuple[NodeSelector, ...]) -> list[Check]:
    reason = "node(s) had volume node affinity conflict"
    if placement.cluster.settings.kubernetes in Kubernetes.VOLUME_MESSAGE_NAMES_PERSISTENT_VOLUME:
        reason = "node(s) didn't match PersistentVolume's node affinity"
    return [
        Fixed(Refusal(_PLUGIN, Cause.VOLUME_LOCATION, reason, terms_text(selector)), _reach(placement, selector))
        for selector in required
    ]


@remembered
def _reach(placement: Placement, selector: NodeSelector | None) -> Mask:
    table = placement.table
    return table.matching_any(selector.node_selector_terms) if selector else table.everywhere()


def _unbound(placement: Placement, waiting: list[tuple[PersistentVolumeClaim, StorageClass]]) -> list[Check]:
    """Upstream: FindPodVolumes. Each claim, smallest first, takes a free volume or else is provisioned.

    The first that cannot be gives the reason. Claims that already have a node selected are tried before the others.
    """
    table = placement.table
    bindable, roomy = table.everywhere(), table.everywhere()
    taken: dict[str, Mask] = {}
    for claim, storage_class in sorted(waiting, key=lambda pair: 0 if _selected_node(pair[0]) else _size(pair[0])):
        unmatched = table.everywhere()
        if selected := _selected_node(claim):
            bindable &= table.named((selected,))
        else:
            for volume in _volumes_for(placement.cluster, claim, storage_class):
                used = taken.setdefault(volume.metadata.name, table.only(()))
                served = unmatched & ~used & _reach(placement, volume.spec.node_affinity.required)
                used |= served
                unmatched &= ~served
        bindable &= ~unmatched | ~roomy | _provisionable(placement, storage_class)
        roomy &= ~unmatched | _has_capacity(placement, claim, storage_class)
    rule = ", ".join(claim.metadata.name for claim, _ in waiting)
    unbindable = "node(s) didn't find available persistent volumes to bind"
    too_small = "node(s) did not have enough free storage"
    return [
        Fixed(Refusal(_PLUGIN, Cause.NO_VOLUME, unbindable, rule), bindable, accumulates=True),
        Fixed(Refusal(_PLUGIN, Cause.NO_VOLUME, too_small, rule), roomy | ~bindable, accumulates=True),
    ]


def _selected_node(claim: PersistentVolumeClaim) -> str | None:
    return claim.metadata.annotations.get(names.SELECTED_NODE)


def _size(claim: PersistentVolumeClaim) -> int:
    return milli(claim.spec.resources.requests.get("storage", 0))


def _volumes_for(cluster: Cluster, claim: PersistentVolumeClaim, storage_class: StorageClass) -> list[PersistentVolume]:
    """Upstream: FindMatchingVolume. Smallest first; one that is reserved for the claim excludes all others."""
    selector = compile_selector(claim.spec.selector) if claim.spec.selector else ()
    available = []
    for volume in cluster.storage.volumes_of_class(storage_class.metadata.name):
        spec, size = volume.spec, milli(volume.spec.capacity.get("storage", 0))
        if size < _size(claim) or spec.volume_mode != claim.spec.volume_mode or volume.metadata.deletion_timestamp:
            continue
        if spec.claim_ref:
            if (spec.claim_ref.namespace, spec.claim_ref.name) == (claim.metadata.namespace, claim.metadata.name):
                return [volume]
        elif (
            volume.status.phase == "Available"
            and matches(selector, volume.metadata.labels)
            and set(claim.spec.access_modes) <= set(spec.access_modes)
        ):
            available.append((size, volume))
    return [volume for _, volume in sorted(available, key=lambda pair: pair[0])]


def _provisionable(placement: Placement, storage_class: StorageClass) -> Mask:
    table = placement.table
    if storage_class.provisioner in _NO_PROVISIONER:
        return table.only(())
    allowed = table.only(()) if storage_class.allowed_topologies else table.everywhere()
    for term in storage_class.allowed_topologies:
        if selector := tuple(Requirement(found.key, "In", found.values) for found in term.match_label_expressions):
            allowed |= table.matching(selector)
    return allowed


def _has_capacity(placement: Placement, claim: PersistentVolumeClaim, storage_class: StorageClass) -> Mask:
    table, capacities = placement.table, placement.cluster.storage.capacities(storage_class)
    if capacities is None or not placement.cluster.knows("CSIStorageCapacity"):
        return table.everywhere()
    allowed = table.only(())
    for capacity in capacities:
        limit = capacity.maximum_volume_size if capacity.maximum_volume_size is not None else capacity.capacity
        if limit is not None and milli(limit) >= _size(claim):
            allowed |= table.matching(compile_selector(capacity.node_topology))
    return allowed
