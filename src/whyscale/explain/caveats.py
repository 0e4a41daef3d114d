"""What could make a particular verdict wrong. It is said at that verdict, not in a footnote."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from whyscale.cluster.budgets import EvictionRefusal
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import MODELLED_SCHEDULERS, PACKING_PROFILES
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.cluster_autoscaler.scale_up import Skip
from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.explain.analysis import Analysis

_COMPUTE_CLASS = "cloud.google.com/compute-class"
_CHECKED_CONTROLLERS = ("ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job")


class Doubt(StrEnum):
    NO_AUTOSCALER = "no-autoscaler"
    STATUS_STALE = "status-stale"
    WAIT_UNKNOWN = "wait-unknown"
    KINDS_MISSING = "kinds-missing"
    DEVICE_CLAIMS = "device-claims"
    FOREIGN_SCHEDULER = "foreign-scheduler"
    ORDER_DEPENDENT = "order-dependent"
    OTHER_FLAG = "other-flag"
    MINIMUM_UNKNOWN = "minimum-unknown"
    MAXIMUM_UNKNOWN = "maximum-unknown"
    TEMPLATE_UNKNOWN = "template-unknown"
    RANDOM_GROUP = "random-group"
    PREEMPTION = "preemption"
    SEVERAL_BUDGETS = "eviction-refused-several-budgets"
    BUDGET_SPENT = "eviction-refused-budget-spent"
    PINNED_BY_NAME = "pinned-by-name"
    AUTO_PROVISIONING = "auto-provisioning"
    COMPUTE_CLASS = "compute-class"


class Caveat(NamedTuple):
    doubt: Doubt
    names: tuple[str, ...] = ()
    """The kinds, groups, pod, or flag and value that it is about."""


_REFUSALS = {EvictionRefusal.SEVERAL_BUDGETS: Doubt.SEVERAL_BUDGETS, EvictionRefusal.BUDGET_SPENT: Doubt.BUDGET_SPENT}


def node_caveats(analysis: Analysis, verdict: NodeVerdict) -> Iterator[Caveat]:
    cluster = analysis.cluster
    for flag in analysis.flips.get(verdict.node.name, ()):
        yield Caveat(Doubt.OTHER_FLAG, (flag.name, str(flag.value).lower()))
    if verdict.order_dependent and all(blocker.reason is Reason.NO_PLACE for blocker in verdict.blockers):
        yield Caveat(Doubt.ORDER_DEPENDENT)
    first = verdict.blockers[0].reason if verdict.blockers else None
    if first in (None, Reason.NOT_UNDERUTILIZED) and (compute_class := verdict.node.labels.get(_COMPUTE_CLASS)):
        yield Caveat(Doubt.COMPUTE_CLASS, (compute_class,))
    # A node that has devices is judged by how many are claimed, not by CPU and memory.
    if first is Reason.NOT_UNDERUTILIZED and (
        user := next((p for p in verdict.pods if p.shape.spec.resource_claims), None)
    ):
        yield Caveat(Doubt.DEVICE_CLAIMS, (user.key,))
    if not verdict.removable:
        # A budget that we cannot see would lift this blocker.
        by_system_pod = verdict.blockers[0].pod_reason is PodReason.SYSTEM_POD
        if by_system_pod and not cluster.knows("PodDisruptionBudget"):
            yield Caveat(Doubt.KINDS_MISSING, ("PodDisruptionBudget",))
        return
    yield from _presence_caveats(cluster)
    settings = cluster.settings
    if settings.autoscaler.profile in PACKING_PROFILES and settings.provenance["scale-down-unneeded-time"].assumed:
        yield Caveat(Doubt.WAIT_UNKNOWN)
    if verdict.group and verdict.group.min is None:
        yield Caveat(Doubt.MINIMUM_UNKNOWN, (verdict.group.name,))
    if verdict.refused_evictions:
        pod, refusal = verdict.refused_evictions[0]
        yield Caveat(_REFUSALS[refusal], (pod.key,))
    for pod in verdict.to_move:
        if (workload := cluster.workloads.get(pod.workload)) and workload.template.spec.node_name:
            yield Caveat(Doubt.PINNED_BY_NAME, (pod.key,))
    owners = {pod.shape.controller.kind for pod in verdict.pods if pod.shape.controller} & {*_CHECKED_CONTROLLERS}
    yield from placement_caveats(
        cluster, verdict.to_move, owners | ({"PodDisruptionBudget"} if verdict.to_move else set())
    )


def pending_caveats(analysis: Analysis, pod: Pod) -> Iterator[Caveat]:
    cluster, scale_up = analysis.cluster, analysis.scale_up
    yield from placement_caveats(cluster, [pod], set())
    if node := analysis.scheduling[pod].preemptible:
        yield Caveat(Doubt.PREEMPTION, (node,))
    if pod not in analysis.outcomes:
        return
    if analysis.outcomes[pod] is Outcome.TRIGGERS_SCALE_UP:
        yield from _presence_caveats(cluster)
        if scale_up.equally_likely:
            yield Caveat(Doubt.RANDOM_GROUP, scale_up.equally_likely)
        if unbounded := [
            g.name for g in cluster.settings.autoscaler.groups if g.name in scale_up.added and g.max is None
        ]:
            yield Caveat(Doubt.MAXIMUM_UNKNOWN, tuple(unbounded))
    elif unseen := unseen_groups(analysis, pod):
        yield Caveat(Doubt.TEMPLATE_UNKNOWN, tuple(unseen))
    if analysis.outcomes[pod] is Outcome.REMAINS_UNSCHEDULABLE and cluster.settings.autoscaler.profile.startswith(
        "gke"
    ):
        yield Caveat(Doubt.AUTO_PROVISIONING)


def unseen_groups(analysis: Analysis, pod: Pod) -> list[str]:
    """Empty groups that could grow. The autoscaler knows from the cloud whether they suit the pod, and we do not."""
    fits = analysis.scale_up.fits.get(pod.shape, {})
    return [name for name, fit in fits.items() if fit.skipped and fit.skipped.skip is Skip.NO_TEMPLATE]


def _presence_caveats(cluster: Cluster) -> Iterator[Caveat]:
    if cluster.settings.autoscaler.presence != "found":
        yield Caveat(Doubt.NO_AUTOSCALER)
    elif cluster.settings.autoscaler.activity.status_stale:
        yield Caveat(Doubt.STATUS_STALE)


def placement_caveats(cluster: Cluster, pods: Iterable[Pod], kinds: set[str]) -> Iterator[Caveat]:
    doubts: dict[Doubt, tuple[str, ...]] = {}
    for pod in pods:
        spec = pod.shape.spec
        if pod.shape.claims:
            kinds |= volume_kinds(cluster, pod.shape)
        if spec.resource_claims:
            doubts.setdefault(Doubt.DEVICE_CLAIMS, (pod.key,))
        if spec.scheduler_name not in MODELLED_SCHEDULERS:
            doubts.setdefault(Doubt.FOREIGN_SCHEDULER, (pod.key, spec.scheduler_name))
    if missing := sorted(kind for kind in kinds if not cluster.knows(kind)):
        yield Caveat(Doubt.KINDS_MISSING, tuple(missing))
    yield from (Caveat(doubt, names) for doubt, names in doubts.items())


def volume_kinds(cluster: Cluster, shape: Shape) -> set[str]:
    """The kinds that decide where a pod with claims can run."""
    kinds = {"PersistentVolumeClaim", "PersistentVolume", "CSINode"}
    unbound = any(claim.object and not claim.object.spec.volume_name for claim in cluster.storage.claims(shape))
    return kinds | {"StorageClass"} if unbound else kinds
