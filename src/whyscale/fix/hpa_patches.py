"""Changes to an HPA, each written to the object that holds the truth: KEDA rewrites its HPAs from ScaledObjects."""

from typing import Any

from whyscale.cluster.cluster import Cluster
from whyscale.hpa.verdict import HpaVerdict, MetricSpec
from whyscale.keda.decision import is_paused
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import ScaledObject
from whyscale.paper.changes import Patch
from whyscale.paper.cures import patch_of
from whyscale.paper.ownership import is_add_on

_SECTIONS = {"Resource": "resource", "ContainerResource": "containerResource"}


def home(hpa: Hpa) -> Ref:
    return owner_of(hpa) or hpa.ref


def may_patch(cluster: Cluster, verdict: HpaVerdict) -> bool:
    """An HPA of any other controller is written back at once, from something that we do not know."""
    if not verdict.target_seen or is_add_on(cluster, home(verdict.hpa)):
        return False
    if not isinstance(scaled := cluster.inventory.get(home(verdict.hpa)), ScaledObject):
        return not verdict.hpa.metadata.controller and not owner_of(verdict.hpa)
    of_resources = (metric.spec for metric in verdict.metrics if metric.spec.type in _SECTIONS)
    return not is_paused(scaled) and all(_trigger(scaled, metric) is not None for metric in of_resources)


def minimum_patch(cluster: Cluster, verdict: HpaVerdict, replicas: int) -> Patch:
    field = "minReplicaCount" if owner_of(verdict.hpa) else "minReplicas"
    return patch_of(cluster, home(verdict.hpa), "merge", {"spec": {field: replicas}})


def targets_patch(cluster: Cluster, verdict: HpaVerdict, targets: dict[int, int]) -> Patch:
    """New utilization targets, by the position of the metric."""
    operations: list[dict[str, Any]] = []
    for position, target in targets.items():
        metric, (at, test) = verdict.metrics[position].spec, _locate(cluster, verdict, position)
        of_keda = owner_of(verdict.hpa) is not None
        path = f"{at}/metadata/value" if of_keda else f"{at}/{_SECTIONS[metric.type]}/target/averageUtilization"
        written = str if of_keda else int
        operations += [
            test,
            {"op": "test", "path": path, "value": written(metric.target)},
            {"op": "replace", "path": path, "value": written(target)},
        ]
    return patch_of(cluster, home(verdict.hpa), "json", operations)


def removal_patch(cluster: Cluster, verdict: HpaVerdict, position: int) -> Patch:
    at, test = _locate(cluster, verdict, position)
    return patch_of(cluster, home(verdict.hpa), "json", [test, {"op": "remove", "path": at}])


def _locate(cluster: Cluster, verdict: HpaVerdict, position: int) -> tuple[str, dict[str, Any]]:
    """A resource metric's path, and a test that it is still there, since neither metrics nor triggers have a key."""
    metric = verdict.metrics[position].spec
    if isinstance(scaled := cluster.inventory.get(home(verdict.hpa)), ScaledObject):
        at = f"/spec/triggers/{_trigger(scaled, metric)}"
        return at, {"op": "test", "path": f"{at}/type", "value": metric.name}
    at = f"/spec/metrics/{position}"
    return at, {"op": "test", "path": f"{at}/{_SECTIONS[metric.type]}/name", "value": metric.name}


def _trigger(scaled: ScaledObject, metric: MetricSpec) -> int | None:
    """KEDA orders the HPA's metrics in its own way. None if the two objects disagree."""
    for position, trigger in enumerate(scaled.spec.triggers):
        agrees = metric.target_type != "Utilization" or trigger.metadata.get("value") == str(metric.target)
        if (trigger.type, trigger.metadata.get("containerName", "")) == (metric.name, metric.container) and agrees:
            return position
    return None
