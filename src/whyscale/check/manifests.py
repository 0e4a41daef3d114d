"""The objects that an apply would send, without whatever a cluster has added to them."""

from typing import NamedTuple

from msgspec.structs import replace

from whyscale.errors import InputError
from whyscale.keda.hpas import hpa_for, hpa_ref
from whyscale.kube.inventory import Inventory, Origin
from whyscale.kube.objects.autoscaling import Hpa, HpaStatus
from whyscale.kube.objects.meta import Object, Ref
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.scalers import ScaledObject, ScaledObjectStatus
from whyscale.kube.objects.workloads import Workload

_MADE_BY_A_CLUSTER = ("Node", "NodeClaim", "Event", "PodMetrics", "NodeMetrics", "MetricValue", "ExternalMetricValue")


class Skipped(NamedTuple):
    """A manifest that a later one of the same name overwrites, as it would in an apply."""

    ref: Ref
    origin: Origin
    by: Origin


class Manifests(NamedTuple):
    inventory: Inventory
    """With the HPAs that KEDA would make."""
    origins: dict[Ref, Origin]
    skipped: list[Skipped]


def manifests_in(read: Inventory, namespace: str | None) -> Manifests:
    inventory = Inventory()
    inventory.server_version, inventory.other_kinds = read.server_version, read.other_kinds
    origins: dict[Ref, Origin] = {}
    skipped = [Skipped(ref, origin, read.origins[ref]) for ref, origin in read.replaced if origin != read.origins[ref]]
    for ref, origin in read.origins.items():
        found = read.get(ref)
        if found is None or ref.kind in _MADE_BY_A_CLUSTER or _is_stamped_out(found) or _runs_once(found):
            continue
        if namespace and ref in read.without_namespace:
            found = replace(found, metadata=replace(found.metadata, namespace=namespace))
        if found.ref in origins:
            skipped.append(Skipped(found.ref, origins[found.ref], origin))
        inventory.put(_without_status(found))
        origins[found.ref] = origin
        if ref in read.programs:
            inventory.programs[found.ref] = read.programs[ref]
    for scaled in inventory.of(ScaledObject):
        try:
            if hpa_ref(scaled) not in origins:
                inventory.put(hpa_for(scaled))
        except ValueError as error:
            raise InputError(f"{origins[scaled.ref]}: KEDA can make no HPA for {scaled.ref.key}: {error}.") from error
    return Manifests(inventory, origins, skipped)


def _is_stamped_out(found: Object) -> bool:
    """In an export from a cluster, a ReplicaSet or a Job only repeats its owner."""
    return found.kind in ("ReplicaSet", "Job", "Pod") and found.metadata.controller is not None


def _runs_once(found: Object) -> bool:
    """Such as a chart's test, which an install does not even create, and which has the labels of the workload."""
    return isinstance(found, PodObject) and found.spec.restart_policy not in ("", "Always")


def _without_status(found: Object) -> Object:
    match found:
        case Hpa():
            return replace(found, status=HpaStatus())
        case ScaledObject():
            return replace(found, status=ScaledObjectStatus())
        case Workload():
            return replace(found, status=None)
        case PodObject():
            return replace(found, metadata=replace(found.metadata, deletion_timestamp=None))
    return found
