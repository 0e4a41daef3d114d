"""Patches of each type, on objects that keep only some of their fields."""

import pytest

from tests.support.builders import budget, cluster_of, hpa, node, pod, workload
from whyscale.errors import InputError
from whyscale.kube.objects.meta import Ref
from whyscale.paper import Changes, Patch, apply, apply_with_effects
from whyscale.paper.changes import Happening
from whyscale.paper.merging import merged

HPA, PDB = "HorizontalPodAutoscaler", "PodDisruptionBudget"
CONTAINER = "/spec/template/spec/containers/0"
CLUSTER = cluster_of(
    node("n1"),
    workload("web", ["n1"]),
    workload("batch", ["n1"], "Job"),
    pod("bare", "n1"),
    hpa("web"),
    budget("web", minAvailable=1),
)


def change(body, form="strategic", kind="Deployment", name="web", version=""):
    return Changes(
        patches=(Patch(api_version=version, kind=kind, namespace="default", name=name, type=form, patch=body),)
    )


def container(**fields):
    return {"spec": {"template": {"spec": {"containers": [{"name": "app"} | fields]}}}}


A, B = {"name": "a", "x": 1}, {"name": "b"}
STRATEGIC = {
    "entries merge by their key": ([{"name": "a", "y": 2}], [A | {"y": 2}, B]),
    "null removes a field": ([{"name": "a", "x": None}], [{"name": "a"}, B]),
    "an entry can be deleted": ([{"name": "a", "$patch": "delete"}], [B]),
    "the list can be replaced": ([{"$patch": "replace"}, {"name": "c"}], [{"name": "c"}]),
    "retained keys drop the rest": ([{"name": "a", "$retainKeys": ["name", "y"], "y": 2}], [{"name": "a", "y": 2}, B]),
}


@pytest.mark.parametrize(("patch", "result"), STRATEGIC.values(), ids=STRATEGIC)
def test_strategic_merge(patch, result):
    assert merged({"volumes": [A, B]}, {"volumes": patch}, strategic=True) == {"volumes": result}
    assert merged({"volumes": [A, B]}, {"volumes": patch}, strategic=False) == {"volumes": patch}


RAISES_CPU = {
    "strategic": change(container(resources={"requests": {"cpu": "1"}})),
    "merge": change(container(resources={"requests": {"cpu": "1"}}), "merge"),
    "json": change([{"op": "replace", "path": f"{CONTAINER}/resources/requests/cpu", "value": "1"}], "json"),
    "a manifest": change(workload("web", ["n1"], cpu="1")[0], "create"),
    "a manifest that is only a patch": change(container(resources={"requests": {"cpu": "1"}}), "create"),
}


@pytest.mark.parametrize("changes", RAISES_CPU.values(), ids=RAISES_CPU)
def test_every_type_reaches_the_pods_and_leaves_the_original_alone(changes):
    assert apply(CLUSTER, changes).pod_keyed["default/web-0"].shape.requests["cpu"] == 1000
    assert CLUSTER.inventory.get(Ref("Pod", "default", "web-0")).spec.containers[0].resources.requests["cpu"] == "100m"


HPA_PATCHES = {
    "a default that is not stored": (
        change([{"op": "replace", "path": "/spec/minReplicas", "value": 2}], "json", HPA),
        2,
        50,
    ),
    "the first version's field": (
        change({"spec": {"targetCPUUtilizationPercentage": 70}}, "merge", HPA, version="autoscaling/v1"),
        1,
        70,
    ),
}


@pytest.mark.parametrize(("changes", "minimum", "target"), HPA_PATCHES.values(), ids=HPA_PATCHES)
def test_an_hpa_takes(changes, minimum, target):
    spec = apply(CLUSTER, changes).hpas[0].spec
    assert (spec.min_replicas, spec.metrics[0].resource.target.average_utilization) == (minimum, target)


def test_a_field_that_the_engine_does_not_read_is_said_to_change_nothing():
    changes = change([{"op": "replace", "path": f"{CONTAINER}/env/3/value", "value": "x"}], "json")
    assert [effect.what for effect in apply_with_effects(CLUSTER, changes).effects] == [Happening.NO_EFFECT]


def test_the_same_template_in_other_words_restarts_nothing():
    manifest = workload("web", ["n1"], cpu="0.1", restartPolicy="Always")[0]
    assert apply_with_effects(CLUSTER, change(manifest, "create")).effects == []


REFUSED = {
    "an unknown name": (change({}, name="wbe"), "Did you mean default/web"),
    "part of a manifest for an unknown name": (change(container(), "create", name="wbe"), "Did you mean default/web"),
    "a misspelt field": (change({"spec": {"replica": 2}}), "Did you mean `replicas`"),
    "a misspelt container": (change(container(name="ap")), "Did you mean app"),
    "a bad quantity": (change(container(resources={"requests": {"cpu": "lots"}})), "not a quantity"),
    "a request above its limit": (change(container(resources={"limits": {"cpu": "1m"}})), "than its limit"),
    "a failed test": (change([{"op": "test", "path": f"{CONTAINER}/name", "value": "x"}], "json"), "its test of"),
    "an index past the end": (change([{"op": "remove", "path": f"{CONTAINER[:-1]}7/ports"}], "json"), "not a valid"),
    "an operation with no path": (change([{"op": "remove"}], "json"), "not a valid"),
    "a list as a merge patch": (change([], "merge"), "must be a mapping"),
    "a Job's template": (change(container(image="app:2"), kind="Job", name="batch"), "immutable"),
    "a pod's spec": (change(container(resources=None)["spec"]["template"], kind="Pod", name="bare"), "immutable"),
    "a selector": (change({"spec": {"selector": {"matchLabels": {"a": "b"}}}}), "immutable"),
    "both bounds of a budget": (change({"spec": {"maxUnavailable": 1}}, kind=PDB), "cannot both"),
    "a minimum above the maximum": (change({"spec": {"minReplicas": 99}}, kind=HPA), "above maxReplicas"),
}


@pytest.mark.parametrize(("changes", "said"), REFUSED.values(), ids=REFUSED)
def test_refused(changes, said):
    with pytest.raises(InputError, match=said):
        apply(CLUSTER, changes)
