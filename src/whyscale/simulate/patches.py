"""Changes to an HPA, made where they last: KEDA rewrites its own HPAs from their ScaledObjects."""

from typing import Any

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.hpa.verdict import HpaVerdict, MetricSpec
from whyscale.keda.hpas import SCALED_OBJECT, hpa_for, owner_of
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import ScaledObject
from whyscale.paper import Patch

_TARGET_KEYS = {
    "cpu": "value",
    "memory": "value",
    "prometheus": "threshold",
    "kafka": "lagThreshold",
    "rabbitmq": "value",
    "aws-sqs-queue": "queueLength",
    "azure-queue": "queueLength",
    "azure-servicebus": "messageCount",
    "redis": "listLength",
}
"""Each scaler has its own name for the target. Those that are not here keep theirs."""


def behavior_patch(hpa: Hpa, behavior: dict[str, Any]) -> Patch:
    if owner := owner_of(hpa):
        return _patch(owner, {"spec": {"advanced": {"horizontalPodAutoscalerConfig": {"behavior": behavior}}}})
    return hpa_patch(hpa.ref, {"behavior": behavior})


def hpa_patch(hpa: Ref, spec: dict[str, Any]) -> Patch:
    return _patch(hpa, {"spec": spec})


def trigger_patch(cluster: Cluster, hpa: Hpa, metric: MetricSpec, target: int) -> Patch | None:
    """A JSON patch, because a merge would replace the triggers whole. None if there is no saying where it goes."""
    scaled = _scaled_object(cluster, hpa)
    if scaled is None or (position := trigger_position(scaled, metric)) is None:
        return None
    trigger, path = scaled.spec.triggers[position], f"/spec/triggers/{position}"
    key, utilization = _TARGET_KEYS.get(trigger.type), metric.target_type == "Utilization"
    if key is None or (key == "value" and key not in trigger.metadata):
        return None
    if not utilization and target % 1000 and trigger.type != "prometheus":
        return None  # Most scalers take only whole numbers.
    value = str(target) if utilization else f"{target / 1000:.3f}".rstrip("0").removesuffix(".")
    test = {"op": "test", "path": f"{path}/type", "value": trigger.type}
    return _patch(scaled.ref, [test, {"op": "add", "path": f"{path}/metadata/{key}", "value": value}])


def trigger_position(scaled: ScaledObject, metric: MetricSpec) -> int | None:
    """Of the trigger behind one of its HPA's metrics. None for the one metric that a formula makes of them all."""
    for position, trigger in enumerate(scaled.spec.triggers):
        same_resource = (trigger.type, trigger.metadata.get("containerName", "")) == (metric.name, metric.container)
        if same_resource if metric.of_resource else metric.name.startswith(f"s{position}-"):
            return position
    return None


def as_rewritten(verdict: HpaVerdict, before: Cluster, after: Cluster) -> HpaVerdict:
    """The HPA once KEDA has seen a change to its ScaledObject. Event triggers keep their targets."""
    old, new, hpa = _scaled_object(before, verdict.hpa), _scaled_object(after, verdict.hpa), verdict.hpa
    if old is None or new is None or old.spec == new.spec:
        return verdict
    try:
        made = hpa_for(new).spec
    except ValueError:
        return verdict
    metrics = [metric for metric in made.metrics if not metric.external]
    metrics += [metric for metric in hpa.spec.metrics if metric.external]
    return replace(verdict, hpa=replace(hpa, spec=replace(made, metrics=tuple(metrics))))


def _scaled_object(cluster: Cluster, hpa: Hpa) -> ScaledObject | None:
    found = cluster.inventory.get(owner) if (owner := owner_of(hpa)) else None
    return found if isinstance(found, ScaledObject) else None


def _patch(ref: Ref, body: Any) -> Patch:
    return Patch(
        api_version="keda.sh/v1alpha1" if ref.kind == SCALED_OBJECT else "autoscaling/v2",
        kind=ref.kind,
        namespace=ref.namespace,
        name=ref.name,
        type="json" if isinstance(body, list) else "merge",
        patch=body,
    )
