"""From one metric's load to the count that it proposes. Upstream: replica_calculator.go.

The order of float operations is upstream's, because its rounding errors decide real cases.
"""

import math

import msgspec

from whyscale.hpa.plan import Plan
from whyscale.hpa.verdict import Failure, Fault, Load, MetricSpec, Proposal, Tolerance, Why


class Scale(msgspec.Struct, frozen=True, gc=False):
    """The target's scale subresource."""

    spec: int
    status: int
    """Counts surge pods during a rollout."""
    zeroed_by_hpa: bool = False
    """The HPA's `ScaledToZero` condition."""


def propose(plan: Plan, metric: MetricSpec, load: Load, scale: Scale) -> Proposal | Failure:
    if metric.target <= 0:
        return Failure(Fault.INVALID_SPEC)
    if metric.per_pod:
        return _per_pod(plan, metric, load, scale.spec)
    if metric.target_type == "Value":
        return _whole_value(plan, metric, load, scale.spec)
    return _value_per_replica(plan, metric, load, scale)


def tolerates(tolerance: Tolerance, as_interval: bool, ratio: float) -> bool:
    """The two forms differ at the upper edge, where abs(1.0 - 1.1) is a hair over 0.1."""
    if as_interval:
        return 1.0 - tolerance.down <= ratio <= 1.0 + tolerance.up
    return abs(1.0 - ratio) <= tolerance.up


def _within(plan: Plan, ratio: float) -> bool:
    return tolerates(plan.tolerance, plan.controller.tolerance_is_interval, ratio)


def _current(metric: MetricSpec, usage: int, request: int, pods: int) -> int:
    return usage * 100 // request if metric.target_type == "Utilization" else usage // pods


def _per_pod(plan: Plan, metric: MetricSpec, load: Load, spec: int) -> Proposal | Failure:
    """Upstream: GetResourceReplicas and calcPlainMetricReplicas."""
    if not load.ready:
        return Failure(Fault.NO_READY_PODS)
    if not load.request and metric.target_type == "Utilization":
        return Failure(Fault.ZERO_REQUEST)
    current = _current(metric, load.usage, load.request, load.ready)
    ratio = current / metric.target
    if not load.missing and not (load.unready and ratio > 1):
        return _by_ratio(plan, current, ratio, load.ready, spec)

    usage, request, pods = _with_stand_ins(plan, metric, load, ratio)
    corrected = _current(metric, usage, request, pods) / metric.target
    replicas = max(0, math.ceil(corrected * pods))
    turns_around = ratio < 1 < corrected or corrected < 1 < ratio
    goes_wrong_way = (corrected < 1 and replicas > spec) or (corrected > 1 and replicas < spec)
    if turns_around or goes_wrong_way or replicas == spec or _within(plan, corrected):
        uncorrected = _by_ratio(plan, current, ratio, pods, spec)
        why = uncorrected.why if uncorrected.replicas == spec else Why.CORRECTION
        return Proposal(spec, why, current, ratio, pods, corrected)
    return Proposal(replicas, Why.SCALES_UP if replicas > spec else Why.SCALES_DOWN, current, ratio, pods, corrected)


def _with_stand_ins(plan: Plan, metric: MetricSpec, load: Load, ratio: float) -> tuple[int, int, int]:
    """Usage, requests and pods, if those without a usable sample were busy on the way down and idle on the way up."""
    modern, utilization = plan.controller.missing_pods_follow_target, metric.target_type == "Utilization"
    usage, request, pods = load.usage, load.request, load.ready
    if ratio == 1 and (modern or utilization):
        return usage, request, pods
    percent = max(100, metric.target) if modern else 100
    for count, each in load.missing + load.unready if ratio > 1 else load.missing:
        pods += count
        request += count * each
        if ratio < 1:
            usage += count * (each * percent // 100 if utilization else metric.target)
    return usage, request, pods


def _whole_value(plan: Plan, metric: MetricSpec, load: Load, spec: int) -> Proposal | Failure:
    """Upstream: getUsageRatioReplicaCount."""
    ratio = load.usage / metric.target
    if spec == 0:
        return _moving_to(math.ceil(ratio), load.usage, ratio, 1, spec)
    if not load.ready and not load.unready and not _within(plan, ratio):
        return Failure(Fault.NO_PODS)
    return _by_ratio(plan, load.usage, ratio, load.ready, spec)


def _value_per_replica(plan: Plan, metric: MetricSpec, load: Load, scale: Scale) -> Proposal:
    """Upstream: GetObjectPerPodMetricReplicas and GetExternalPerPodMetricReplicas. Holding means `status`."""
    pods = scale.status
    current = -(-load.usage // (pods or 1))
    ratio = load.usage / (float(metric.target) * pods) if pods else math.inf
    if not _within(plan, ratio):
        return _moving_to(math.ceil(load.usage / metric.target), current, ratio, pods, scale.spec)
    if pods != scale.spec:
        return _moving_to(pods, current, ratio, pods, scale.spec)
    return Proposal(pods, Why.WITHIN_TOLERANCE, current, ratio, pods)


def _by_ratio(plan: Plan, current: int, ratio: float, pods: int, spec: int) -> Proposal:
    if _within(plan, ratio):
        return Proposal(spec, Why.WITHIN_TOLERANCE, current, ratio, pods)
    return _moving_to(math.ceil(ratio * pods), current, ratio, pods, spec)


def _moving_to(replicas: int, current: int, ratio: float, pods: int, spec: int) -> Proposal:
    if replicas < 0:
        replicas = 0
    if replicas != spec:
        why = Why.SCALES_UP if replicas > spec else Why.SCALES_DOWN
    else:
        why = Why.ROUNDING if pods == spec else Why.POD_COUNT
    return Proposal(replicas, why, current, ratio, pods)
