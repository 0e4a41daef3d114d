"""The HPA that KEDA keeps for a ScaledObject. Upstream: controllers/keda/hpa.go (2.20)."""

from msgspec.structs import replace

from whyscale.kube.objects.autoscaling import Hpa, HpaSpec, Metric, MetricAmount, MetricIdentifier, MetricSource
from whyscale.kube.objects.meta import Metadata, ObjectReference, OwnerReference, Ref
from whyscale.kube.objects.scalers import ScaledObject, Trigger

SCALED_OBJECT = "ScaledObject"


def owner_of(hpa: Hpa) -> Ref | None:
    """The ScaledObject from which KEDA rewrites this HPA, and to which any change therefore belongs."""
    for owner in hpa.metadata.owner_references:
        if owner.kind == SCALED_OBJECT:
            return Ref(SCALED_OBJECT, hpa.metadata.namespace, owner.name)
    return None


def hpa_ref(scaled: ScaledObject) -> Ref:
    name = scaled.status.hpa_name or scaled.spec.advanced.hpa.name or f"keda-hpa-{scaled.metadata.name}"
    return Ref("HorizontalPodAutoscaler", scaled.metadata.namespace, name)


def scale_target(scaled: ScaledObject) -> ObjectReference:
    named = scaled.spec.scale_target_ref
    return replace(named, api_version=named.api_version or "apps/v1", kind=named.kind or "Deployment")


def target_ref(scaled: ScaledObject) -> Ref:
    named = scale_target(scaled)
    return Ref(named.kind, scaled.metadata.namespace, named.name)


def hpa_for(scaled: ScaledObject) -> Hpa:
    """Raises ValueError where KEDA could make none. Only its scaler knows an event trigger's target; here it is 1."""
    spec, metadata = scaled.spec, scaled.metadata
    return Hpa(
        api_version="autoscaling/v2",
        kind="HorizontalPodAutoscaler",
        metadata=Metadata(
            name=hpa_ref(scaled).name,
            namespace=metadata.namespace,
            owner_references=(OwnerReference(SCALED_OBJECT, metadata.name, scaled.api_version, controller=True),),
        ),
        spec=HpaSpec(
            scale_target_ref=scale_target(scaled),
            min_replicas=max(1, spec.min_replica_count),
            max_replicas=spec.max_replica_count,
            metrics=tuple(_metric(position, trigger) for position, trigger in enumerate(spec.triggers)),
            behavior=spec.advanced.hpa.behavior,
        ),
    )


def _metric(position: int, trigger: Trigger) -> Metric:
    if not trigger.of_resource:
        named = MetricIdentifier(f"s{position}-{trigger.type}")
        return Metric("External", external=MetricSource(metric=named, target=MetricAmount(average_value=1)))
    value, container = trigger.metadata.get("value", ""), trigger.metadata.get("containerName", "")
    # Older releases took the type from the metadata.
    if "AverageValue" in (trigger.metric_type, trigger.metadata.get("type")):
        target = MetricAmount("AverageValue", average_value=value)
    elif value.isdecimal():
        target = MetricAmount("Utilization", average_utilization=int(value))
    else:
        raise ValueError(f"the value {value!r} of its {trigger.type} trigger is not a whole percentage")
    source = MetricSource(trigger.type, container, target=target)
    return Metric("ContainerResource", container_resource=source) if container else Metric("Resource", resource=source)
