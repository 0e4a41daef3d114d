"""Kinds that this cluster's verdicts would use, and that the input does not hold in full."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.explain.caveats import volume_kinds
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.keda.hpas import owner_of
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.workloads import Workload


class Gap(NamedTuple):
    kind: str
    cause: Literal["absent", "forbidden", "unavailable", "partial"]
    detail: str = ""


def gaps(cluster: Cluster) -> Iterator[Gap]:
    inventory = cluster.inventory
    for kind in sorted(_needed(cluster), key=list(KINDS).index):
        if unread := [Gap(*found) for found in inventory.unread if found.kind == kind]:
            yield from dict.fromkeys(unread)
        elif kind == "Pod" and inventory.only_namespaces is not None:
            yield Gap(kind, "partial", f"only in {', '.join(sorted(inventory.only_namespaces))}")
        elif not cluster.knows(kind):
            yield Gap(kind, "absent")


def _needed(cluster: Cluster) -> set[str]:
    needed = {"Node", "Pod", "PodDisruptionBudget", "HorizontalPodAutoscaler", "PodMetrics"}
    shapes = {pod.shape for pod in cluster.pods}
    owners = {shape.controller.kind for shape in shapes if shape.controller}
    owners |= {hpa.spec.scale_target_ref.kind for hpa in cluster.hpas}
    needed |= {kind for kind in owners if kind in KINDS and KINDS[kind].type is Workload}
    for shape in shapes:
        if shape.claims:
            needed |= volume_kinds(cluster, shape)
        terms = shape.spec.affinity.pod_affinity.required + shape.spec.affinity.pod_anti_affinity.required
        if any(term.namespace_selector for term in terms):
            needed.add("Namespace")
    if cluster.settings.karpenter:
        needed |= {"NodePool", "NodeClaim"}
    if cluster.settings.config.node_groups is None and has_cluster_autoscaler(cluster.settings):
        needed.add("ConfigMap")
    programs = {ref.name for ref in cluster.pods_of}
    if "keda-operator" in programs or any(map(owner_of, cluster.hpas)):
        needed.add("ScaledObject")
    if cluster.hpas and any(name.endswith(("vpa-recommender", "autoscaler-recommender")) for name in programs):
        needed.add("VerticalPodAutoscaler")
    metric_types = {metric.type for hpa in cluster.hpas for metric in hpa.spec.metrics}
    needed |= {"MetricValue"} if metric_types & {"Pods", "Object"} else set()
    return needed | ({"ExternalMetricValue"} if "External" in metric_types else set())
