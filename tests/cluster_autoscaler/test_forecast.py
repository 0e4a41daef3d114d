"""Where the cluster ends up, and when."""

from datetime import datetime

import pytest

from tests.support.builders import NOW, budget, explained, group, metadata, node, workload

NOW_SECONDS = int(datetime.fromisoformat(NOW).timestamp())


def after(*objects, low=0, high=100, **config):
    return explained(*objects, nodeGroups=[group(low=low, high=high)], **config).forecast.nodes_after


def tainted(name, key, minutes_ago, effect="PreferNoSchedule"):
    return node(name, taints=[{"key": key, "value": str(NOW_SECONDS - 60 * minutes_ago), "effect": effect}])


def test_nodes_removable_alone_are_not_removable_together():
    report = explained(
        [node(name) for name in "abcd"], workload("app", list("abcd"), cpu="1500m"), nodeGroups=[group()]
    )
    assert all(found.removable for found in report.nodes)
    assert report.forecast.nodes_after == 2
    assert sorted(found.summary for found in report.nodes) == ["removable"] * 2 + ["removable alone"] * 2


@pytest.mark.parametrize(("gates", "nodes"), [([], 1), ([{"name": "quota"}], 0)])
def test_a_pod_that_the_scheduler_has_yet_to_try_keeps_a_node_unless_it_is_gated(gates, nodes):
    *owners, untried = workload("app", [None], schedulingGates=gates)
    assert after(node("a"), owners, untried | {"status": {"phase": "Pending"}}) == nodes


def test_it_stops_at_the_group_minimum():
    assert after([node(name) for name in "abcd"], low=3) == 3


def test_it_stops_at_the_cluster_minimum():
    assert (
        after([node(name) for name in "abcd"], clusterAutoscaler={"version": "1.34", "flags": {"cores-total": "7:99"}})
        == 2
    )


def test_a_budget_of_one_recovers_between_drains():
    assert after([node(name) for name in "abc"], workload("app", list("abc")), budget("app", maxUnavailable=1)) == 1


def test_a_drain_that_the_eviction_api_refuses_frees_nothing():
    budgets = budget("app", maxUnavailable=1), budget("again", "app", maxUnavailable=1)
    assert after(node("a"), node("b"), workload("app", ["a", "b"]), *budgets) == 2


def test_it_adds_nodes_over_several_loops_and_then_stops_at_the_maximum():
    full = [node("a"), node("b", pool="ssd"), workload("full", ["a", "b"], cpu="3")]
    wanted = [workload(pool, [None] * 3, cpu="3", nodeSelector=group(pool)["selector"]) for pool in ("general", "ssd")]
    report = explained(full, wanted, nodeGroups=[group(), group("ssd", high=2)])
    assert len(report.scale_up) == 1
    assert report.forecast.nodes_after == 2 + 3 + 1
    assert "2 pods will stay pending" in report.answer


def test_a_node_being_deleted_goes_and_its_pods_need_a_home():
    leaving = tainted("a", "ToBeDeletedByClusterAutoscaler", 1, "NoSchedule")
    assert after(leaving, node("b"), workload("app", ["a", "b"], cpu="1")) == 1
    assert after(leaving, node("b"), workload("app", ["a", "b"], cpu="3")) == 2


@pytest.mark.parametrize(("minutes_ago", "said"), [(4, "expected to go in about 6 minutes"), (15, "due to go")])
def test_the_soft_taint_dates_the_removal(minutes_ago, said):
    report = explained(tainted("a", "DeletionCandidateOfClusterAutoscaler", minutes_ago), nodeGroups=[group()])
    assert said in report.nodes[0].message


def test_a_recent_scale_up_delays_the_removal():
    event = {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": metadata("scaled", "kube-system"),
        "source": {"component": "cluster-autoscaler"},
        "involvedObject": {"kind": "ConfigMap", "name": "cluster-autoscaler-status"},
        "reason": "ScaledUpGroup",
        "message": "Scale-up: setting group general size to 2 instead of 1 (max: 5)",
        "lastTimestamp": "2026-03-02T11:58:00Z",
    }
    found = explained(tainted("a", "DeletionCandidateOfClusterAutoscaler", 9), event, nodeGroups=[group()]).nodes[0]
    assert found.seconds_until_removal == 8 * 60
    assert "pauses for another 8 minutes after the last scale-up" in found.message
