"""Short ways to write Kubernetes objects, and to make a cluster of them."""

import json

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config
from whyscale.cluster.discovery import discover
from whyscale.kube.inventory import Inventory, Origin

NOW = "2026-03-02T12:00:00Z"
YESTERDAY = "2026-03-01T12:00:00Z"
POOL = "cloud.google.com/gke-nodepool"
ZONE = "topology.kubernetes.io/zone"
HOSTNAME = "kubernetes.io/hostname"


def flatten(objects):
    """Builders return an object or a list of them, and the metrics APIs return typed lists."""
    for found in objects:
        if isinstance(found, list):
            yield from flatten(found)
        elif "items" in found:
            header = {"kind": found["kind"].removesuffix("List"), "apiVersion": found["apiVersion"]}
            series = header["kind"] == "ExternalMetricValue"
            for position, item in enumerate(found["items"] or []):
                yield header | item | ({"position": position} if series else {})
        else:
            yield found


def inventory_of(*objects):
    inventory = Inventory()
    for found in flatten(objects):
        inventory.add(json.dumps(found).encode(), Origin("test"))
    return inventory


def settings_file(**config):
    """A complete cluster under upstream's autoscaler, unless a key says otherwise. None removes a key."""
    stated = {"now": NOW, "completeInput": True, "clusterAutoscaler": {"version": "1.34"}} | config
    return {key: value for key, value in stated.items() if value is not None}


def cluster_of(*objects, **config):
    inventory = inventory_of(*objects)
    return Cluster(inventory, discover(inventory, msgspec.convert(settings_file(**config), Config)))


def metadata(name, namespace=None, **fields):
    stated = {"name": name, "namespace": namespace, "creationTimestamp": YESTERDAY} | fields
    return {key: value for key, value in stated.items() if value}


def node(name, cpu="4", memory="16Gi", pool="general", zone="a", labels=None, annotations=None, extra=None, **spec):
    room = {"cpu": cpu, "memory": memory, "pods": "110"} | (extra or {})
    labels = {HOSTNAME: name, POOL: pool, ZONE: zone} | (labels or {})
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": metadata(name, labels=labels, annotations=annotations),
        "spec": spec,
        "status": {
            "capacity": room,
            "allocatable": room,
            "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": YESTERDAY}],
            "nodeInfo": {"kubeletVersion": "v1.34.1"},
        },
    }


def pod_spec(cpu="100m", memory="128Mi", host_port=None, **spec):
    requests = {name: amount for name, amount in (("cpu", cpu), ("memory", memory)) if amount}
    container = {"name": "app", "image": "app:1", "resources": {"requests": requests}}
    if host_port:
        container["ports"] = [{"containerPort": host_port, "hostPort": host_port}]
    return {"containers": [container], **spec}


def pod(name, on=None, namespace="default", labels=None, annotations=None, owner=None, **spec):
    """Running and ready `on` a node, or else marked unschedulable."""
    owners = owner and [
        {
            "apiVersion": owner["apiVersion"],
            "kind": owner["kind"],
            "name": owner["metadata"]["name"],
            "controller": True,
        }
    ]
    running = {"type": "Ready", "status": "True", "lastTransitionTime": YESTERDAY}
    waiting = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata(name, namespace, labels=labels, annotations=annotations, ownerReferences=owners),
        "spec": pod_spec(**spec) | ({"nodeName": on} if on else {}),
        "status": {"phase": "Running", "startTime": YESTERDAY, "conditions": [running]}
        if on
        else {"phase": "Pending", "conditions": [waiting]},
    }


def workload(name, on, kind="Deployment", namespace="default", annotations=None, **spec):
    """A controller and one pod for each entry of `on`, which is a node's name or None for a pending pod."""

    def controller(kind, name, labels, **fields):
        template = {"metadata": {"labels": labels, "annotations": annotations or {}}, "spec": pod_spec(**spec)}
        replicas = {} if kind in ("DaemonSet", "Job") else {"replicas": len(on)}
        return {
            "apiVersion": "batch/v1" if kind == "Job" else "apps/v1",
            "kind": kind,
            "metadata": metadata(name, namespace, **fields),
            "spec": {"selector": {"matchLabels": labels}, "template": template} | replicas,
            "status": dict(replicas),
        }

    labels = {"app": name}
    objects = [controller(kind, name, labels)]
    if kind == "Deployment":
        labels = labels | {"pod-template-hash": "1"}
        owner = {"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": True}
        objects.append(controller("ReplicaSet", f"{name}-1", labels, ownerReferences=[owner]))
    owner = objects[-1]
    return objects + [pod(f"{name}-{i}", at, namespace, labels, annotations, owner, **spec) for i, at in enumerate(on)]


def budget(name, app=None, namespace="default", **spec):
    """With no status, so that the allowance is worked out from the pods."""
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": metadata(name, namespace),
        "spec": {"selector": {"matchLabels": {"app": app or name}}} | spec,
    }


def hpa(name, low=1, high=10, target=50, resource="cpu", namespace="default", of=None, **spec):
    metric = {"name": resource, "target": {"type": "Utilization", "averageUtilization": target}}
    return {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": metadata(name, namespace),
        "spec": {
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": of or name},
            "minReplicas": low,
            "maxReplicas": high,
            "metrics": [{"type": "Resource", "resource": metric}],
        }
        | spec,
    }


def usage(objects, cpu="10m", memory="10Mi"):
    """The same sample for every container of every running pod among `objects`."""
    return [
        {
            "apiVersion": "metrics.k8s.io/v1beta1",
            "kind": "PodMetrics",
            "metadata": {"name": found["metadata"]["name"], "namespace": found["metadata"]["namespace"]},
            "timestamp": NOW,
            "window": "30s",
            "containers": [
                {"name": container["name"], "usage": {"cpu": cpu, "memory": memory}}
                for container in found["spec"]["containers"]
            ],
        }
        for found in flatten(objects)
        if found["kind"] == "Pod" and "nodeName" in found["spec"]
    ]


def group(name="general", low=0, high=100, **fields):
    return {"name": name, "selector": {POOL: name}, "min": low, "max": high} | fields


def apart(app, key=HOSTNAME):
    """Required anti-affinity, as the value of `affinity`."""
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def spread(app, key=ZONE, skew=1, **fields):
    """One hard constraint, as the value of `topologySpreadConstraints`."""
    selector = {"matchLabels": {"app": app}}
    return [
        {"labelSelector": selector, "topologyKey": key, "maxSkew": skew, "whenUnsatisfiable": "DoNotSchedule"} | fields
    ]


def explained(*objects, subject=None, namespace=None, **config):
    """The document that `explain` gives, as the Python API returns it."""
    from whyscale.api.explain import explain

    return explain(cluster_of(*objects, **config), subject, namespace)
