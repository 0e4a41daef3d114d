"""Small seeded clusters in which every kind of rule has a fair chance of mattering."""

import random

from tests.support.builders import HOSTNAME, POOL, ZONE, apart, budget, flatten, group, node, pod, spread, workload

TAINT = {"key": "dedicated", "value": "batch", "effect": "NoSchedule"}
SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"


def random_rules(chance, app, apps):
    """Scheduling fields for one workload's pod spec."""
    rules = {"cpu": chance.choice(["100m", "300m", "700m", "1200m"]), "memory": chance.choice(["200Mi", "1Gi", "3Gi"])}
    options = {
        "host_port": lambda: chance.choice([80, 443]),
        "nodeSelector": lambda: chance.choice([{POOL: "general"}, {POOL: "batch"}, {ZONE: chance.choice("abc")}]),
        "tolerations": lambda: [chance.choice([TAINT, {"operator": "Exists"}])],
        "affinity": lambda: chance.choice(
            [
                apart(chance.choice([app, *apps]), chance.choice([HOSTNAME, ZONE])),
                {"podAffinity": apart(chance.choice([app, *apps]), ZONE)["podAntiAffinity"]},
            ]
        ),
        "topologySpreadConstraints": lambda: spread(
            app,
            chance.choice([HOSTNAME, ZONE]),
            chance.choice([1, 2]),
            nodeTaintsPolicy=chance.choice(["Honor", "Ignore"]),
        ),
    }
    return rules | {field: make() for field, make in options.items() if chance.random() < 0.2}


def random_cluster(seed):
    """Returns the objects and the settings. Pods start anywhere, whether or not their rules allow it."""
    chance = random.Random(seed)
    nodes = [
        node(
            f"node-{i}",
            pool=pool,
            zone=chance.choice("abc"),
            unschedulable=chance.random() < 0.08,
            taints=[TAINT] * (pool == "batch"),
        )
        for i in range(chance.randint(2, 9))
        for pool in [chance.choice(["general"] * 3 + ["batch"])]
    ]
    names = [found["metadata"]["name"] for found in nodes]
    apps = [f"app-{i}" for i in range(chance.randint(1, 7))]
    objects = [nodes, workload("agent", names, "DaemonSet", tolerations=[{"operator": "Exists"}])]
    for app in apps:
        places = [None if chance.random() < 0.1 else chance.choice(names) for _ in range(chance.randint(1, 4))]
        drain = chance.choice(
            [{}] * 8 + [{"volumes": [{"name": "tmp", "emptyDir": {}}]}, {"annotations": {SAFE_TO_EVICT: "false"}}]
        )
        objects.append(workload(app, places, **random_rules(chance, app, apps), **drain))
        if chance.random() < 0.2:
            objects.append(budget(app, maxUnavailable=chance.choice([0, 1])))
    if chance.random() < 0.15:
        objects.append(pod("bare", chance.choice(names)))
    settings = {
        "nodeGroups": [group("general", chance.randint(0, 2)), group("batch", 0, chance.randint(2, 9))],
        "clusterAutoscaler": {"version": chance.choice(["1.28", "1.32.0", "1.34.1", "1.36"])},
    }
    return list(flatten(objects)), settings
