"""Converts autoscaling/v1 and v2beta1 to the shape of v2. Upstream: pkg/apis/autoscaling/v1/conversion.go."""

from typing import Any, TypeAlias

import msgspec

from whyscale.kube.objects.autoscaling import Behavior, HpaCondition, Metric

Fields: TypeAlias = dict[str, Any]

_ANNOTATION = "autoscaling.alpha.kubernetes.io/"
_SECTIONS = {
    "Resource": "resource",
    "ContainerResource": "containerResource",
    "Pods": "pods",
    "Object": "object",
    "External": "external",
}
_BEHAVIOR_KEYS = {
    key.lower(): key
    for key in ("scaleUp", "scaleDown", "stabilizationWindowSeconds", "selectPolicy", "policies", "periodSeconds")
}
_DEFAULT_CPU_PERCENT = 80


def upgrade_hpa(hpa: Fields) -> Fields:
    """Takes an object without nulls. A converted one says `autoscaling/v2`, so converting it again changes nothing."""
    if "spec" not in hpa:
        return hpa
    spec, status = hpa["spec"], hpa.setdefault("status", {})
    version = hpa.get("apiVersion") or (
        "autoscaling/v2" if "metrics" in spec or "behavior" in spec else "autoscaling/v1"
    )
    if version in ("autoscaling/v1", "autoscaling/v2beta1"):
        annotations = hpa.get("metadata", {}).get("annotations", {})
        if version == "autoscaling/v1":
            _from_v1(spec, status, annotations)
        else:
            spec["metrics"] = _nested(spec.get("metrics", []), "target")
            status["currentMetrics"] = _nested(status.get("currentMetrics", []), "current")
        if behavior := _annotated(annotations, "behavior", Behavior):
            spec["behavior"] = behavior
        hpa["apiVersion"] = "autoscaling/v2"
    spec["metrics"] = spec.get("metrics") or [_cpu("target", _DEFAULT_CPU_PERCENT)]
    return hpa


def _from_v1(spec: Fields, status: Fields, annotations: Fields) -> None:
    spec.pop("behavior", None)
    spec["metrics"] = _annotated(annotations, "metrics", list[Metric]) or []
    if (target := spec.pop("targetCPUUtilizationPercentage", None)) is not None:
        spec["metrics"].append(_cpu("target", target))
    current = status.pop("currentCPUUtilizationPercentage", None)
    from_field = [] if current is None else [_cpu("current", current)]
    status["currentMetrics"] = _annotated(annotations, "current-metrics", list[Metric]) or from_field
    status["conditions"] = _annotated(annotations, "conditions", list[HpaCondition]) or []


def _annotated(annotations: Fields, name: str, form: Any) -> Any:
    """In v2's shape. None if it is absent or does not decode, which the API server passes over in silence."""
    try:
        value = _tidied(msgspec.json.decode(annotations.get(_ANNOTATION + name, "")), fold_case=name == "behavior")
        if name.endswith("metrics"):
            value = _nested(value, "target" if name == "metrics" else "current")
        msgspec.convert(value, form)
    except (msgspec.DecodeError, AttributeError, TypeError, RecursionError):
        return None
    return value


def _tidied(value: Any, *, fold_case: bool) -> Any:
    """Drops nulls. `behavior` is written from Go's internal type, whose keys are capitalised."""
    if isinstance(value, list):
        return [_tidied(item, fold_case=fold_case) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        (_BEHAVIOR_KEYS.get(key.lower(), key.lower()) if fold_case else key): _tidied(item, fold_case=fold_case)
        for key, item in value.items()
        if item is not None
    }


def _nested(metrics: list[Fields], side: str) -> list[Fields]:
    """`side` is `target` in a spec and `current` in a status."""
    nested = []
    for metric in metrics:
        kind = metric.get("type", "")
        section = _SECTIONS.get(kind, "")
        nested.append({"type": kind} | ({section: _source(kind, metric[section], side)} if section in metric else {}))
    return nested


def _source(kind: str, flat: Fields, side: str) -> Fields:
    amounts = {
        "averageUtilization": flat.get(f"{side}AverageUtilization"),
        "averageValue": flat.get("averageValue" if kind == "Object" else f"{side}AverageValue"),
        "value": flat.get(f"{side}Value"),
    }
    amount = {key: value for key, value in amounts.items() if value is not None}
    if side == "target":
        is_value = "value" in amount if kind == "External" else kind == "Object" and "averageValue" not in amount
        amount["type"] = "Utilization" if "averageUtilization" in amount else "Value" if is_value else "AverageValue"
    source = {key: flat[key] for key in ("name", "container") if key in flat} | {side: amount}
    if kind in ("Pods", "Object", "External"):
        selector = flat.get("metricSelector" if kind == "External" else "selector")
        source["metric"] = {"name": flat.get("metricName", "")} | ({"selector": selector} if selector else {})
    if kind == "Object" and "target" in flat:
        source["describedObject"] = flat["target"]
    return source


def _cpu(side: str, percent: int) -> Fields:
    return _nested([{"type": "Resource", "resource": {"name": "cpu", f"{side}AverageUtilization": percent}}], side)[0]
