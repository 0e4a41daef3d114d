"""Turns a generated cluster over to Karpenter, with a made-up catalogue of 800 types.

The nodes and pods are those that make_cluster.py gives for the same size and seed, so the two can be compared.
"""

import itertools
import random

from benchmarks.make_cluster import DAY, HOUR, POOL, POOLS, ZONE, ZONES, Generator, ago

INSTANCE_TYPE, CAPACITY_TYPE = "node.kubernetes.io/instance-type", "karpenter.sh/capacity-type"
CORES = (2, 4, 8, 12, 16, 24, 32, 48, 64, 96)
GIB_PER_CORE = (1, 2, 4, 8)


def instance_type(name, family, cores, gib, cpu, memory, markup, rng):
    price = round((0.031 * cores + 0.0042 * gib) * markup, 4)
    offerings = [{"zone": zone, "capacityType": "on-demand", "price": price} for zone in ZONES]
    offerings += [
        {"zone": zone, "capacityType": "spot", "price": round(price * rng.uniform(0.3, 0.5), 4)} for zone in ZONES
    ]
    others = {"pods": "110", "ephemeral-storage": "100Gi"}
    return {
        "name": name,
        "labels": {"kubernetes.io/arch": "amd64", "kubernetes.io/os": "linux", "example.com/family": family},
        "capacity": {"cpu": str(cores), "memory": f"{gib}Gi"} | others,
        "allocatable": {"cpu": f"{cpu}m", "memory": f"{memory}Mi"} | others,
        "offerings": offerings,
    }


def catalogue(size, rng):
    types = {p.machine: instance_type(p.machine, "n2", p.cores, p.gib, p.cpu, p.memory, 1, rng) for p in POOLS}
    for generation in range(size // (len(CORES) * len(GIB_PER_CORE)) + 1):
        markup = rng.uniform(0.9, 1.4)
        for ratio, cores in itertools.product(GIB_PER_CORE, CORES):
            family, gib = f"g{generation}r{ratio}", cores * ratio
            name = f"{family}-{cores}"
            types[name] = instance_type(name, family, cores, gib, cores * 1000 - 110, gib * 900, markup, rng)
    return list(types.values())[:size]


def node_pool(pool, taints):
    kinds = ["spot", "on-demand"] if pool.tainted else ["on-demand"]
    requirements = [{"key": CAPACITY_TYPE, "operator": "In", "values": kinds}]
    return {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": {"name": pool.name},
        "spec": {
            "weight": round(100 * pool.share),
            "limits": {"cpu": "1000000"},
            "template": {
                "metadata": {"labels": {POOL: pool.name}},
                "spec": {"requirements": requirements, "taints": taints},
            },
        },
        "status": {"conditions": [{"type": "Ready", "status": "True"}]},
    }


def adopt(node):
    """Labels the node as Karpenter's, and returns its NodeClaim."""
    labels = node["metadata"]["labels"]
    labels |= {"karpenter.sh/nodepool": labels[POOL], CAPACITY_TYPE: "on-demand"}
    claim = {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodeClaim",
        "metadata": {
            "name": f"claim-{node['metadata']['name']}",
            "creationTimestamp": ago(2 * DAY),
            "labels": {key: labels[key] for key in ("karpenter.sh/nodepool", CAPACITY_TYPE, INSTANCE_TYPE, ZONE)},
        },
        "status": {
            "providerID": node["spec"]["providerID"],
            "lastPodEventTime": ago(HOUR),
            "conditions": [{"type": "Initialized", "status": "True", "lastTransitionTime": ago(2 * DAY)}],
        },
    }
    labels |= {"karpenter.sh/registered": "true", "karpenter.sh/initialized": "true"}
    return claim


class UnderKarpenter(Generator):
    def objects(self):
        taints = {}
        for item in super().objects():
            if item["kind"] == "Node":
                yield adopt(item)
                taints[item["metadata"]["labels"][POOL]] = item["spec"].get("taints", [])
            yield item
        yield from (node_pool(pool, taints[pool.name]) for pool in POOLS)

    def config(self):
        return {
            "now": ago(0),
            "karpenter": {"version": "1.13"},
            "instanceTypes": catalogue(800, random.Random(self.size)),
        }
