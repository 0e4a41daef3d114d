"""KEDA's own decisions, without a cluster."""

import pytest

from tests.support.builders import inventory_of
from tests.support.evidence import AT
from tests.support.scalers import CPU, KAFKA, scaled_object
from whyscale.keda.decision import Action, fallback_replicas, falls_back, is_active, poll
from whyscale.keda.hpas import hpa_for, owner_of
from whyscale.kube.decode import as_manifest
from whyscale.kube.objects.scalers import Fallback, ScaledObject


def read(**fields):
    (scaled,) = inventory_of(scaled_object("web", **fields)).of(ScaledObject)
    return scaled


def annotated(name, value="true"):
    return {"annotations": {f"autoscaling.keda.sh/{name}": value}}


IDLE = {"minReplicaCount": 3, "idleReplicaCount": 0}
ACTIVE, QUIET, FAILING = {"active": True}, {"active": False}, {"active": False, "failing": True}

# The object's fields, its replicas, its triggers, the seconds since it was active, and the step.
POLLS = {
    "activity wakes one replica": ({}, 0, ACTIVE, None, (Action.ACTIVATES, 1)),
    "or the minimum, from idle": (IDLE, 0, ACTIVE, None, (Action.ACTIVATES, 3)),
    "above zero the HPA decides": ({}, 7, ACTIVE, 0, (Action.ACTIVE, 7)),
    "the cooldown holds to its last second": ({}, 7, QUIET, 300, (Action.COOLING_DOWN, 7)),
    "then every replica goes at once": ({}, 7, QUIET, 301, (Action.DEACTIVATES, 0)),
    "an idle count is used below a minimum": (IDLE, 7, QUIET, 301, (Action.DEACTIVATES, 0)),
    "a minimum alone leaves it to the HPA": ({"minReplicaCount": 1}, 7, QUIET, 301, (Action.INACTIVE, 7)),
    "and is restored when inactive": ({"minReplicaCount": 2}, 0, QUIET, 301, (Action.RAISES_TO_MINIMUM, 2)),
    "never active, there is no cooldown": ({}, 7, QUIET, None, (Action.DEACTIVATES, 0)),
    "but for the initial one": ({"initialCooldownPeriod": 90000}, 7, QUIET, None, (Action.COOLING_DOWN, 7)),
    "which ends with the first activity": ({"initialCooldownPeriod": 90000}, 7, QUIET, 301, (Action.DEACTIVATES, 0)),
    "an error stops the drop": ({}, 7, FAILING, 301, (Action.TRIGGER_ERROR, 7)),
    "unless the fallback is zero": (
        {"fallback": {"failureThreshold": 3, "replicas": 0}},
        7,
        FAILING,
        301,
        (Action.DEACTIVATES, 0),
    ),
    "a pause freezes the count": (annotated("paused"), 7, QUIET, 301, (Action.PAUSED, 7)),
    "any word but a false pauses": (annotated("paused", "no"), 0, ACTIVE, 0, (Action.PAUSED, 0)),
    "a false does not": (annotated("paused", "False"), 0, ACTIVE, 0, (Action.ACTIVATES, 1)),
    "paused replicas set the count": (annotated("paused-replicas", "2"), 7, ACTIVE, 0, (Action.PAUSED, 2)),
    "paused scale-in blocks the drop": (annotated("paused-scale-in"), 7, QUIET, 301, (Action.SCALE_IN_PAUSED, 7)),
    "paused scale-out blocks waking": (annotated("paused-scale-out"), 0, ACTIVE, 0, (Action.SCALE_OUT_PAUSED, 0)),
}


@pytest.mark.parametrize(("fields", "current", "triggers", "ago", "step"), POLLS.values(), ids=POLLS)
def test_one_poll(fields, current, triggers, ago, step):
    last_active = None if ago is None else AT - ago
    assert poll(read(**fields), current, AT, last_active=last_active, **triggers)[:2] == step


ACTIVITY = {
    "at the activation threshold": ({}, [5], False),
    "above it": ({}, [5.5], True),
    "the default threshold is zero": ({"triggers": [{"type": "redis"}]}, [0.1], True),
    "CPU alone is always active": ({"triggers": [CPU]}, [0], True),
    "CPU does not count beside an event trigger": ({"triggers": [CPU, KAFKA]}, [90, 0], False),
    "forced": (annotated("force-activation"), [0], True),
}


@pytest.mark.parametrize(("fields", "values", "active"), ACTIVITY.values(), ids=ACTIVITY)
def test_activity(fields, values, active):
    scaled = read(**fields)
    assert is_active(scaled, zip(scaled.spec.triggers, values, strict=True)) is active


def test_fallback_begins_when_failures_exceed_the_threshold():
    assert [falls_back(Fallback(3, 5), failures) for failures in (3, 4)] == [False, True]
    assert not falls_back(None, 100)


@pytest.mark.parametrize(
    ("behavior", "from_2_and_8"),
    [
        ("static", [5, 5]),
        ("currentReplicas", [2, 8]),
        ("currentReplicasIfHigher", [5, 8]),
        ("currentReplicasIfLower", [2, 5]),
        ("scalingModifiers", [None, None]),
    ],
)
def test_the_fallback_count(behavior, from_2_and_8):
    assert [fallback_replicas(Fallback(3, 5, behavior), current) for current in (2, 8)] == from_2_and_8


def test_the_hpa_that_keda_makes():
    scaled = read(triggers=[KAFKA, CPU])
    hpa = hpa_for(scaled)
    assert (hpa.metadata.name, str(hpa.target), owner_of(hpa)) == ("keda-hpa-web", "Deployment/default/web", scaled.ref)
    assert (hpa.spec.min_replicas, hpa.spec.max_replicas) == (1, 100)
    assert [metric.type for metric in hpa.spec.metrics] == ["External", "Resource"]
    assert hpa.spec.metrics[1].resource.target.average_utilization == 60


def test_a_triggers_address_and_credentials_are_not_kept():
    trigger = {"type": "rabbitmq", "metadata": {"host": "amqp://user:secret@rabbit", "activationValue": 2}}
    assert as_manifest(read(triggers=[trigger]))["spec"]["triggers"][0]["metadata"] == {"activationValue": "2"}
