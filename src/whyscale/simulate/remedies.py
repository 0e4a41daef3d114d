"""A change for a finding, offered only once a second run has shown that it helps."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.kube.names import SAFE_TO_EVICT, SAFE_TO_EVICT_LOCAL_VOLUMES
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.karpenter import NodePool, seconds_or_never
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.quantity import CPU, MEMORY, resources
from whyscale.paper import Changes, Patch, apply
from whyscale.progress import Progress
from whyscale.simulate.findings import FragmentedAfterPeak, NodeFlapping, ReplicaFlapping, Trouble, find
from whyscale.simulate.patches import behavior_patch
from whyscale.simulate.record import Sync
from whyscale.simulate.run import Run, run

_UNITS = {CPU: (1, "m"), MEMORY: (2**20, "Mi")}
_MOST_USED = 0.8
"""A request is not lowered so far that a pod would use more of it than this today."""
_LONGEST_WINDOW = 3600
_MOST_TRIES = 3
_MOST_WORK = 300_000
"""Nobody asked for these runs, so they get a few seconds at most."""


class Remedy(NamedTuple):
    finding: Trouble
    kind: Literal["request", "window", "evict", "patience"]
    patch: Patch
    name: str = ""
    """The resource, or the annotation."""
    before: float = 0
    after: float = 0


def first_that_helps(first: Run, findings: Sequence[Trouble], progress: Progress) -> tuple[Remedy, Run] | None:
    cluster = first.scenario.cluster
    remedies = [remedy for finding in findings for remedy in _remedies(cluster, finding) if remedy]
    for remedy in remedies[: min(_MOST_TRIES, _MOST_WORK // first.work)]:
        second = run(first.scenario.on(apply(cluster, Changes(patches=(remedy.patch,)))), progress)
        if _helps(remedy.finding, first, second):
            return remedy, second
    return None


def _helps(finding: Trouble, first: Run, second: Run) -> bool:
    if isinstance(finding, FragmentedAfterPeak):
        return second.record.nodes.values[-1] < first.record.nodes.values[-1]
    return not any(found.code == finding.code and found.subjects[0] == finding.subjects[0] for found in find(second))


def _remedies(cluster: Cluster, finding: Trouble) -> list[Remedy | None]:
    match finding:
        case NodeFlapping():
            window = _longer_window(cluster, finding, finding.rescale, finding.cycle.period)
            return [_smaller_request(cluster, finding), _later_consolidation(cluster, finding), window]
        case ReplicaFlapping():
            return [_longer_window(cluster, finding, finding.up, finding.cycle.period)]
        case FragmentedAfterPeak():
            return [_evictable(cluster, finding)]
    return []


def _smaller_request(cluster: Cluster, finding: NodeFlapping) -> Remedy | None:
    pod = finding.tipped_by.pod
    if not finding.tipped_by.would_fit or (workload := cluster.workloads.get(pod.workload)) is None:
        return None
    resource, most = finding.tipped_by.would_fit
    unit, suffix = _UNITS[resource]
    before, after = pod.shape.requests[resource], most // (10 * unit) * 10 * unit
    used = [usage.get(resource, 0) for p in cluster.pods_of.get(pod.workload, ()) if (usage := cluster.usage.of_pod(p))]
    requests = {c.name: resources(c.resources.requests).get(resource, 0) for c in workload.template.spec.containers}
    largest = max(requests, key=requests.__getitem__)
    lowered = (requests[largest] - (before - after)) // unit
    if not used or max(used) > _MOST_USED * after or lowered <= 0:
        return None
    container = {"name": largest, "resources": {"requests": {resource: f"{lowered}{suffix}"}}}
    return Remedy(
        finding, "request", _of_template(workload, {"spec": {"containers": [container]}}), resource, before, after
    )


def _later_consolidation(cluster: Cluster, finding: NodeFlapping) -> Remedy | None:
    """Long enough to keep a node from one peak until the next."""
    pool, minutes = cluster.inventory.get(finding.subjects[0]), -(-int(finding.cycle.period) // 60)
    if not isinstance(pool, NodePool) or (before := seconds_or_never(pool.spec.disruption.consolidate_after)) is None:
        return None
    body = {"spec": {"disruption": {"consolidateAfter": f"{minutes}m"}}}
    patch = Patch(
        api_version=pool.api_version, kind=pool.kind, namespace="", name=pool.ref.name, type="merge", patch=body
    )
    return Remedy(finding, "patience", patch, "", before, minutes * 60) if minutes * 60 > before else None


def _longer_window(cluster: Cluster, finding: Trouble, sync: Sync | None, period: float) -> Remedy | None:
    """Long enough to remember one peak until the next."""
    window = min(-(-int(period) // 60) * 60, _LONGEST_WINDOW)
    if sync is None or window <= sync.plan.windows.down or not isinstance(hpa := cluster.inventory.get(sync.hpa), Hpa):
        return None
    patch = behavior_patch(hpa, {"scaleDown": {"stabilizationWindowSeconds": window}})
    return Remedy(finding, "window", patch, "", sync.plan.windows.down, window)


def _evictable(cluster: Cluster, finding: FragmentedAfterPeak) -> Remedy | None:
    local = Counter(
        (b.pod.workload, b.names) for b in finding.blockers if b.pod and b.pod_reason is PodReason.LOCAL_STORAGE
    )
    if not local:
        return None
    (ref, volumes), _ = local.most_common(1)[0]
    if (workload := cluster.workloads.get(ref)) is None:
        return None
    key, value = SAFE_TO_EVICT, "true"
    if cluster.settings.autoscaler.version in ClusterAutoscaler.SAFE_TO_EVICT_LOCAL_VOLUMES:
        key = SAFE_TO_EVICT_LOCAL_VOLUMES
        value = ",".join(filter(None, (workload.template.metadata.annotations.get(key), *volumes)))
    return Remedy(finding, "evict", _of_template(workload, {"metadata": {"annotations": {key: value}}}), key)


def _of_template(workload: Workload, change: dict[str, Any]) -> Patch:
    kind, namespace, name = workload.ref
    body = {"spec": {"template": change}}
    return Patch(
        api_version=workload.api_version, kind=kind, namespace=namespace, name=name, type="strategic", patch=body
    )
