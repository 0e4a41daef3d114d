"""Short ways to write a cluster that Karpenter manages."""

from tests.support.builders import POOL, YESTERDAY, ZONE, cluster_of, explained, metadata, node
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.provisioning import provision
from whyscale.karpenter.verdicts import judge_node
from whyscale.scheduler.placement import Placement

CAPACITY_TYPE = "karpenter.sh/capacity-type"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
PROTECTED = {"karpenter.sh/do-not-disrupt": "true"}
CORES = {"small": 2, "medium": 4, "large": 8}


def instance_type(name, cores, price, **labels):
    prices = {"on-demand": price, "spot": price / 2}
    return {
        "name": name,
        "labels": labels,
        "capacity": {"cpu": str(cores), "memory": f"{4 * cores}Gi", "pods": "110"},
        "offerings": [{"zone": zone, "capacityType": kind, "price": prices[kind]} for zone in "ab" for kind in prices],
    }


TYPES = [instance_type("small", 2, 0.1), instance_type("medium", 4, 0.19), instance_type("large", 8, 0.36)]


def pool(name="default", kinds=("on-demand",), requirements=(), taints=(), limits=None, ready="True", **disruption):
    requirements = [{"key": CAPACITY_TYPE, "operator": "In", "values": list(kinds)}, *requirements]
    return {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": metadata(name),
        "spec": {
            "template": {"spec": {"requirements": requirements, "taints": list(taints)}},
            "disruption": {"budgets": [{"nodes": "100%"}]} | disruption,
            "limits": limits or {},
        },
        "status": {"conditions": [{"type": "Ready", "status": ready}]},
    }


def machine(
    name, size="small", pool="default", zone="a", kind="on-demand", conditions=(), last_pod=YESTERDAY, **fields
):
    """A node and its NodeClaim."""
    labels = {"karpenter.sh/nodepool": pool, CAPACITY_TYPE: kind, INSTANCE_TYPE: size, ZONE: zone}
    own = labels | {"karpenter.sh/registered": "true", "karpenter.sh/initialized": "true"}
    made = node(name, str(CORES[size]), f"{4 * CORES[size]}Gi", labels=own, providerID=f"test://{name}", **fields)
    del made["metadata"]["labels"][POOL]
    claim = {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodeClaim",
        "metadata": metadata(f"claim-{name}", labels=labels),
        "status": {
            "providerID": f"test://{name}",
            "allocatable": made["status"]["allocatable"],
            "lastPodEventTime": last_pod,
            "conditions": [{"type": found, "status": "True"} for found in ("Initialized", *conditions)],
        },
    }
    return [made, claim]


def settings(version="1.13", flags=None, **config):
    karpenter = {"version": version, "flags": flags or {}}
    return {"clusterAutoscaler": None, "karpenter": karpenter, "instanceTypes": TYPES} | config


def fleet_of(*objects, **config):
    return Fleet(Placement(cluster_of(*objects, **settings(**config))))


def verdict_on(name, *objects, **config):
    fleet = fleet_of(*objects, **config)
    return judge_node(fleet, fleet.placement.table.index[name], provision(fleet, fleet.cluster.pending))


def outcome(verdict):
    return verdict.blockers[0].reason if verdict.blockers else verdict.action


def report_on(*objects, subject=None, **config):
    return explained(*objects, subject=subject, **settings(**config))


def rather_apart(app, key="kubernetes.io/hostname"):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}
    preferred = [{"weight": 100, "podAffinityTerm": term}]
    return {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferred}}


def local_volume(claim, on, local=True):
    term = {
        "matchExpressions": [{"key": "kubernetes.io/hostname" if local else ZONE, "operator": "In", "values": [on]}]
    }
    source = {"local": {"path": "/data"}} if local else {"csi": {"driver": "disk", "volumeHandle": claim}}
    return [
        {
            "apiVersion": "v1",
            "kind": "PersistentVolumeClaim",
            "metadata": metadata(claim, "default"),
            "spec": {"volumeName": claim},
            "status": {"phase": "Bound"},
        },
        {
            "apiVersion": "v1",
            "kind": "PersistentVolume",
            "metadata": metadata(claim),
            "spec": {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}} | source,
        },
    ]


def mounting(claim):
    return [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]
