"""Short ways to write KEDA's objects and VerticalPodAutoscalers."""

from tests.support.builders import NOW, hpa, metadata
from tests.support.evidence import AT
from whyscale.kube.times import rfc3339

KAFKA = {"type": "kafka", "metadata": {"topic": "orders", "lagThreshold": "10", "activationLagThreshold": "5"}}
CPU = {"type": "cpu", "metricType": "Utilization", "metadata": {"value": "60"}}


def scaled_object(name, active=None, last_active=None, ready=None, failures=0, annotations=None, **spec):
    """`last_active` is an age in seconds, and `ready` the reason for which it is not. No `active`, no status."""
    conditions = [
        {"type": "Ready", "status": str(not ready), "reason": ready or "ScaledObjectReady"},
        {"type": "Active", "status": str(active)},
    ]
    status = {"conditions": conditions}
    status |= {"health": {"s0-kafka": {"numberOfFailures": failures, "status": "Failing"}}} if failures else {}
    status |= {} if last_active is None else {"lastActiveTime": rfc3339(AT - last_active)}
    return {
        "apiVersion": "keda.sh/v1alpha1",
        "kind": "ScaledObject",
        "metadata": metadata(name, "default", annotations=annotations),
        "spec": {"scaleTargetRef": {"name": name}, "triggers": [KAFKA]} | spec,
    } | ({} if active is None else {"status": status})


def external(name, target):
    source = {"metric": {"name": name}, "target": {"type": "AverageValue", "averageValue": str(target)}}
    return {"type": "External", "external": source}


def series(name, value):
    header = {"apiVersion": "external.metrics.k8s.io/v1beta1", "kind": "ExternalMetricValue"}
    return header | {"metricName": name, "value": str(value), "timestamp": NOW}


def keda_hpa(name, value, metric="s0-kafka", target=10, low=1, high=100, **status):
    """The HPA that KEDA would keep, and its metric's value."""
    made = hpa(f"keda-hpa-{name}", low, high, of=name, metrics=[external(metric, target)])
    owner = {"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "name": name, "controller": True}
    made["metadata"]["ownerReferences"] = [owner]
    return [made | ({"status": status} if status else {}), series(metric, value)]


def vpa(name, mode="Auto", *policies):
    return {
        "apiVersion": "autoscaling.k8s.io/v1",
        "kind": "VerticalPodAutoscaler",
        "metadata": metadata(name, "default"),
        "spec": {
            "targetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
            "updatePolicy": {"updateMode": mode},
            "resourcePolicy": {"containerPolicies": policies},
        },
    }
