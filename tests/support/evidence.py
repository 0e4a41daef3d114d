"""Short ways to write what an autoscaler leaves in a cluster."""

import json
from datetime import datetime

import msgspec

from tests.support.builders import NOW, inventory_of, metadata, workload
from whyscale.cluster.config import Config
from whyscale.cluster.discovery import discover
from whyscale.kube.times import rfc3339

AT = datetime.fromisoformat(NOW).timestamp()


def settings(*objects, **config):
    return discover(inventory_of(*objects), msgspec.convert({"now": NOW} | config, Config))


def autoscaler(*args, image="autoscaling/cluster-autoscaler:v1.31.2", name="cluster-autoscaler", replicas=1):
    container = {"name": "autoscaler", "image": image, "args": args}
    return workload(name, [None] * replicas, namespace="kube-system", containers=[container])[0]


def config_map(name, **data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata(name, "kube-system"), "data": data}


def status_of(name, nodes, low=1, high=9, scale_up="NoActivity", changed=86400, **backoff):
    """One group's part of a status. The autoscaler started a day ago; `changed` is the age of `scale_up`."""
    sizes = {
        "nodeCounts": {"registered": {"total": nodes}},
        "cloudProviderTarget": nodes,
        "minSize": low,
        "maxSize": high,
    }
    return {
        "name": name,
        "health": {"status": "Healthy", "lastTransitionTime": rfc3339(AT - 86400)} | sizes,
        "scaleUp": {"status": scale_up, "lastTransitionTime": rfc3339(AT - changed), "backoffInfo": backoff},
    }


def status(*groups, ago=5, **whole):
    body = {
        "time": rfc3339(AT - ago),
        "autoscalerStatus": "Running",
        "clusterWide": status_of("", 0, **whole),
        "nodeGroups": groups,
    }
    return config_map("cluster-autoscaler-status", status=json.dumps(body))


def event(kind, name, reason, message, ago=0, component="cluster-autoscaler", **about):
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": metadata(f"{name}.{reason}.{ago}", "default"),
        "involvedObject": {"kind": kind, "namespace": "default", "name": name} | about,
        "reason": reason,
        "message": message,
        "source": {"component": component},
        "lastTimestamp": rfc3339(AT - ago),
    }
