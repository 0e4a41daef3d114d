"""One HPA in a namespace of its own, with its target, the target's pods, and their metrics."""

from tests.e2e.generators import thing
from whyscale.kube.times import rfc3339

WARM_UP_SECONDS = 3600
"""The controller's CPU initialization period: so long that no pod leaves it while a test runs."""
_LABELS = {"app": "web"}
_UNITS = {"cpu": 10**6, "memory": 2**20}
"""A millicore in nanocores, and a mebibyte."""


def case(dice, namespace, now):
    replicas = dice.one(0, *range(1, 9), *range(1, 9), 12, 25)
    count = max(0, replicas + dice.one(*[0] * 6, -2, -1, 1, 3))
    target, troubled = dice.one(30, 50, 60, 70, 80, 150), dice.one(0, 0, 0.2, 0.5)
    template = _spec(dice)
    pods = [
        thing("v1", "Pod", f"web-{i}", namespace, {"labels": _LABELS}, spec=template if dice.odds(0.9) else _spec(dice))
        for i in range(count)
    ]
    pods = [_in_some_state(dice, pod, now, troubled) for pod in pods]
    workload = _workload(dice, namespace, replicas, count, template)
    metrics, samples = [], _usage(dice, pods, target, now, troubled)
    for position in range(dice.one(0, *[1] * 12, *[2] * 5, 3, 4)):
        make = dice.one(_resource, _resource, _resource, _per_pod, _object, _external)
        metric, more = make(dice, f"metric-{position}", namespace, pods, target, troubled)
        metrics.append(metric)
        samples += more
    return [workload, _hpa(dice, workload, replicas, metrics), *pods, *samples]


def _ratio(dice):
    """Often on the edge of a tolerance, where rounding decides."""
    return dice.one(dice.uniform(0, 1), dice.uniform(1, 4), dice.uniform(0.75, 1.25), dice.one(0.8, 0.9, 1, 1.05, 1.1))


def _spec(dice):
    def container(name):
        requests = dice.fields(0.97, cpu=lambda: f"{size}m", memory=lambda: f"{size}Mi")
        return {"name": name, "image": "app:1", "resources": {"requests": requests}}

    size = dice.one(0, *[100, 100, 250, 333, 1000] * 6)
    spec = {"containers": [container(name) for name in ("app", "proxy")[: dice.randint(1, 2)]], "nodeName": "node"}
    if dice.odds(0.25):
        spec["initContainers"] = [container("helper") | dice.fields(0.6, restartPolicy=lambda: "Always")]
    if dice.odds(0.12):
        spec["resources"] = {"requests": dict(dice.some([("cpu", f"{3 * size}m"), ("memory", f"{3 * size}Mi")]))}
    return spec


def _workload(dice, namespace, replicas, count, template):
    kind = dice.one("Deployment", "Deployment", "StatefulSet", "ReplicaSet", "ReplicationController")
    version, selector = ("v1", _LABELS) if kind == "ReplicationController" else ("apps/v1", {"matchLabels": _LABELS})
    spec = {"replicas": replicas, "selector": selector, "template": {"metadata": {"labels": _LABELS}, "spec": template}}
    return thing(version, kind, "web", namespace, spec=spec, status={"replicas": count})


def _in_some_state(dice, pod, now, troubled):
    started = now - dice.one(600, 3 * WARM_UP_SECONDS)
    ready = {"type": "Ready", "status": "True", "lastTransitionTime": rfc3339(started + 20)}
    status = {"phase": "Running", "startTime": rfc3339(started), "conditions": [ready]}
    if dice.odds(troubled):
        changed = dice.one(started + 5, started + 30, started + 60, now - 30, now - 10)
        ready |= {"status": dice.one("True", "False", "False", "Unknown"), "lastTransitionTime": rfc3339(changed)}
        status["phase"] = dice.one(*["Running"] * 5, "Pending", "Pending", "Failed", "Succeeded")
        if dice.odds(0.15):
            del status[dice.one("startTime", "conditions")]
        if status["phase"] == "Running" and dice.odds(0.2):
            pod["metadata"]["deletionTimestamp"] = rfc3339(now)
    return pod | {"status": status}


def _usage(dice, pods, target, now, troubled):
    ratios, noise = {resource: _ratio(dice) for resource in _UNITS}, dice.one(0, 0, 0.3)

    def used(container, resource):
        request = int(container["resources"]["requests"].get(resource, "100").rstrip("mMi"))
        amount = request * _UNITS[resource] * target / 100 * ratios[resource] * dice.uniform(1 - noise, 1 + noise)
        return f"{round(amount)}{'n' if resource == 'cpu' else ''}"

    def sample(pod):
        sidecars = [found for found in pod["spec"].get("initContainers", []) if "restartPolicy" in found]
        containers = [
            {"name": found["name"], "usage": {key: used(found, key) for key in _UNITS if not dice.odds(troubled / 10)}}
            for found in pod["spec"]["containers"] + sidecars
            if not dice.odds(troubled / 10)
        ]
        fields = {"timestamp": rfc3339(now), "window": dice.one("15s", "30s", "1m0s"), "containers": containers}
        name, namespace = pod["metadata"]["name"], pod["metadata"]["namespace"]
        return thing("metrics.k8s.io/v1beta1", "PodMetrics", name, namespace, **fields)

    return [sample(pod) for pod in pods if not dice.odds(troubled / 2)]


