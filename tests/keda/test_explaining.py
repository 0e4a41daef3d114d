"""A ScaledObject, explained through its HPA."""

import pytest

from tests.support.builders import hpa, node, workload
from tests.support.command import saved, whyscale
from tests.support.scalers import keda_hpa, scaled_object, vpa

FALLBACK = {"failureThreshold": 3, "replicas": 6}

# Its replicas, the object, its metric's value (None: it has no HPA), the count that follows, and what is said.
ANSWERS = {
    "active": (2, scaled_object("web", True, 5), 40, 4, "is active, and its HPA scales up from 2 to 4"),
    "waking": (0, scaled_object("web", True, 900), 40, 1, "KEDA goes from 0 to 1 replica"),
    "at zero": (0, scaled_object("web", False, 900), 0, 0, "ScalingDisabled, which is normal"),
    "cooling down": (1, scaled_object("web", False, 60), 3, 1, "straight to 0 in 4 minutes"),
    "lag below the activation threshold": (3, scaled_object("web", False, 900), 3, 0, "while kafka is above 5"),
    "paused": (
        2,
        scaled_object("web", annotations={"autoscaling.keda.sh/paused-replicas": "5"}),
        None,
        5,
        "is paused at 5 replicas",
    ),
    "in fallback": (
        3,
        scaled_object("web", False, 900, failures=4, fallback=FALLBACK),
        60,
        6,
        "KEDA asks the HPA for a fallback of 6 replicas",
    ),
    "a fallback wakes it from zero": (
        0,
        scaled_object("web", False, 900, failures=4, fallback=FALLBACK),
        60,
        1,
        "KEDA asks the HPA for a fallback of 6 replicas",
    ),
    "not yet in fallback": (
        3,
        scaled_object("web", False, 900, failures=3, fallback=FALLBACK),
        30,
        3,
        "After more than 3 failures in a row",
    ),
    "no status": (2, scaled_object("web"), None, None, "cannot be judged: the input lacks its status"),
}


@pytest.mark.parametrize(("replicas", "scaled", "value", "desired", "said"), ANSWERS.values(), ids=ANSWERS)
def test_the_answer(tmp_path, replicas, scaled, value, desired, said):
    made = [] if value is None else keda_hpa("web", value)
    flags = saved(tmp_path, node("a"), workload("web", ["a"] * replicas), scaled, made)
    assert said in whyscale("explain", "scaledobject/web", *flags).prose
    document = whyscale("explain", "so/web", *flags, "-o", "json").json
    assert [found["desiredReplicas"] for found in document["scaledObjects"]] == [desired]
    assert len(document["hpas"]) == (value is not None)


def test_advice_for_its_hpa_goes_to_the_scaled_object(tmp_path):
    objects = workload("web", ["a"] * 4), scaled_object("web", True, minReplicaCount=4), keda_hpa("web", 20, low=4)
    prose = whyscale("explain", "hpa/keda-hpa-web", *saved(tmp_path, node("a"), *objects)).prose
    assert "KEDA rewrites it from ScaledObject default/web" in prose
    findings = whyscale(*saved(tmp_path, node("a"), *objects), "-o", "json").json["findings"]
    assert findings[0]["advice"].endswith(
        "default/web, from which KEDA rewrites the HPA: lower minReplicaCount towards 2"
    )


@pytest.mark.parametrize("replicas", [0, 2])
def test_a_second_hpa_on_its_target(tmp_path, replicas):
    objects = workload("web", ["a"] * replicas), scaled_object("web", True), keda_hpa("web", 20), hpa("web")
    prose = whyscale("explain", "so/web", *saved(tmp_path, node("a"), *objects)).prose
    assert "Merge their metrics into the triggers of ScaledObject default/web" in prose


GAPS = {
    "no sign of either": ([hpa("web")], set()),
    "an HPA of KEDA's": ([keda_hpa("web", 1)], {"ScaledObject"}),
    "KEDA's operator": ([workload("keda-operator", ["a"])], {"ScaledObject"}),
    "with its objects": ([keda_hpa("web", 1), scaled_object("web")], set()),
    "the VPA's recommender": ([hpa("web"), workload("vpa-recommender", ["a"])], {"VerticalPodAutoscaler"}),
    "with its objects too": ([hpa("web"), workload("vpa-recommender", ["a"]), vpa("web")], set()),
}


@pytest.mark.parametrize(("objects", "kinds"), GAPS.values(), ids=GAPS)
def test_absent_custom_resources_are_a_gap_only_where_there_are_signs(tmp_path, objects, kinds):
    flags = saved(tmp_path, node("a"), workload("web", ["a"]), objects, completeInput=False)
    gaps = {gap["kind"] for gap in whyscale(*flags, "-o", "json").json["gaps"]}
    assert gaps & {"ScaledObject", "VerticalPodAutoscaler"} == kinds


def test_the_demo():
    prose = whyscale("demo", "keda").prose
    assert "The cooldownPeriod of ScaledObject default/api (30 minutes) does nothing" in prose
    assert all(state in prose for state in ("in fallback", "cooling down", "inactive"))
    assert "Did you mean orders?" in whyscale("demo", "keda", "so/order").err
