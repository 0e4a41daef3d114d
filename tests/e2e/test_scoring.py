"""Our scoring against the real kube-scheduler's choices."""

import random

import pytest

from tests.support.builders import ZONE, cluster_of, flatten, node, pod, spread, workload
from tests.support.scoring_cases import CASES, SOFT_TAINT, prefers, prefers_pool, with_image
from whyscale.cluster.versions import PACKING_SCHEDULER
from whyscale.scheduler.fit import feasible
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.scoring import total_scores

PACKING_PROFILE = {
    "schedulerName": PACKING_SCHEDULER,
    "pluginConfig": [{"name": "NodeResourcesFit", "args": {"scoringStrategy": {"type": "MostAllocated"}}}],
}


def scheduled(lab, new):
    lab.create(new | {"status": None})
    return lab.wait(lambda: lab.get("Pod", new["metadata"]["name"])["spec"].get("nodeName"), "a binding")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_real_scheduler_picks_the_same_winner(lab, case):
    lab.create(case.objects)
    lab.start_scheduler()
    assert scheduled(lab, case.new) == case.winner


def random_workload(chance, app, apps, scheduler):
    spec = {
        "cpu": chance.choice([None, "50m", "200m", "700m"]),
        "memory": chance.choice([None, "100Mi", "700Mi", "2Gi"]),
        "schedulerName": scheduler,
    }
    options = {
        "affinity": chance.choice(
            [
                prefers_pool("fast", chance.randint(1, 100)),
                prefers("podAffinity", chance.choice(apps), ZONE, chance.randint(1, 100)),
                prefers("podAntiAffinity", chance.choice(apps), weight=chance.randint(1, 100)),
            ]
        ),
        "topologySpreadConstraints": spread(app, skew=chance.randint(1, 3), whenUnsatisfiable="ScheduleAnyway"),
        "tolerations": [SOFT_TAINT],
    }
    spec |= {field: value for field, value in options.items() if chance.random() < 0.4}
    return workload(app, [None] * 10, chance.choice(["Deployment", "StatefulSet"]), **spec)


@pytest.mark.parametrize("scheduler", ["default-scheduler", PACKING_SCHEDULER])
def test_every_real_choice_has_our_highest_score(lab, scheduler):
    chance, apps = random.Random(scheduler), [f"app-{i}" for i in range(15)]
    nodes = [
        node(
            f"n{i:02}",
            chance.choice(["4", "8", "16"]),
            chance.choice(["16Gi", "32Gi", "64Gi"]),
            chance.choice(["general", "fast"]),
            chance.choice("abc"),
            taints=[SOFT_TAINT] * (i < 2),
        )
        for i in range(12)
    ]
    for found in chance.sample(nodes, 4):
        with_image(found, "app:1", 400)
    objects = list(flatten([random_workload(chance, app, apps, scheduler) for app in apps]))
    pods = [found for found in objects if found["kind"] == "Pod"]
    chance.shuffle(pods)
    lab.create(nodes, [found for found in objects if found["kind"] != "Pod"], pod("idle", "n00"))
    lab.start_scheduler(profiles=[{"schedulerName": "default-scheduler"}, PACKING_PROFILE])

    cluster = cluster_of(nodes, objects, pod("idle", "n00"))
    placement, tied = Placement(cluster), 0
    for new in pods:
        on_paper = cluster.pod_keyed[f"default/{new['metadata']['name']}"]
        passing = feasible(placement, on_paper.shape).nonzero()[0]
        totals = total_scores(placement, on_paper.shape, passing)
        best = [cluster.nodes[at].name for at in passing[totals == totals.max()]]
        chosen = scheduled(lab, new)
        assert chosen in best, on_paper.key
        placement.add(on_paper, placement.table.index[chosen])
        tied += len(best) > 1
    assert tied < len(pods) / 2, "most choices should have been forced"
