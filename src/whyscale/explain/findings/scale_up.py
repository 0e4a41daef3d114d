"""Pending pods for which Cluster Autoscaler will not get a node."""

import re
from collections.abc import Iterator, Mapping
from typing import TypedDict

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster.shape import Shape
from whyscale.cluster_autoscaler.scale_up import GroupFit, Skip
from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.explain.analysis import Analysis
from whyscale.explain.caveats import volume_kinds
from whyscale.explain.closest import closest_group
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.explain.subjects import POOL
from whyscale.kube.objects.meta import Ref
from whyscale.scheduler.refusal import Cause, Refusal

_RECENT_SECONDS = 1800
"""The autoscaler's longest backoff."""
_NO_STOCK = "RESOURCE_POOL_EXHAUSTED|STOCKOUT|InsufficientInstanceCapacity|AllocationFailed|SkuNotAvailable"
_NO_ADDRESSES = "IP_SPACE_EXHAUSTED|InsufficientFreeAddressesInSubnet|SubnetIsFull"


class Unscheduled(Finding, frozen=True, kw_only=True):
    pods: int
    groups: tuple[str, ...] = ()
    certain: bool = True
    """False where the autoscaler may yet get a node that suits."""

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if self.certain else Severity.WARNING


class GroupAtMaximum(Unscheduled, frozen=True, kw_only=True):
    code = "group-at-maximum"
    maximum: int | None
    """Of the first group. None: the limit is the whole cluster's."""


class CloudQuotaBackoff(Unscheduled, frozen=True, kw_only=True):
    code = "cloud-quota-backoff"
    error: str


class ZoneStockOut(CloudQuotaBackoff, frozen=True, kw_only=True):
    code = "zone-stock-out"


class AddressExhaustion(CloudQuotaBackoff, frozen=True, kw_only=True):
    code = "address-exhaustion"


class ScaleFromZeroTemplate(Unscheduled, frozen=True, kw_only=True):
    code = "scale-from-zero-template"


class Refused(Unscheduled, frozen=True, kw_only=True):
    refusal: Refusal


class MultiZoneGroup(Refused, frozen=True, kw_only=True):
    code = "multi-zone-group"
    zones: tuple[str, ...]


class PodLargerThanNode(Refused, frozen=True, kw_only=True):
    code = "pod-larger-than-node"


class NoPoolMatchesPod(Refused, frozen=True, kw_only=True):
    code = "no-pool-matches-pod"


class DaemonSetPodPending(Refused, frozen=True, kw_only=True):
    code = "daemonset-pod-pending"


def depends_on_groups(analysis: Analysis, shape: Shape) -> bool:
    """Whether the groups are all that a new node for such a pod can come from."""
    if analysis.karpenter and analysis.karpenter.is_open_to(shape):
        return False
    return analysis.cluster.settings.autoscaler.profile != "gke-autopilot"


def unscheduled(analysis: Analysis) -> Iterator[Finding]:
    """One finding for each workload and code."""
    groups = {group.name: group for group in analysis.cluster.settings.autoscaler.groups}
    waiting: dict[Ref, list[Pod]] = {}
    for pod, scheduling in analysis.scheduling.items():
        if not (scheduling.fits or scheduling.preemptible or pod.shape.terminating) and pod.marked_unschedulable:
            waiting.setdefault(pod.workload, []).append(pod)
    for _, pods in sorted(waiting.items()):
        alike: dict[str, tuple[Unscheduled, int]] = {}
        by_shape = {pod.shape: pod for pod in pods}
        found = {
            shape: _daemon(analysis, pod) if pod.is_daemon else _cause(analysis, groups, pod)
            for shape, pod in by_shape.items()
        }
        for finding in filter(None, (found[pod.shape] for pod in pods)):
            first, number = alike.get(finding.code, (finding, 0))
            alike[finding.code] = first, number + 1
        yield from (replace(finding, pods=number) for finding, number in alike.values())


class _About(TypedDict):
    subjects: tuple[Ref, ...]
    pods: int
    groups: tuple[str, ...]


def _about(pod: Pod, *groups: str) -> _About:
    return {"subjects": (pod.workload, *(Ref(POOL, "", name) for name in groups)), "pods": 1, "groups": groups}


def _daemon(analysis: Analysis, pod: Pod) -> Unscheduled | None:
    refusals = analysis.scheduling[pod].refusals
    refusal = next((found for found in refusals if found.cause in (Cause.RESOURCE, Cause.HOST_PORT)), None)
    return DaemonSetPodPending(**_about(pod), refusal=refusal) if refusal else None


