"""What `fix` offers, and what it must not."""

import json
import shlex

import pytest

from tests.support.builders import POOL, apart, budget, group, hpa, node, pod, usage, workload
from tests.support.command import saved, whyscale
from tests.support.cures import CASES, OPT_OUT, SCRATCH, THREE, measured, on_three
from tests.support.custom_cures import CUSTOM_CASES
from tests.support.hostile import hostile_cluster

GROUPS = {"nodeGroups": [group(low=1)]}


@pytest.fixture
def fix(tmp_path):
    def run(objects, *arguments, **settings):
        return whyscale("fix", *arguments, "-o", "json", *saved(tmp_path, objects, **GROUPS | settings)).json

    return run


def with_metadata(objects, **fields):
    objects[0]["metadata"] |= fields
    return objects


def injected(objects, **fields):
    for found in objects:
        if found["kind"] == "Pod":
            found["spec"] |= fields
    return objects


@pytest.mark.parametrize("case", (CASES | CUSTOM_CASES).values(), ids=CASES | CUSTOM_CASES)
def test_each_cure_is_found_and_keeps_its_promise_in_both_written_forms(case, tmp_path):
    cluster = saved(tmp_path, case.objects, **case.settings)
    result = whyscale("fix", "-o", "json", "--out", tmp_path / "component", *cluster)
    assert [code for found in result.json["fixes"] for code in found["codes"]] == case.codes
    assert result.json["forecast"]["nodesAfter"] == case.nodes_after
    (tmp_path / "plan.json").write_text(result.out)
    for form in ("plan.json", "component"):
        after = whyscale("what-if", "--apply", tmp_path / form, "-o", "json", *cluster).json["after"]
        assert after["forecast"]["nodesAfter"] == case.nodes_after


WITHHELD = {
    "a Job": (workload("batch", THREE, "Job", volumes=SCRATCH), "job"),
    "a bare pod": ([pod(f"bare-{at}", at) for at in THREE], "bare-pod"),
    "an add-on": (
        with_metadata(
            workload("proxy", THREE, volumes=SCRATCH), labels={"addonmanager.kubernetes.io/mode": "Reconcile"}
        ),
        "add-on",
    ),
    "the host's network": (workload("web", THREE, host_port=80, hostNetwork=True), "host-network"),
    "two budgets": (
        [workload("web", THREE), budget("web", maxUnavailable=1), budget("again", "web", maxUnavailable=1)],
        "several-budgets",
    ),
    "a budget spent by a pod that is not ready": (
        [workload("web", [*THREE, None], cpu="1", nodeSelector={POOL: "general"}), budget("web", maxUnavailable=1)],
        "unhealthy",
    ),
}


@pytest.mark.parametrize(("objects", "reason"), WITHHELD.values(), ids=WITHHELD)
def test_no_patch_is_offered_for(fix, objects, reason):
    plan = fix(on_three(objects))
    assert plan["fixes"] == []
    assert {found["reason"] for found in plan["withheld"]} == {reason}


def test_a_patch_whose_rollout_could_never_finish_is_not_offered(fix):
    web = workload("web", THREE, host_port=80, volumes=SCRATCH, affinity=apart("web"))
    plan = fix(on_three(web), nodeGroups=[group(low=1, high=3)])
    assert plan["fixes"] == []
    assert {found["reason"] for found in plan["withheld"]} == {"rollout-stalls"}


def test_a_bare_pod_is_evicted_only_when_it_is_named(fix):
    [found] = fix(on_three([pod(f"bare-{at}", at) for at in THREE]), "pod/bare-n1")["fixes"]
    assert (found["subjects"], found["nodesFreed"]) == (["Pod/default/bare-n1"], 1)


SILENCED = {
    "by an annotation": ({"annotations": {"whyscale.io/ignore": "local-storage"}}, {}),
    "by the settings": ({}, {"ignore": [{"code": "local-storage"}]}),
}


@pytest.mark.parametrize(("metadata", "settings"), SILENCED.values(), ids=SILENCED)
def test_a_silenced_finding_gets_no_fix(fix, metadata, settings):
    plan = fix(on_three(with_metadata(workload("web", THREE, volumes=SCRATCH), **metadata)), **settings)
    assert (plan["fixes"], plan["withheld"]) == ([], [])


def test_karpenters_nodes_get_no_advice_meant_for_cluster_autoscaler(fix):
    nodes = [node(name, labels={"karpenter.sh/nodepool": "default"}) for name in THREE]
    assert fix([nodes, workload("web", THREE, volumes=SCRATCH)])["fixes"] == []


def test_an_injected_volume_is_named_though_the_template_lacks_it(fix):
    [found] = fix(on_three(injected(workload("web", THREE), volumes=[{"name": "envoy", "emptyDir": {}}])))["fixes"]
    assert list(found["patches"][0]["patch"]["spec"]["template"]["metadata"]["annotations"].values()) == ["envoy"]
    assert found["nodesFreed"] == 2


def test_two_workloads_that_hold_the_same_nodes_are_one_fix(fix):
    [found] = fix(on_three(workload("a", THREE, volumes=SCRATCH), workload("b", THREE, annotations=OPT_OUT)))["fixes"]
    assert (found["codes"], found["nodesFreed"]) == (["local-storage", "safe-to-evict-false"], 2)


