"""KEDA over time."""

import pytest

from tests.support.builders import node, workload
from tests.support.command import whyscale
from tests.support.scalers import CPU, keda_hpa, scaled_object
from tests.support.simulation import course, csv_load, logged, view, web
from whyscale.errors import UsageError

FALLBACK = {"failureThreshold": 3, "replicas": 4}
AT_60 = {"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 60}}}
PAUSED = "autoscaling.keda.sh/paused"


def consumer(replicas=1, value=10, **scaled):
    objects = workload("web", ["n1"] * replicas, cpu="100m")
    return view(node("n1"), objects, keda_hpa("web", value), scaled_object("web", **{"active": True} | scaled))


COURSES = {
    "the cooldown runs from the last active poll": ({}, [(0, 10), (100, 0)], [(0, 1), (420, 0)]),
    "the activation threshold must be exceeded": (
        {},
        [(0, 5), (100, 6), (200, 5)],
        [(0, 1), (0, 0), (120, 1), (510, 0)],
    ),
    "a burst between polls is missed": ({"pollingInterval": 300}, [(0, 0), (10, 90), (200, 0)], [(0, 1), (0, 0)]),
    "the HPA takes over from one": ({}, [(0, 0), (60, 30)], [(0, 1), (0, 0), (60, 3)]),
    "a minimum leaves scale-in to the HPA": ({"minReplicaCount": 1}, [(0, 0)], [(0, 1)]),
    "an idle count goes below the minimum": (
        {"minReplicaCount": 1, "idleReplicaCount": 0},
        [(0, 0), (60, 9)],
        [(0, 1), (0, 0), (60, 1)],
    ),
    "a pause stops the HPA": ({"annotations": {PAUSED: "true"}}, [(0, 90)], [(0, 1)]),
    "a pause may set the count": ({"annotations": {f"{PAUSED}-replicas": "2"}}, [(0, 90)], [(0, 1), (0, 2)]),
    "a failing trigger keeps it from zero": ({}, [(0, 10), (60, None)], [(0, 1)]),
    "the fallback follows the threshold": (
        {"fallback": FALLBACK},
        [(0, 10), (60, None), (600, 10)],
        [(0, 1), (105, 4), (885, 1)],
    ),
}


@pytest.mark.parametrize(("scaled", "rows", "expected"), COURSES.values(), ids=COURSES)
def test_courses(scaled, rows, expected, tmp_path):
    assert course(consumer(**scaled).simulate(csv_load(tmp_path, rows, metric="s0-kafka")), "web") == expected


def test_a_fallbacks_value_is_not_multiplied_as_if_it_were_load():
    report = consumer(4, 40, fallback=FALLBACK, failures=9).simulate("step:to=3")
    assert course(report, "web") == [(0, 4)]


def test_a_shape_on_an_empty_queue_does_not_pass_for_a_load():
    with pytest.raises(UsageError, match="no usage of default/web to multiply"):
        consumer(value=0).simulate("deploy/web=step:to=3")


def test_a_load_may_name_the_scaled_object():
    assert course(consumer().simulate("so/web=step:to=3"), "web") == [(0, 1), (600, 3)]


def test_a_constant_load_is_charted_without_the_workloads_that_have_none(tmp_path):
    load = csv_load(tmp_path, [(0, 50)], "orders", "value")
    assert "Load: s0-kafka-orders of default/orders" in whyscale("demo", "keda", "simulate", "--load", load).prose


def test_a_cooldown_that_has_begun_goes_on():
    report = consumer(value=0, active=False, last_active=200).simulate()
    assert course(report, "web") == [(0, 1), (120, 0)]
    assert "by KEDA. No trigger has been active for its cooldownPeriod" in logged(report, "rescale")[0].message


def test_tuning_patches_the_scaled_object_and_keeps_its_triggers():
    *objects, scaler = web(["n1"] * 8, used="60m", cpu="100m", scaler={"metrics": [AT_60]})
    scaler["metadata"] = keda_hpa("web", 0)[0]["metadata"]
    cluster = view(node("n1"), objects, scaler, scaled_object("web", True, triggers=[CPU]))
    report = cluster.simulate("wave:low=0.7,high=1.2,period=4h", tune="so/web", duration="4h")
    target, behavior = report.comparison.patches
    assert (target.kind, behavior.kind) == ("ScaledObject", "ScaledObject")
    assert target.patch[1] == {
        "op": "add",
        "path": "/spec/triggers/0/metadata/value",
        "value": report.tuning.best.target[:-1],
    }
    assert list(behavior.patch["spec"]) == ["advanced"]


def test_a_change_to_the_scaled_object_reaches_its_hpa(tmp_path):
    change = tmp_path / "change.yaml"
    change.write_text(
        "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web, namespace: default},"
        " spec: {scaleTargetRef: {name: web}, maxReplicaCount: 2, triggers: [{type: kafka}]}}"
    )
    report = consumer().simulate("step:to=5", apply=[str(change)])
    assert (course(report, "web")[-1][1], course(report.comparison.run, "web")[-1][1]) == (5, 2)


def test_the_demo():
    prose = whyscale("demo", "keda", "simulate").prose
    assert "default/orders: 4 → 0 replicas, by KEDA" in prose
    assert "0:29:45 default/api: 8 → 3 replicas" in prose
