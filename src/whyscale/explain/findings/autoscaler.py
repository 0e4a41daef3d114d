"""The node autoscaler's own settings, and what works against it."""

from collections import Counter
from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.discovery.program import installations
from whyscale.cluster.versions import PACKING_PROFILES, ClusterAutoscaler
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Broken, Finding, Severity
from whyscale.kube.objects.evidence import Event
from whyscale.kube.objects.meta import Ref
from whyscale.kube.version import Version

_PACKS, _SPREADS = ("HighNodeUtilization",), ("LowNodeUtilization", "RemoveDuplicates")
_EVICTIONS_IN_A_LOOP = 3


class ThresholdZero(Broken, frozen=True, kw_only=True):
    code = "threshold-zero"
    version: Version


def threshold_zero(analysis: Analysis) -> Iterator[Finding]:
    autoscaler = analysis.cluster.settings.autoscaler
    flags, version = autoscaler.flags, autoscaler.version
    strict = version not in ClusterAutoscaler.THRESHOLD_IS_ELIGIBLE
    if strict and flags.scale_down_enabled and flags.scale_down_utilization_threshold == 0:
        blocked = analysis.blocked_by(Reason.NOT_UNDERUTILIZED)
        empty = tuple(v.node.name for v, blocker in blocked if blocker.actual == 0 and blocker is v.blockers[0])
        yield ThresholdZero(subjects=(_itself(analysis.cluster),), nodes=empty, version=version)


class ScaleUpBlocksScaleDown(Finding, frozen=True, kw_only=True):
    code = "scale-up-blocks-scale-down"
    seconds_left: float | None
    """None while a scale-up is unfinished."""


def scale_up_blocks_scale_down(analysis: Analysis) -> Iterator[Finding]:
    settings = analysis.cluster.settings
    unfinished = settings.autoscaler.activity.scale_up_in_progress
    overdue = {
        name: wait
        for name, wait in analysis.waits.items()
        if wait.unneeded_since is not None and wait.unneeded_since + wait.unneeded_time < settings.now
        if unfinished or (wait.cooldown and wait.cooldown.after == "scale-up")
    }
    if overdue:
        left = None if unfinished else max(wait.seconds_left for wait in overdue.values())
        yield ScaleUpBlocksScaleDown(subjects=(_itself(analysis.cluster),), nodes=tuple(overdue), seconds_left=left)


class AutoscalerVersionSkew(Finding, frozen=True, kw_only=True):
    code = "autoscaler-version-skew"
    autoscaler: Version
    kubernetes: Version

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if abs(self.autoscaler.minor - self.kubernetes.minor) > 1 else Severity.INFO


def autoscaler_version_skew(analysis: Analysis) -> Iterator[Finding]:
    settings = analysis.cluster.settings
    ours, theirs, known = settings.autoscaler.version, settings.kubernetes, settings.provenance["kubernetesVersion"]
    if settings.provenance["clusterAutoscaler.version"].assumed or ours.line == theirs.line:
        return
    # Kubelets may lag behind the server but never lead it, so they prove only that the autoscaler is older.
    if not known.assumed or (known.source == "inferred" and ours.line < theirs.line):
        yield AutoscalerVersionSkew(subjects=(_itself(analysis.cluster),), autoscaler=ours, kubernetes=theirs)


class DeschedulerLoop(Finding, frozen=True, kw_only=True):
    code = "descheduler-loop"
    strategy: str
    packs: bool
    evictions: int

    @property
    def severity(self) -> Severity:
        return Severity.WARNING


def descheduler_loop(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    autoscaler = cluster.settings.autoscaler
    undone: tuple[str, ...] = () if autoscaler.profile in PACKING_PROFILES else _PACKS
    undone += _SPREADS if autoscaler.presence == "found" else ()
    evictions = Counter[tuple[Ref, str]]()
    for event in cluster.inventory.of(Event):
        evicted = event.reason in undone and "descheduler" in event.text and " failed" not in event.text
        if evicted and (owner := _owner_by_name(cluster, event.about.namespace, event.about.name)):
            evictions[owner, event.reason] += event.times
    for (owner, strategy), number in sorted(evictions.items()):
        # Moving each replica once is the strategy at work. Only a second move shows that the first was undone.
        if number >= _EVICTIONS_IN_A_LOOP and number > len(cluster.pods_of.get(owner, ())):
            yield DeschedulerLoop(subjects=(owner,), strategy=strategy, packs=strategy in _PACKS, evictions=number)


def _owner_by_name(cluster: Cluster, namespace: str, pod: str) -> Ref | None:
    """The pod is gone, but its controller named it: `NAME-ordinal`, or `NAME-hash-suffix` under a Deployment."""
    controller = pod.rpartition("-")[0]
    guesses = Ref("StatefulSet", namespace, controller), Ref("Deployment", namespace, controller.rpartition("-")[0])
    return next((ref for ref in guesses if ref in cluster.pods_of), None)


def _itself(cluster: Cluster) -> Ref:
    return next((found.ref for found in installations(cluster.inventory)), Ref("Autoscaler", "", "cluster-autoscaler"))
