"""What the real controller last wrote on an HPA."""

from whyscale.hpa.plan import Plan, amount_of, metric_spec
from whyscale.hpa.verdict import Direction, MetricSpec, Reported
from whyscale.kube.objects.autoscaling import HpaStatus, MetricAmount
from whyscale.kube.times import unix

_WAITING: dict[str | None, Direction] = {"ScaleDownStabilized": "down", "ScaleUpStabilized": "up"}


def reported_in(status: HpaStatus, plan: Plan) -> Reported | None:
    """None for the zeroes that the API server gives an HPA which no controller has seen."""
    if not (status.conditions or status.current_metrics or status.current_replicas or status.desired_replicas):
        return None
    conditions = {found.type: found.reason for found in status.conditions}
    readings = [
        (metric_spec(metric), source.current)
        for metric in status.current_metrics
        if (source := metric.source) and source.current
    ]
    return Reported(
        current=status.current_replicas or 0,
        desired=status.desired_replicas,
        conditions=conditions,
        messages={found.type: found.message for found in status.conditions},
        values=tuple([_value(metric, readings) for metric in plan.metrics]),
        waiting=_WAITING.get(conditions.get("AbleToScale")),
        last_scaled=unix(status.last_scale_time),
    )


def reports_failure(hpa_status: HpaStatus, reported: Reported, position: int, metric: MetricSpec) -> bool:
    """A failed metric leaves a blank entry. Older releases leave none, or keep every value of the last good sync."""
    entries = hpa_status.current_metrics
    if len(entries) == len(reported.values) and any(not entry.type for entry in entries):
        return reported.values[position] is None
    if reported.conditions.get("ScalingActive") != metric.failure_reason:
        return False
    return reported.values[position] is None or None not in reported.values


def _value(metric: MetricSpec, readings: list[tuple[MetricSpec, MetricAmount]]) -> int | None:
    """Matched by identity, since the spec may have been edited, and autoscaling/v1 reorders it."""
    for read, amount in readings:
        if (
            (read.type, read.name, read.container, read.selector)
            == (metric.type, metric.name, metric.container, metric.selector)
            and read.described in (metric.described, None)
            and (value := amount_of(amount, metric.target_type)) is not None
        ):
            # An average over no replicas is published as the least int64.
            return value if value > -(2**63) else None
    return None
