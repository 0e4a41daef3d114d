"""An HPA's spec with every default filled in and every quantity parsed, once for any number of reconciles."""

from typing import NamedTuple

import msgspec

from whyscale.hpa.controller import Controller
from whyscale.hpa.verdict import MetricSpec, TargetType, Tolerance, Windows
from whyscale.kube.objects.autoscaling import HpaSpec, Metric, MetricAmount, MetricSource, ScalingPolicy, ScalingRules
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import approximate_float, milli
from whyscale.kube.selectors import compile_selector

# Upstream: pkg/apis/autoscaling/v2/defaults.go.
_UP_POLICIES = (ScalingPolicy("Pods", 4, 15), ScalingPolicy("Percent", 100, 15))
_DOWN_POLICIES = (ScalingPolicy("Percent", 100, 15),)
_UNSET = ScalingRules()


class Rules(NamedTuple):
    select: str
    policies: tuple[ScalingPolicy, ...]


class Rates(NamedTuple):
    down: Rules
    up: Rules


class Plan(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    controller: Controller
    min: int
    max: int
    metrics: tuple[MetricSpec, ...]
    tolerance: Tolerance
    tolerance_ignored: bool
    windows: Windows
    rates: Rates | None
    """None without `behavior`, which takes other code in the controller and is not the same as its defaults."""


def plan_of(spec: HpaSpec, controller: Controller) -> Plan:
    behavior, flags = spec.behavior, controller.flags
    down, up = (behavior.scale_down or _UNSET, behavior.scale_up or _UNSET) if behavior else (_UNSET, _UNSET)
    rates = Rates(_rules(down, _DOWN_POLICIES), _rules(up, _UP_POLICIES)) if behavior else None
    down_window = down.stabilization_window_seconds
    return Plan(
        controller=controller,
        min=spec.min_replicas,
        max=spec.max_replicas,
        metrics=tuple([metric_spec(metric) for metric in spec.metrics]),
        tolerance=Tolerance(_tolerance(down, controller), _tolerance(up, controller)),
        tolerance_ignored=not controller.reads_tolerance_field and (down.tolerance, up.tolerance) != (None, None),
        windows=Windows(
            flags.downscale_stabilization if down_window is None else down_window, up.stabilization_window_seconds or 0
        ),
        rates=rates,
    )


def metric_spec(metric: Metric) -> MetricSpec:
    """A metric that the API server would refuse gets a target of 0."""
    source = metric.source or MetricSource()
    target = source.target or MetricAmount()
    target_type = _target_type(metric.type, target)
    named, described = source.metric, source.described_object
    return MetricSpec(
        metric.type,
        named.name if named else source.name,
        target_type,
        amount_of(target, target_type) or 0,
        source.container,
        compile_selector(named.selector) if named and named.selector else (),
        Ref(described.kind, "", described.name) if described else None,
    )


def amount_of(amount: MetricAmount, target_type: TargetType) -> int | None:
    if target_type == "Utilization":
        return amount.average_utilization
    quantity = amount.value if target_type == "Value" else amount.average_value
    return None if quantity is None else milli(quantity)


def _target_type(metric_type: str, target: MetricAmount) -> TargetType:
    """Only Object metrics go by `target.type`; for the others, a set `averageValue` wins."""
    if metric_type == "Object":
        return "AverageValue" if target.type == "AverageValue" else "Value"
    if metric_type == "Pods" or target.average_value is not None:
        return "AverageValue"
    return "Value" if metric_type == "External" else "Utilization"


def _rules(stated: ScalingRules, policies: tuple[ScalingPolicy, ...]) -> Rules:
    return Rules(stated.select_policy or "Max", stated.policies or policies)


def _tolerance(stated: ScalingRules, controller: Controller) -> float:
    if stated.tolerance is None or not controller.reads_tolerance_field:
        return controller.flags.tolerance
    return approximate_float(stated.tolerance)
