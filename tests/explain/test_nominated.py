"""A nominated pod counts for its own node alone, and the node must pass without it too."""

import pytest

from tests.support.builders import ZONE, apart, explained, node, pod

TOGETHER = {"podAffinity": apart("web", ZONE)["podAntiAffinity"]}
CASES = {
    "it repels from its node, but not from the rest of its zone": ({}, apart("web", ZONE), ["b"]),
    "it does not satisfy an affinity, since it may never arrive": ({}, TOGETHER, []),
    "its own anti-affinity is unseen by a pod with no such rules": (apart("db"), {}, ["a", "b"]),
    "but is seen by a pod that has any": (apart("db"), apart("other"), ["b"]),
}


@pytest.mark.parametrize(("its_rules", "own_rules", "fits"), CASES.values(), ids=CASES)
def test_a_nominated_pod(its_rules, own_rules, fits):
    nominated = pod("first", labels={"app": "web"}, affinity=its_rules)
    nominated["status"]["nominatedNodeName"] = "a"
    second = pod("second", labels={"app": "db"}, affinity=own_rules)
    assert explained(node("a"), node("b"), nominated, second).pending_pods[1].fits == fits