def _resource(dice, _name, _namespace, _pods, target, _troubled):
    resource = dice.one("cpu", "cpu", "memory")
    average = {"type": "AverageValue", "averageValue": f"{2 * target}{'m' if resource == 'cpu' else 'Mi'}"}
    source = {"name": resource, "target": {"type": "Utilization", "averageUtilization": target}}
    source |= dice.fields(0.25, target=lambda: average)
    if dice.odds(0.7):
        return {"type": "Resource", "resource": source}, []
    container = dice.one("app", "app", "app", "proxy", "helper")
    return {"type": "ContainerResource", "containerResource": source | {"container": container}}, []


def _value(name, namespace, described, amount):
    about = {"describedObject": described | {"namespace": namespace}, "metric": {"name": name}}
    return {"kind": "MetricValue", "value": f"{round(amount * 1000)}m"} | about


def _per_pod(dice, name, namespace, pods, target, troubled):
    ratio = _ratio(dice)
    samples = [
        _value(name, namespace, {"kind": "Pod", "name": pod["metadata"]["name"]}, target * ratio)
        for pod in pods
        if not dice.odds(troubled)
    ]
    source = {"metric": {"name": name}, "target": {"type": "AverageValue", "averageValue": str(target)}}
    return {"type": "Pods", "pods": source}, samples


def _whole(dice, pods, target):
    """The target of an Object or External metric, and a value for it."""
    if dice.odds(0.5):
        return {"type": "Value", "value": str(target)}, target * _ratio(dice)
    return {"type": "AverageValue", "averageValue": str(target)}, target * _ratio(dice) * max(1, len(pods))


def _object(dice, name, namespace, pods, target, troubled):
    wanted, amount = _whole(dice, pods, target)
    version, kind = dice.one(("v1", "Service"), ("networking.k8s.io/v1", "Ingress"))
    described = {"apiVersion": version, "kind": kind, "name": "front"}
    source = {"metric": {"name": name}, "describedObject": described, "target": wanted}
    samples = [] if dice.odds(troubled / 2) else [_value(name, namespace, described, amount)]
    return {"type": "Object", "object": source}, samples


def _external(dice, name, namespace, pods, target, troubled):
    wanted, amount = _whole(dice, pods, target)
    queues = [] if dice.odds(troubled / 2) else ["orders"] * dice.randint(1, 3)
    series = {"kind": "ExternalMetricValue", "metadata": {"namespace": namespace}, "metricName": name}
    samples = [
        series | {"metricLabels": {"queue": queue, "shard": str(shard)}, "value": f"{round(amount * 1000 / share)}m"}
        for share in [max(1, len(queues))]
        for shard, queue in enumerate([*queues, "mail"])
    ]
    metric = {"name": name} | dice.fields(0.8, selector=lambda: {"matchLabels": {"queue": "orders"}})
    return {"type": "External", "external": {"metric": metric, "target": wanted}}, samples


def _rules(dice):
    """No stabilization window: a new HPA would hold for all of it, and whyscale counts it as passed."""

    def policy():
        kind, value = dice.one(("Pods", dice.randint(1, 5)), ("Percent", dice.one(10, 25, 50, 80, 100, 300)))
        return {"type": kind, "value": value, "periodSeconds": dice.one(15, 60)}

    return dice.fields(
        0.5,
        selectPolicy=lambda: dice.one("Max", "Max", "Min", "Min", "Disabled"),
        policies=lambda: [policy() for _ in range(dice.randint(1, 3))],
        tolerance=lambda: dice.one("0", "0.01", "0.05", "0.2", "300m", "1"),
    )


def _hpa(dice, workload, replicas, metrics):
    reference = {"apiVersion": workload["apiVersion"], "kind": workload["kind"], "name": "web"}
    reference |= dice.fields(0.015, name=lambda: "absent", apiVersion=lambda: "extensions/v1beta1")
    low = max(1, dice.one(*[1] * 12, replicas - 1, replicas - 1, replicas, replicas + 1))
    high = max(low, dice.one(*[100] * 10, 2 * replicas, replicas + 1, replicas, replicas - 1))
    spec = {"scaleTargetRef": reference, "minReplicas": low, "maxReplicas": high, "metrics": metrics}
    if dice.odds(0.5):
        spec["behavior"] = dice.fields(0.75, scaleUp=lambda: _rules(dice), scaleDown=lambda: _rules(dice))
    return thing("autoscaling/v2", "HorizontalPodAutoscaler", "web", workload["metadata"]["namespace"], spec=spec)
