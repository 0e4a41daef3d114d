"""`what-if` under Karpenter and KEDA."""

import json

import pytest

from tests.karpenter.builders import INSTANCE_TYPE, TYPES, pool, rather_apart, settings
from tests.support.builders import POOL, group, node, pod, workload
from tests.support.command import saved, whyscale
from tests.support.cures import OPT_OUT, SCRATCH, THREE
from tests.support.custom_cures import on_four, web
from tests.support.scalers import KAFKA, keda_hpa, scaled_object, series


@pytest.fixture
def what_if(tmp_path):
    def run(objects, *arguments, manifest=None, **config):
        (tmp_path / "change.json").write_text(json.dumps(manifest))
        change = ("--apply", tmp_path / "change.json") if manifest else ()
        return whyscale("what-if", *arguments, *change, "-o", "json", *saved(tmp_path, *objects, **config))

    return run


def happenings(report):
    return {effect["what"]: effect["subject"] for effect in report["effects"]}


def lagging(threshold):
    return [KAFKA | {"metadata": KAFKA["metadata"] | {"lagThreshold": threshold}}]


SCALED = {
    "a higher minimum": (True, {"minReplicaCount": 6}, 6),
    "a lower maximum": (True, {"minReplicaCount": 1, "maxReplicaCount": 2}, 2),
    "half the threshold": (True, {"minReplicaCount": 1, "triggers": lagging("5")}, 8),
    "a pause": (True, {"minReplicaCount": 1, "annotations": {"autoscaling.keda.sh/paused-replicas": "0"}}, 0),
    "no minimum while it is inactive": (False, {}, 0),
}


@pytest.mark.parametrize(("active", "spec", "replicas"), SCALED.values(), ids=SCALED)
def test_a_scaled_object_takes_effect(what_if, active, spec, replicas):
    objects = (
        node("a"),
        workload("web", ["a"] * 4),
        scaled_object("web", active, minReplicaCount=1),
        keda_hpa("web", 40),
    )
    report = what_if(objects, manifest=scaled_object("web", **spec)).json
    assert report["replicas"] == {"Deployment/default/web": {"before": 4, "after": replicas}}
    assert len(report["after"]["hpas"]) == ("annotations" not in spec)


def test_a_new_scaled_object_brings_its_hpa_and_one_that_keda_would_refuse_is_an_error(what_if):
    objects = node("a"), workload("web", ["a"]), series("s0-kafka", 90)
    report = what_if(objects, manifest=scaled_object("web", minReplicaCount=3)).json
    assert (report["replicas"]["Deployment/default/web"]["after"], len(report["after"]["hpas"])) == (3, 1)
    assert "hpa-would-undo" not in happenings(report)  # That series is another object's.
    assert "is above maxReplicas" in what_if(objects, manifest=scaled_object("web", minReplicaCount=300)).err


def test_a_change_to_kedas_hpa_is_said_not_to_last(what_if):
    objects = node("a"), workload("web", ["a"] * 4), scaled_object("web", True), keda_hpa("web", 40)
    assert "keda-would-undo" in happenings(what_if(objects, manifest=keda_hpa("web", 40, low=5)[0]).json)


@pytest.mark.parametrize(("active", "running", "asked"), [(True, 2, 0), (False, 0, 3)])
def test_a_count_that_keda_would_undo_is_said_not_to_last(what_if, active, running, asked):
    objects = node("a"), workload("web", ["a"] * running), scaled_object("web", active), keda_hpa("web", 10 * running)
    report = what_if(objects, "--scale", f"deploy/web={asked}").json
    assert set(happenings(report)) == {"rescaled", "keda-would-undo"}


def test_a_node_pool_takes_effect(what_if):
    report = what_if(on_four(web(), consolidationPolicy="WhenEmpty"), manifest=pool(), **settings()).json
    assert (report["groups"], report["effects"]) == ({"default": {"before": 4, "after": 1}}, [])


def test_nodes_that_a_new_template_rules_out_drift(what_if):
    large = pool(requirements=[{"key": INSTANCE_TYPE, "operator": "In", "values": ["large"]}])
    report = what_if(on_four(web()), manifest=large, **settings()).json
    assert happenings(report) == {"drifts": "NodePool/default"}
    assert report["hourlyCost"] == {"before": 0.1, "after": 0.36}


def test_flags_go_to_the_autoscaler_that_runs(what_if):
    objects = on_four(web(affinity=rather_apart("web")))
    report = what_if(objects, "--set", "preference-policy=Ignore", **settings()).json
    assert report["groups"] == {"default": {"before": 4, "after": 1}}
    refused = what_if(objects, "--set", "scale-down-utilization-threshold=0.7", **settings())
    assert "no Cluster Autoscaler to change" in refused.err


def medium(name, **fields):
    return node(name, labels={INSTANCE_TYPE: "medium"}, **fields)


def test_a_move_to_karpenter_tells_the_cost_and_what_it_no_longer_spares(what_if):
    pinned = workload("web", THREE, annotations=OPT_OUT, nodeSelector={POOL: "general"})
    objects = list(map(medium, THREE)), pinned, workload("cache", ["n1"], volumes=SCRATCH), pod("bare", "n2")
    report = what_if(objects, "--to-karpenter", "general", nodeGroups=[group(low=3)], instanceTypes=TYPES).json
    assert (report["after"]["forecast"]["nodesAfter"], report["hourlyCost"]) == (1, {"before": 0.57, "after": 0.1})
    evicted = {effect["subject"] for effect in report["effects"] if effect["what"] == "no-longer-spared"}
    assert evicted == {"Deployment/default/web", "Deployment/default/cache"}
    assert {found["code"] for found in report["newFindings"]} == {"annotation-ignored", "karpenter-loses-bare-pod"}


def test_a_pool_that_stays_is_still_scaled_down_even_if_its_autoscaler_was_only_supposed(what_if):
    objects = medium("n1"), medium("n2"), medium("spare", pool="batch"), workload("web", ["n1"])
    report = what_if(objects, "--to-karpenter", "general", clusterAutoscaler=None).json
    assert report["after"]["forecast"]["nodesAfter"] == report["before"]["forecast"]["nodesAfter"] == 1
    assert "Did you mean general?" in what_if(objects, "--to-karpenter", "genral").err
