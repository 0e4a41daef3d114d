"""Pods that the autoscaler will not evict."""

from collections.abc import Iterator

from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.drain import blocking_volumes
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity, by_workload
from whyscale.kube.objects.pods import Volume


class LocalStorage(Finding, frozen=True, kw_only=True):
    code = "local-storage"
    volumes: tuple[Volume, ...]
    can_name_volumes: bool
    """This release knows `safe-to-evict-local-volumes`."""


def local_storage(analysis: Analysis) -> Iterator[Finding]:
    version = analysis.cluster.settings.autoscaler.version
    for blocking in by_workload(analysis.blocked_by(PodReason.LOCAL_STORAGE)):
        volumes = {volume.name: volume for pod in blocking.pods for volume in blocking_volumes(pod.shape, version)}
        yield LocalStorage(
            subjects=(blocking.workload,),
            nodes=blocking.nodes,
            volumes=tuple(volumes.values()),
            can_name_volumes=version in ClusterAutoscaler.SAFE_TO_EVICT_LOCAL_VOLUMES,
        )


class SystemPodWithoutPdb(Finding, frozen=True, kw_only=True):
    code = "system-pod-without-pdb"
    clears_in: float | None
    """Seconds until its youngest pod is old enough to move, where this release has such a timeout."""

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.nodes and self.clears_in is None else Severity.INFO


def system_pod_without_pdb(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.cluster.knows("PodDisruptionBudget"):
        return
    for blocking in by_workload(analysis.blocked_by(PodReason.SYSTEM_POD)):
        left = max(
            float("inf") if blocker.actual is None or blocker.limit is None else blocker.limit - blocker.actual
            for blocker in blocking.blockers
        )
        clears_in = None if left == float("inf") else left
        yield SystemPodWithoutPdb(subjects=(blocking.workload,), nodes=blocking.nodes, clears_in=clears_in)


class SafeToEvictFalse(Finding, frozen=True, kw_only=True):
    code = "safe-to-evict-false"
    pods: int


def safe_to_evict_false(analysis: Analysis) -> Iterator[Finding]:
    for blocking in by_workload(analysis.blocked_by(PodReason.NOT_SAFE_TO_EVICT)):
        yield SafeToEvictFalse(subjects=(blocking.workload,), nodes=blocking.nodes, pods=len(blocking.pods))


class WaitsForCompletion(Finding, frozen=True, kw_only=True):
    code = "waits-for-completion"


def waits_for_completion(analysis: Analysis) -> Iterator[Finding]:
    for blocking in by_workload(analysis.blocked_by(Reason.ON_COMPLETION)):
        yield WaitsForCompletion(subjects=(blocking.workload,), nodes=blocking.nodes)


class PodWithoutController(Finding, frozen=True, kw_only=True):
    code = "pod-without-controller"
    custom_kind: str | None = None
    """It has a controller, of a kind that the autoscaler does not accept."""
    missing: str | None = None
    """Its controller is gone."""


def pod_without_controller(analysis: Analysis) -> Iterator[Finding]:
    for blocking in by_workload(analysis.blocked_by(PodReason.NOT_REPLICATED)):
        custom_kind = next(iter(blocking.blockers[0].names), None)
        yield PodWithoutController(subjects=(blocking.workload,), nodes=blocking.nodes, custom_kind=custom_kind)
    for blocking in by_workload(analysis.blocked_by(PodReason.CONTROLLER_NOT_FOUND)):
        missing = blocking.blockers[0].names[0]
        yield PodWithoutController(subjects=(blocking.workload,), nodes=blocking.nodes, missing=missing)


class TooFewReplicasToMove(Finding, frozen=True, kw_only=True):
    code = "min-replica-count"
    minimum: int


def min_replica_count(analysis: Analysis) -> Iterator[Finding]:
    minimum = analysis.cluster.settings.autoscaler.flags.min_replica_count
    for blocking in by_workload(analysis.blocked_by(PodReason.MIN_REPLICAS)):
        yield TooFewReplicasToMove(subjects=(blocking.workload,), nodes=blocking.nodes, minimum=minimum)