def _cause(analysis: Analysis, groups: Mapping[str, NodeGroup], pod: Pod) -> Unscheduled | None:
    cluster, outcome = analysis.cluster, analysis.outcomes.get(pod)
    if not depends_on_groups(analysis, pod.shape):
        return None
    if pod.shape.claims and not all(map(cluster.knows, volume_kinds(cluster, pod.shape) - {"CSINode"})):
        return None
    if outcome is Outcome.MAX_NODES_TOTAL:
        return GroupAtMaximum(**_about(pod), maximum=None)
    if outcome not in (Outcome.REMAINS_UNSCHEDULABLE, Outcome.TRIGGERS_SCALE_UP):
        return None
    fits = analysis.scale_up.fits.get(pod.shape, {})
    unseen = [name for name in fits if not groups[name].nodes and not groups[name].template]
    if suited := {name: fit for name, fit in fits.items() if not fit.refusals and name not in unseen}:
        certain = outcome is Outcome.REMAINS_UNSCHEDULABLE and not unseen
        return _held_back(analysis, groups, pod, suited, certain)
    said = analysis.testimony.pods.get(pod.key)
    if said and said.state == "triggered":
        return None  # The autoscaler knows of a group that we do not.
    if unseen := [name for name in unseen if groups[name].max != 0]:
        return ScaleFromZeroTemplate(**_about(pod, *unseen), certain=said is not None and said.state == "refused")
    found = _mismatch(cluster, groups, pod, {name: fit for name, fit in fits.items() if fit.refusals})
    may_get_a_new_pool = cluster.settings.autoscaler.profile.startswith("gke") and said is None
    return replace(found, certain=False) if found and may_get_a_new_pool else found


def _held_back(
    analysis: Analysis, groups: Mapping[str, NodeGroup], pod: Pod, suited: Mapping[str, GroupFit], certain: bool
) -> Unscheduled | None:
    """A new node of these groups would take the pod."""
    skips = {name: fit.skipped.skip if fit.skipped else None for name, fit in suited.items()}
    growable = [name for name in suited if skips[name] not in (Skip.AT_MAXIMUM, Skip.CLUSTER_LIMIT)]
    if not growable:
        full = [name for name in suited if skips[name] is Skip.AT_MAXIMUM]
        return GroupAtMaximum(**_about(pod, *full), maximum=groups[full[0]].max if full else None, certain=certain)
    errors = [_failure(analysis, groups[name]) for name in growable]
    if None not in errors:
        error = next(filter(None, errors), "")
        kinds = ((_NO_STOCK, ZoneStockOut), (_NO_ADDRESSES, AddressExhaustion))
        kind = next((kind for pattern, kind in kinds if re.search(pattern, error)), CloudQuotaBackoff)
        return kind(**_about(pod, *growable), error=error, certain=certain)
    by_zone = next(filter(_is_about_zones, analysis.scheduling[pod].refusals), None)
    if by_zone and all(len(_zones(analysis.cluster, groups[name])) > 1 for name in growable):
        zones = _zones(analysis.cluster, groups[growable[0]])
        return MultiZoneGroup(**_about(pod, growable[0]), refusal=by_zone, zones=zones, certain=False)
    return None


def _failure(analysis: Analysis, group: NodeGroup) -> str | None:
    trouble, since = analysis.testimony.troubles.get(group.id), analysis.cluster.settings.now - _RECENT_SECONDS
    recent = trouble.quote if trouble and (trouble.time or 0) > since else None
    return recent if group.backoff is None else group.backoff or recent or ""


def _mismatch(
    cluster: Cluster, groups: Mapping[str, NodeGroup], pod: Pod, fits: Mapping[str, GroupFit]
) -> Unscheduled | None:
    if (name := closest_group(fits)) is None or (refusal := fits[name].refusals[0]).whole_pod:
        return None
    if refusal.cause is Cause.RESOURCE and refusal.available:
        return PodLargerThanNode(**_about(pod, name), refusal=refusal)
    by_zone = {name: fit for name, fit in fits.items() if _is_about_zones(fit.refusals[0])}
    if name not in by_zone and refusal.cause in (Cause.TAINT, Cause.NODE_SELECTOR):
        name = next(iter(by_zone), name)
    if name in by_zone:
        zones, refusal = _zones(cluster, groups[name]), fits[name].refusals[0]
        return MultiZoneGroup(**_about(pod, name), refusal=refusal, zones=zones, certain=len(zones) < 2)
    return NoPoolMatchesPod(**_about(pod, name), refusal=refusal)


def _is_about_zones(refusal: Refusal) -> bool:
    """The rule is the text of a selector. Each driver has its own key for the zone, and all end alike."""
    keys = re.findall(r"(?:^|,| or )([\w./-]+)", re.sub(r"\([^)]*\)", "", refusal.rule))
    on_labels = refusal.cause in (Cause.NODE_SELECTOR, Cause.VOLUME_LOCATION)
    return on_labels and bool(keys) and all(key.endswith(("/zone", "/region")) for key in keys)


def _zones(cluster: Cluster, group: NodeGroup) -> tuple[str, ...]:
    return tuple(sorted({zone for name in group.nodes if (zone := cluster.node_named[name].zone)}))
