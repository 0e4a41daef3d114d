"""What an HPA scales, and which pods it therefore looks at."""

from typing import NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import Kubernetes
from whyscale.hpa.calculator import Scale
from whyscale.hpa.verdict import Reported, Why
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Ref, api_group
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.selectors import compile_selector

SCALABLE = {"Deployment": "apps", "ReplicaSet": "apps", "StatefulSet": "apps", "ReplicationController": ""}
BUILT_IN_GROUPS = ("", "apps", "batch", "extensions")


class Target(NamedTuple):
    ref: Ref
    seen: bool
    scale: Scale | None
    pods: tuple[Pod, ...] | None
    """None: the input does not show them."""
    trouble: Why | None = None


def target_of(cluster: Cluster, hpa: Hpa, reported: Reported | None) -> Target:
    named = hpa.spec.scale_target_ref
    ref, group = hpa.target, api_group(named.api_version)
    conditions = reported.conditions if reported else {}
    refused = conditions.get("AbleToScale") == "FailedGetScale"
    works = reported is not None and not refused
    zeroed = conditions.get("ScaledToZero") == "ScaledToZero"
    missing = Target(ref, False, None, (), Why.NO_TARGET)

    if group in BUILT_IN_GROUPS:
        if ref.kind not in SCALABLE or not (works or serves(cluster, group, ref.kind)):
            return missing
        if workload := cluster.workloads.get(ref):
            return _seen(cluster, workload, zeroed)
        # A file with some Deployments need not have them all, so a status that shows a target wins over it.
        if cluster.knows(ref.kind) and (
            cluster.settings.config.complete_input or cluster.inventory.server or not works
        ):
            return missing
    if refused:
        return missing
    pods = tuple(cluster.pods_of.get(ref, ()))
    running = sum(not pod.shape.terminating for pod in pods)
    replicas = reported.current if reported else running or None
    scale = None if replicas is None else Scale(replicas, replicas, zeroed)
    trouble = Why.INVALID_SELECTOR if conditions.get("ScalingActive") == "InvalidSelector" else None
    return Target(ref, False, scale, pods or None, trouble)


def serves(cluster: Cluster, group: str, kind: str) -> bool:
    """The controller looks the kind up in the group as written, so a missing `apiVersion` finds no Deployment."""
    if group == "extensions" and kind in ("Deployment", "ReplicaSet"):
        return cluster.settings.kubernetes not in Kubernetes.HPA_TARGET_NEEDS_APPS_GROUP
    return group == SCALABLE[kind]


def _seen(cluster: Cluster, workload: Workload, zeroed: bool) -> Target:
    ref, status = workload.ref, workload.status
    scale = Scale(workload.replicas, status.replicas if status else workload.replicas, zeroed)
    selector = compile_selector(workload.spec.selector)
    if not selector or not all(term.valid for term in selector):
        return Target(ref, True, scale, (), Why.INVALID_SELECTOR)
    pods = sorted(cluster.select(ref.namespace, selector), key=lambda pod: pod.key)
    has_none = cluster.settings.config.complete_input or (status is not None and not status.replicas)
    return Target(ref, True, scale, tuple(pods) if pods or (has_none and cluster.knows("Pod")) else None)
