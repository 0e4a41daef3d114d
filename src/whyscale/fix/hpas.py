"""Changes to HPAs that free no node, but make one act as its owner expects."""

import math
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.explain.findings.finding import Finding
from whyscale.explain.findings.keda import KedaCooldownOnlyToZero
from whyscale.explain.findings.silencing import silences
from whyscale.fix.hpa_patches import may_patch, targets_patch
from whyscale.fix.sizes import Sizing, quantity, requests_patch
from whyscale.hpa import HpaJudge
from whyscale.hpa.verdict import Fault, HpaVerdict, Why
from whyscale.keda.decision import is_paused
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import DEFAULT_COOLDOWN
from whyscale.kube.quantity import CPU, MEMORY, milli
from whyscale.paper.changes import Patch
from whyscale.paper.controllers import SCALABLE
from whyscale.paper.cures import Action, Cure, Risk, patch_of
from whyscale.paper.ownership import is_add_on
from whyscale.paper.patching import patched
from whyscale.paper.rollout import rolls_out

_LONGEST_WINDOW = 3600
"""The API server refuses more."""


def _cure(verdict: HpaVerdict, code: str, action: Action, patch: Patch, **facts: Any) -> Cure:
    return Cure(
        code=code,
        action=action,
        risk=Risk.MEDIUM,
        subject=patch.ref,
        workloads=(verdict.target,),
        patches=(patch,),
        **facts,
    )


def past_tolerance(cluster: Cluster, verdict: HpaVerdict) -> Iterator[Cure]:
    """For an HPA that is above its target and holds: a lower target, or else a tolerance of its own."""
    above = [
        (position, metric, metric.proposal.ratio)
        for position, metric in enumerate(verdict.metrics)
        if metric.proposal and metric.proposal.ratio > 1 and metric.acting_target
    ]
    if not above or not may_patch(cluster, verdict):
        return
    position, metric, ratio = max(above, key=lambda entry: entry[2])
    if metric.spec.target_type == "Utilization" and (target := metric.acting_target):
        patch = targets_patch(cluster, verdict, {position: target})
        facts = {"names": (metric.spec.name,), "before": metric.spec.target, "after": target}
        yield _cure(verdict, "hpa-tolerance", Action.LOWER_TARGET, patch, **facts)
    judge = HpaJudge(cluster)
    # An older KEDA's definition of a ScaledObject lacks the field, and the API server would drop it in silence.
    for digits in (2, 3) if judge.controller.reads_tolerance_field and not owner_of(verdict.hpa) else ():
        tolerance = f"{math.floor((ratio - 1) * 10**digits - 1e-6) / 10**digits:g}"
        patch = patch_of(cluster, verdict.ref, "merge", {"spec": {"behavior": {"scaleUp": {"tolerance": tolerance}}}})
        narrower = patched(verdict.hpa, patch)
        assert isinstance(narrower, Hpa)
        if float(tolerance) > 0 and judge.what_if(narrower).why is Why.SCALES_UP:
            yield _cure(verdict, "hpa-tolerance", Action.NARROW_TOLERANCE, patch, names=(tolerance,))
            return


def cooldowns_as_windows(cluster: Cluster, findings: list[Finding]) -> Iterator[Cure]:
    """What a `cooldownPeriod` above zero replicas was meant to do is done by the HPA's window."""
    for finding in findings:
        if not isinstance(finding, KedaCooldownOnlyToZero):
            continue
        scaled = finding.verdict.scaled
        seconds = min(scaled.spec.cooldown_period, _LONGEST_WINDOW)
        config = {"horizontalPodAutoscalerConfig": {"behavior": {"scaleDown": {"stabilizationWindowSeconds": seconds}}}}
        if not is_add_on(cluster, scaled.ref) and not is_paused(scaled):
            yield Cure(
                code=finding.code,
                action=Action.SET_WINDOW,
                risk=Risk.LOW if seconds > DEFAULT_COOLDOWN else Risk.MEDIUM,
                subject=scaled.ref,
                workloads=(finding.verdict.target,),
                patches=(patch_of(cluster, scaled.ref, "merge", {"spec": {"advanced": config}}),),
                before=scaled.spec.cooldown_period,
                after=seconds,
            )


def repairs(cluster: Cluster, verdict: HpaVerdict, sizing: Sizing) -> list[Cure]:
    """For an HPA that cannot work at all."""
    cures = (*_corrected_target(cluster, verdict), *_missing_requests(cluster, verdict, sizing))
    return [
        cure for cure in cures if not any(silences(cluster, cure.code, ref) for ref in (verdict.ref, verdict.target))
    ]


def _corrected_target(cluster: Cluster, verdict: HpaVerdict) -> Iterator[Cure]:
    """Only where the name is right, and no other HPA has that workload: a similar name is a guess."""
    if verdict.why is not Why.NO_TARGET or verdict.hpa.metadata.controller or is_add_on(cluster, verdict.ref):
        return
    kind = next((kind for kind in SCALABLE if kind.lower() == verdict.target.kind.lower()), "")
    meant = Ref(kind, verdict.target.namespace, verdict.target.name)
    taken = any(
        (named := other.spec.scale_target_ref).kind == kind and named.name == meant.name
        for other in cluster.hpas
        if other is not verdict.hpa and other.metadata.namespace == meant.namespace
    )
    if cluster.workloads.get(meant) and not taken:
        named_right = {"apiVersion": "v1" if kind == "ReplicationController" else "apps/v1", "kind": kind}
        stated = verdict.hpa.spec.scale_target_ref
        if named_right != {"apiVersion": stated.api_version, "kind": stated.kind}:
            patch = patch_of(cluster, verdict.ref, "merge", {"spec": {"scaleTargetRef": named_right}})
            cure = _cure(verdict, "hpa-bad-target", Action.CORRECT_TARGET, patch, names=tuple(named_right.values()))
            yield replace(cure, workloads=(meant,))


def _missing_requests(cluster: Cluster, verdict: HpaVerdict, sizing: Sizing) -> Iterator[Cure]:
    """Each is sized so that today's use is at the HPA's target, and the HPA does not jump as it wakes."""
    workload = cluster.workloads.get(verdict.target)
    if not workload or not rolls_out(workload) or is_add_on(cluster, workload.ref) or verdict.foreign_pods:
        return
    failing = [m.spec for m in verdict.metrics if m.failure and m.failure.fault is Fault.MISSING_REQUEST]
    for metric in {metric.name: metric for metric in failing if metric.name in (CPU, MEMORY)}.values():
        lacking = {
            container.name
            for pod in verdict.pods
            for container in pod.shape.spec.running_containers
            if metric.name not in container.resources.requests and metric.container in ("", container.name)
        }
        own = [container for container in workload.template.spec.running_containers if container.name in lacking]
        use = sizing.use_of(workload.ref, metric.name)
        if len(own) < len(lacking) or not own or not all(container.name in use for container in own):
            continue
        sizes = {
            c.name: sizing.floor(workload.ref, metric.name, use[c.name].amount * 100 // metric.target) for c in own
        }
        if any(
            milli(quantity(metric.name, sizes[c.name])) > milli(c.resources.limits.get(metric.name, "1E")) for c in own
        ):
            continue
        patch = requests_patch(cluster, workload, metric.name, sizes)
        facts = {"names": (metric.name, *sizes), "after": sum(sizes.values())}
        yield _cure(verdict, "hpa-missing-request", Action.ADD_REQUEST, patch, **facts)
