"""Cluster Autoscaler and the scheduler over time."""

import pytest

from tests.support.builders import NOW, budget, group, node, workload
from tests.support.simulation import course, csv_load, logged, nodes, view, web

BUSY = workload("busy", ["keep"], cpu="9")
KEEP = node("keep", cpu="16")


def flags(**stated):
    return {"clusterAutoscaler": {"version": "1.34", "flags": {k.replace("_", "-"): v for k, v in stated.items()}}}


def test_a_pending_pod_waits_for_the_next_scan_and_the_boot(tmp_path):
    report = view(nodes("n1"), web(["n1"] * 4)).simulate(csv_load(tmp_path, [(0, 2), (60, 3)]), node_boot=200)
    assert course(report) == [(0, 1), (270, 2)]
    assert course(report, "pending_pods") == [(0, 0), (60, 2), (270, 0)]
    assert "for replica 5 of default/web and 1 more pod" in logged(report, "scale-up")[0].message


def test_a_node_is_paid_for_from_its_order(tmp_path):
    priced = node("n1", labels={"node.kubernetes.io/instance-type": "m"})
    cluster = view(priced, web(["n1"] * 4), instanceTypes=[{"name": "m", "offerings": [{"price": 2.0}]}])
    results = cluster.simulate(csv_load(tmp_path, [(0, 2), (1785, 3)]), duration=1790 + 3600).results
    assert results.node_hours == pytest.approx(2 + 1790 / 3600, abs=1e-4)
    assert results.cost == pytest.approx(2 * results.node_hours, abs=1e-3)


def test_empty_nodes_go_together_and_others_are_drained_one_at_a_time():
    report = view(KEEP, BUSY, nodes("e1", "e2", "t1", "t2"), workload("thin", ["t1", "t2"])).simulate()
    drains = [(entry.seconds, entry.subject) for entry in logged(report, "drain")]
    assert drains == [(610, "Node/e1"), (610, "Node/e2"), (610, "Node/t1"), (650, "Node/t2")]
    assert report.forecast.message == "It ends with 1 node, as explain forecasts."


def test_the_soft_taint_starts_the_unneeded_timer_early():
    since = {"key": "DeletionCandidateOfClusterAutoscaler", "effect": "PreferNoSchedule", "value": "1772452500"}
    report = view(KEEP, BUSY, node("e1", taints=[since]), now=NOW).simulate()
    assert logged(report, "drain")[0].seconds == 310


def test_a_group_stops_at_its_minimum():
    report = view(nodes("e1", "e2", "e3"), nodeGroups=[group(low=2)]).simulate()
    assert course(report) == [(0, 3), (645, 2)]


COOLDOWNS = {"a scale-up anywhere pauses scale-down": ("false", 910), "unless the delay is local": ("true", 610)}


@pytest.mark.parametrize(("local", "drained"), COOLDOWNS.values(), ids=COOLDOWNS)
def test_cooldown(local, drained, tmp_path):
    objects = nodes("n1"), node("idle", pool="other"), web(["n1"] * 4, nodeSelector=group()["selector"])
    cluster = view(*objects, nodeGroups=[group(), group("other")], **flags(scale_down_delay_type_local=local))
    assert logged(cluster.simulate(csv_load(tmp_path, [(0, 2), (300, 3.5)])), "drain")[0].seconds == drained


def test_a_budget_paces_a_drain():
    cluster = view(KEEP, BUSY, nodes("t1"), workload("thin", ["t1", "t1"]), budget("thin", maxUnavailable=1))
    report = cluster.simulate()
    assert (course(report), report.results.evictions) == ([(0, 2), (610 + 5 + 30 + 30, 1)], 2)


def test_a_drain_fails_if_the_budget_frees_too_slowly_and_is_tried_again():
    cluster = view(KEEP, BUSY, nodes("t1"), workload("thin", ["t1", "t1"]), budget("thin", maxUnavailable=1))
    report = cluster.simulate(pod_start="3m")
    assert [entry.action for entry in report.log if "drain" in entry.action] == ["drain", "drain-failed", "drain"]
    assert report.steps[-1].nodes == 1


def test_a_budget_follows_the_replicas(tmp_path):
    objects = KEEP, BUSY, nodes("t1"), web(["t1"]), budget("web", minAvailable=1)
    assert course(view(*objects).simulate()) == [(0, 2)]
    assert view(*objects).simulate(csv_load(tmp_path, [(0, 1)])).steps[-1].nodes == 1


def test_a_system_pod_stops_blocking_when_it_is_an_hour_old():
    young = workload("dns", ["t1"], namespace="kube-system")
    young[-1]["metadata"]["creationTimestamp"] = NOW
    report = view(KEEP, BUSY, nodes("t1"), young).simulate()
    assert logged(report, "drain")[0].seconds == 3900 + 610
    assert "explain forecasts 2: 1 node that it keeps can go" in report.forecast.message


def test_a_placeholder_pod_is_preempted_and_it_is_the_one_that_waits_for_a_node(tmp_path):
    spare = workload("spare", ["n1"], cpu="2", priority=-1)
    report = view(nodes("n1"), web(["n1"] * 2), spare).simulate(csv_load(tmp_path, [(0, 1), (60, 2)]))
    assert report.workloads[0].ready.seconds == [0, 90]
    assert "for pod default/spare-new-1" in logged(report, "scale-up")[0].message


def test_expendable_pods_neither_hold_a_node_nor_get_one():
    report = view(nodes("n1", "n2"), workload("a", ["n1"], cpu="3"), workload("b", ["n2"], cpu="3", priority=-99))
    last = report.simulate().steps[-1]
    assert (last.nodes, last.pending_pods) == (1, 1)


def test_a_deletion_that_is_under_way_is_finished():
    deleting = {"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule", "value": "1772452790"}
    report = view(KEEP, BUSY, node("t1", taints=[deleting]), workload("thin", ["t1"])).simulate()
    assert (course(report), report.results.evictions) == ([(0, 2), (35, 1)], 1)


def test_a_node_that_is_still_starting_takes_the_pending_pod_and_no_other_is_added():
    starting = node("n2", taints=[{"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}])
    starting["metadata"]["creationTimestamp"] = NOW
    report = view(nodes("n1"), starting, workload("big", ["n1", None], cpu="3")).simulate()
    assert (report.steps[-1].nodes, report.steps[-1].pending_pods, logged(report, "scale-up")) == (2, 0, [])


def test_a_pod_that_the_scheduler_had_not_tried_ends_as_forecast():
    objects = workload("big", ["n1", None], cpu="3")
    objects[-1]["status"] = {"phase": "Pending"}
    assert "2 nodes, as explain forecasts" in view(nodes("n1"), objects).simulate().forecast.message


def test_a_run_that_ends_too_soon_says_so():
    assert "still at work" in view(KEEP, BUSY, nodes("e1")).simulate(duration="5m").forecast.message


def test_a_run_says_when_an_hpa_takes_it_away_from_the_forecast():
    report = view(nodes("n1"), web(["n1"] * 4, used="1")).simulate()
    assert report.forecast.message.startswith("It ends with 2 nodes, where explain forecasts 1: HPAs rescale 1")
