"""The report must agree with the real controllers on every recorded case."""

import re
from collections import Counter

import pytest

from tests.support.recorded import cluster_of_case, each_case
from whyscale.api.explain import explain


def by_key(entries):
    return {f"{entry.namespace}/{entry.name}": entry for entry in entries}


def without_taint_names(text):
    """Whether a message names the taint depends on the patch release, and naming it splits the counts."""
    counts = Counter()
    for part in re.split(r"[:,.](?: |$)", re.sub(r"untolerated taint( \{.*?\}|\(s\))", "taint", text or "")):
        number, reason = re.fullmatch(r"(\d+ )?(.*)", part).groups()
        counts[reason] += int(number or 1)
    return counts


@each_case("scheduling")
def test_scheduling(case):
    real = case["expected"]
    pod = by_key(explain(cluster_of_case(case)).pending_pods)[real["pod"]]
    assert (sorted(pod.fits), pod.message) == (real["fits"], real["message"])


@each_case("scale-down")
def test_scale_down(case):
    nodes = {node.name: node for node in explain(cluster_of_case(case)).nodes}
    for name, real in case["expected"]["nodes"].items():
        node = nodes[name]
        assert node.removable == real["removable"] == (not node.blockers), name
        for field, recorded in (("reason", "reason"), ("pod_reason", "podReason"), ("pod", "pod")):
            if real.get(recorded):
                assert getattr(node.blockers[0], field) == real[recorded], name
        if real.get("utilization") is not None:
            assert node.utilization == pytest.approx(real["utilization"], abs=1e-6), name


@each_case("scale-up")
def test_scale_up(case):
    report, real = explain(cluster_of_case(case)), case["expected"]
    assert sum(report.scale_up.values()) == real["nodesAdded"]
    assert report.scale_up == real.get("increase", report.scale_up)
    pods = by_key(report.pending_pods)
    for key, recorded in real["pods"].items():
        assert pods[key].triggers_scale_up == recorded.get("triggersScaleUp", pods[key].triggers_scale_up), key
        for group, reason in recorded.get("groups", {}).items():
            assert without_taint_names(pods[key].groups[group]) == without_taint_names(reason), (key, group)


@each_case("hpa")
def test_hpa(case):
    hpas = by_key(explain(cluster_of_case(case)).hpas)
    for key, real in case["expected"]["hpas"].items():
        assert (hpas[key].desired_replicas, hpas[key].conditions) == (real["desiredReplicas"], real["conditions"])
        for position, metric in enumerate(real["currentMetrics"]):
            current = (metric.get("resource") or metric.get("containerResource") or {}).get("current", {})
            if "averageUtilization" in current:
                assert hpas[key].metrics[position].utilization == current["averageUtilization"]