def test_the_safer_fix_comes_first(fix):
    nodes = [node(f"n{i}") for i in range(5)]
    plan = fix(
        [nodes, workload("a", ["n0", "n1"], annotations=OPT_OUT), workload("b", ["n2", "n3", "n4"], volumes=SCRATCH)]
    )
    assert [found["riskLevel"] for found in plan["fixes"]] == ["medium", "high"]


def test_a_cure_that_frees_nothing_says_so(fix):
    plan = fix(on_three(workload("web", THREE, volumes=SCRATCH), [pod(f"bare-{at}", at) for at in THREE]))
    assert [(found["nodesFreed"], found["needed"]) for found in plan["fixes"]] == [(0, False)]


def test_a_subject_narrows_the_plan(fix):
    objects = on_three(workload("a", ["n1"], volumes=SCRATCH), workload("b", ["n2", "n3"], volumes=SCRATCH))
    assert [found["subjects"] for found in fix(objects, "deploy/a")["fixes"]] == [["Deployment/default/a"]]


MANAGERS = {
    "Helm (shop)": {"annotations": {"meta.helm.sh/release-name": "shop"}},
    "Argo CD (shop)": {"annotations": {"argocd.argoproj.io/tracking-id": "shop:apps/Deployment:default/web"}},
    "Flux (shop)": {"labels": {"helm.toolkit.fluxcd.io/name": "shop", "app.kubernetes.io/managed-by": "Helm"}},
    "Shop main": {"ownerReferences": [{"kind": "Shop", "name": "main", "controller": True}]},
}


@pytest.mark.parametrize(("name", "metadata"), MANAGERS.items(), ids=MANAGERS)
def test_it_says_who_would_undo_the_patch(fix, name, metadata):
    [found] = fix(on_three(with_metadata(workload("web", THREE, volumes=SCRATCH), **metadata)))["fixes"]
    assert name in found["notes"][0]


def test_it_counts_cores_memory_and_money(fix):
    nodes = [node(name, labels={"node.kubernetes.io/instance-type": "m"}) for name in THREE]
    objects = [nodes, workload("web", THREE, volumes=SCRATCH)]
    [priced] = fix(objects, instanceTypes=[{"name": "m", "offerings": [{"price": 0.25}]}])["fixes"]
    assert (priced["coresFreed"], priced["memoryFreed"], priced["hourlySaving"]) == (8, 32 * 2**30, 0.5)
    assert fix(objects)["fixes"][0]["hourlySaving"] is None


def test_a_cut_raises_the_hpas_target_first_and_replicas_stay(fix):
    [found] = fix(CASES["requests under an HPA"].objects)["fixes"]
    target, requests = found["patches"]
    cpu = requests["patch"]["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"]
    assert 500 * 1.3 <= int(cpu[:-1]) < 2500
    assert target["patch"][-1]["value"] == round(20 * 2500 / int(cpu[:-1]))
    assert not any("replica" in note for note in found["notes"])


def test_no_cut_goes_below_use_plus_headroom(fix):
    objects = on_three(measured(workload("web", THREE, memory="9Gi"), memory="7Gi"))
    assert fix(objects)["fixes"] == []
    assert fix(objects, "--headroom", "5%")["fixes"][0]["nodesFreed"] == 1


def test_a_pod_without_a_sample_stops_the_cut(fix):
    web = workload("web", THREE, memory="9Gi")
    assert fix(on_three(web, usage(web)))["fixes"]
    assert fix(on_three(web, usage(web)[1:]))["fixes"] == []


def test_a_lower_minimum_leaves_the_budget_an_eviction(fix):
    names = [f"n{i}" for i in range(5)]
    web = measured(workload("web", names, cpu="2500m", resources={"requests": {"cpu": "2500m"}}), cpu="100m")
    [found] = fix([list(map(node, names)), web, hpa("web", low=5), budget("web", minAvailable=2)])["fixes"]
    assert found["patches"][0]["patch"] == {"spec": {"minReplicas": 3}}


def test_without_all_the_pods_nothing_is_promised(fix):
    objects = workload("web", THREE, volumes=SCRATCH)
    plan = fix(objects, completeInput=False)
    assert (plan["fixes"], plan["forecast"]["nodesAfter"]) == ([], None)


def test_names_from_a_cluster_stay_text_in_commands_and_files(tmp_path):
    objects, settings = hostile_cluster()
    cluster = saved(tmp_path, *objects, pod("anchor", "plain"), **settings)
    patches = [patch for found in whyscale("fix", "-o", "json", *cluster).json["fixes"] for patch in found["patches"]]
    text = whyscale("fix", "--all", "--out", tmp_path / "out", *cluster).out
    commands = [shlex.split(line) for line in text.splitlines() if line.startswith("   kubectl ")]
    assert "\x1b" not in text
    assert patches
    assert [json.loads(command[-1]) for command in commands[: len(patches)]] == [patch["patch"] for patch in patches]
    assert {path.parent for path in (tmp_path / "out").rglob("*")} == {tmp_path / "out"}


def test_out_never_touches_a_folder_that_has_files(tmp_path):
    result = whyscale("fix", "--out", tmp_path, *saved(tmp_path, CASES["an opt-out"].objects, **GROUPS))
    assert (result.status, result.out) == (2, "")
    assert "not an empty folder" in result.err
