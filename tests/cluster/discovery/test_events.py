import json
from pathlib import Path

from tests.support.builders import inventory_of, node, pod
from tests.support.evidence import AT, event
from whyscale.cluster import discovery
from whyscale.cluster.testimony import Increase, merge

SAMPLES = Path(__file__).parents[2] / "samples" / "cluster-autoscaler"


def said(*objects):
    return discovery.testimony_of(inventory_of(*objects))


def recorded(story):
    return said(json.loads((SAMPLES / story / "events.json").read_text())["items"])


def test_recorded_events():
    big, huge = recorded("pending").pods.values()
    assert (big.state, big.scale_up) == ("triggered", (Increase("workers", 1),))
    assert (huge.state, huge.reasons) == ("refused", {"Insufficient memory": 1})
    assert [verdict.state for verdict in recorded("drain").nodes.values()] == ["removed"]


def test_a_reason_may_hold_a_comma():
    text = (
        "pod didn't trigger scale-up (it wouldn't fit if a new node is added): 2 had taint {a: b}, untolerated, 1 max"
    )
    reasons = said(event("Pod", "p", "NotTriggerScaleUp", text)).pods["default/p"].reasons
    assert reasons == {"had taint {a: b}, untolerated": 2, "max": 1}


def test_an_event_about_an_earlier_pod_of_the_same_name_is_dropped():
    current = pod("db-0")
    current["metadata"]["uid"] = "new"
    assert not said(current, event("Pod", "db-0", "NotTriggerScaleUp", "", uid="old")).pods


def test_the_later_word_wins():
    taint = {"key": "DeletionCandidateOfClusterAutoscaler", "value": str(int(AT - 90)), "effect": "PreferNoSchedule"}
    tainted = said(node("a", taints=[taint]), node("b", taints=[taint]))
    failed = said(event("Node", "a", "ScaleDownFailed", "", ago=10), event("Node", "b", "ScaleDownFailed", "", ago=99))
    merged = merge(tainted, failed)
    assert merged == merge(failed, tainted)
    assert [(one.state, one.unneeded_since) for one in merged.nodes.values()] == [
        ("removal-failed", None),
        ("unneeded", AT - 90),
    ]
