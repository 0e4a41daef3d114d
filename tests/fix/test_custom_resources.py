"""`fix` under Karpenter and KEDA."""

import pytest

from tests.karpenter.builders import PROTECTED, local_volume, machine, mounting, pool, rather_apart, settings
from tests.support.builders import flatten, group, node, pod, workload
from tests.support.command import saved, whyscale
from tests.support.cures import OPT_OUT, SCRATCH, THREE, measured
from tests.support.custom_cures import CUSTOM_CASES, FOUR, on_four, web
from whyscale.fix import bench


@pytest.fixture
def fix(tmp_path):
    return lambda objects, *arguments, **config: whyscale(
        "fix", *arguments, *saved(tmp_path, objects, **config or settings())
    )


def patches(plan):
    return [patch for found in plan["fixes"] for patch in found["patches"]]


@pytest.mark.parametrize("case", CUSTOM_CASES.values(), ids=CUSTOM_CASES)
def test_nothing_goes_to_kedas_hpa_and_no_custom_resource_gets_a_strategic_patch(fix, case):
    forms = {(p["kind"], p["type"]) for p in patches(fix(case.objects, "-o", "json", **case.settings).json)}
    assert forms
    assert all(kind in ("Deployment", "PodDisruptionBudget") or form != "strategic" for kind, form in forms)
    assert all(kind != "HorizontalPodAutoscaler" for kind, _ in forms)


def test_a_cheaper_node_is_a_gain_though_none_is_freed(fix):
    objects = CUSTOM_CASES["requests that need a large node"].objects
    [found] = fix(objects, "-o", "json").json["fixes"]
    assert (found["nodesFreed"], found["hourlySaving"], found["needed"]) == (0, 0.26, True)
    assert "1 fix saves 190 a month with cheaper nodes" in fix(objects).prose


def test_a_table_of_fixes_that_free_no_node_shows_their_money(fix):
    apart = [workload(at, [at], cpu="6", host_port=80) for at in FOUR]
    said = fix([pool(), [machine(at, "large") for at in FOUR], measured(list(flatten(apart)), cpu="500m")])
    assert "NODES A MONTH RISK" in said.prose
    assert said.prose.count(" 0 190 medium") == 4
    assert max(map(len, said.out.partition("Next:")[0].splitlines())) <= 80


def test_a_ban_on_drift_outlives_the_fix_of_a_budget(fix):
    night = {"nodes": "1", "schedule": "@daily", "duration": "1h"}
    [patch] = patches(fix(on_four(web(), budgets=[{"nodes": "0"}, night]), "-o", "json").json)
    assert patch["patch"]["spec"]["disruption"]["budgets"] == [
        {"nodes": "10%", "reasons": ["Empty", "Underutilized"]},
        {"nodes": "0", "reasons": ["Drifted"]},
        night,
    ]


def built_in(objects):
    objects[0]["metadata"]["labels"] = {"app.kubernetes.io/managed-by": "eks"}
    return objects


WITHHELD = {
    "bare pods would be lost": (
        on_four([pod(f"bare-{at}", at) for at in FOUR], consolidationPolicy="WhenEmpty"),
        "destructive",
    ),
    "local volumes would be lost": (
        on_four(
            [[workload(at, [at], "StatefulSet", volumes=mounting(at)), local_volume(at, at)] for at in FOUR],
            consolidateAfter="Never",
        ),
        "destructive",
    ),
    "the provider's own pool": (built_in(on_four(web(), consolidationPolicy="WhenEmpty")), "add-on"),
    "an annotated node": ([pool(), machine("n1", annotations=PROTECTED)], "node-opts-out"),
    "a schedule with no gap": (
        on_four(web(), budgets=[{"nodes": "0", "schedule": "@daily", "duration": "25h"}]),
        "schedule",
    ),
    "a pair that would share a node": (
        [pool(), machine("n1"), machine("n2"), workload("web", ["n1", "n2"], affinity=rather_apart("web"))],
        "two-replicas",
    ),
}


@pytest.mark.parametrize(("objects", "reason"), WITHHELD.values(), ids=WITHHELD)
def test_what_is_withheld(fix, objects, reason):
    plan = fix(objects, "-o", "json").json
    assert (plan["fixes"], {found["reason"] for found in plan["withheld"]}) == ([], {reason})


def test_each_autoscaler_gets_only_its_own_advice(fix):
    both, others = OPT_OUT | PROTECTED, [f"old-{name}" for name in THREE]
    on_karpenter = web(annotations=both, volumes=SCRATCH, nodeSelector={"karpenter.sh/nodepool": "default"})
    objects = on_four(on_karpenter, list(map(node, others)), workload("api", others, annotations=both))
    config = settings(clusterAutoscaler={"version": "1.34"}, nodeGroups=[group(low=1)])
    plan = fix(objects, "-o", "json", **config).json
    lifted = {p["name"]: list(p["patch"]["spec"]["template"]["metadata"]["annotations"]) for p in patches(plan)}
    assert lifted == {"web": list(PROTECTED), "api": list(OPT_OUT)}


def test_karpenter_alone_is_not_told_that_cluster_autoscaler_is_missing(fix):
    said = fix(CUSTOM_CASES["WhenEmpty"].objects, **settings(instanceTypes=None))
    assert "kubectl patch nodepools.karpenter.sh/default --type merge" in said.out
    assert "Cluster Autoscaler" not in said.prose


def test_a_pool_is_changed_only_for_a_workload_that_it_holds(fix):
    objects = [*CUSTOM_CASES["WhenEmpty"].objects, node("other"), workload("api", ["other"])]
    assert [patch["kind"] for patch in patches(fix(objects, "deploy/web", "-o", "json").json)] == ["NodePool"]
    assert not patches(fix(objects, "deploy/api", "-o", "json").json)


def test_a_cure_that_was_not_tried_is_not_said_to_free_nothing(fix, monkeypatch):
    monkeypatch.setattr(bench, "_WORK", 1)
    objects = on_four([workload(at, [at], annotations=PROTECTED) for at in FOUR])
    plan = fix(objects, "-o", "json").json
    assert [found["reason"] for found in plan["withheld"]] == ["not-tried"] * 3


def test_a_namespace_gets_no_fix_that_is_only_for_its_neighbour():
    plan = whyscale("demo", "karpenter", "fix", "-n", "finance", "-o", "json").json
    assert (plan["fixes"], [found["reason"] for found in plan["withheld"]]) == ([], ["job"])


def test_the_demos():
    assert "frees 4 nodes (8 cores, 32Gi, 292 a month): 6 → 2" in whyscale("demo", "karpenter", "fix").prose
    assert "default spread over zones no longer applies" in whyscale("demo", "karpenter", "fix").prose
    assert "kubectl patch scaledobjects.keda.sh/api" in whyscale("demo", "keda", "fix").out
