"""Karpenter over time."""

import re

import pytest

from tests.karpenter.builders import PROTECTED, machine, pool, rather_apart, settings
from tests.support.builders import NOW, YESTERDAY, budget, group, node, workload
from tests.support.command import whyscale
from tests.support.recorded import cases, cluster_of_case
from tests.support.simulation import course, csv_load, logged, view, web
from whyscale.api import ClusterView
from whyscale.progress import silent


def under_karpenter(*objects, **config):
    return view(*objects, **settings(**{"nodeGroups": None} | config))


def messages(report, action):
    return [entry.message for entry in logged(report, action)]


def test_a_pending_pod_gets_the_cheapest_node_once_and_is_paid_for_from_its_launch(tmp_path):
    cluster = under_karpenter(pool(), machine("n1", "medium"), web(["n1"] * 4))
    report = cluster.simulate(csv_load(tmp_path, [(0, 2), (1800, 3)]), duration="1h", node_boot=200)
    assert course(report, "pending_pods") == [(0, 0), (1800, 2), (2000, 0)]
    assert "launches 1 small (0.1 an hour) for replica 5 of default/web" in messages(report, "scale-up")[0]
    assert course(report)[:2] == [(0, 1), (2000, 2)]


def test_an_empty_node_waits_out_consolidate_after_and_the_recheck():
    report = under_karpenter(pool(consolidateAfter="20m"), machine("n1", last_pod=NOW)).simulate()
    assert [entry.seconds for entry in logged(report, "drain")] == [1215]
    assert "must go 20 minutes with no pod" in messages(report, "hold")[0]
    assert report.forecast.message == "It ends with 0 nodes, as explain forecasts."


def test_a_pod_event_starts_the_wait_again(tmp_path):
    cluster = under_karpenter(pool(consolidateAfter="20m"), machine("n1", "large", last_pod=NOW), web(["n1"]))
    report = cluster.simulate(csv_load(tmp_path, [(0, 0.5), (600, 1)]))
    assert logged(report, "drain")[0].seconds == 600 + 1215


def test_a_node_is_drained_only_once_its_cheaper_replacement_is_ready():
    report = under_karpenter(pool(), machine("n1", "large"), workload("app", ["n1"], cpu="1")).simulate(duration="1h")
    assert course(report) == [(0, 1), (135, 2), (170, 1)]
    assert messages(report, "drain") == ["Karpenter replaces n1 (0.36 an hour): its 1 pod fits with one cheaper node."]
    assert report.results.cost == pytest.approx((0.36 * 170 + 0.1 * 3585) / 3600, abs=1e-4)
    assert (report.results.pending_pod_minutes, report.results.evictions) == (0, 1)


def test_a_budget_lets_nodes_go_one_at_a_time_once_its_window_has_ended():
    closed = {"nodes": "0", "schedule": "0 12 * * *", "duration": "30m"}
    report = under_karpenter(pool(budgets=[{"nodes": "1"}, closed]), machine("n1"), machine("n2")).simulate()
    assert [entry.seconds for entry in logged(report, "drain")] == [1815, 1865]
    assert "It opens at 2026-03-02T12:30:00Z" in messages(report, "hold")[0]


def test_a_pdb_paces_a_drain():
    app = [workload("app", ["n1", "n1"], cpu="100m"), budget("app", maxUnavailable=1)]
    keep = workload("keep", ["n2"], annotations=PROTECTED)
    report = under_karpenter(pool(), machine("n1"), machine("n2"), app, keep).simulate()
    assert course(report) == [(0, 2), (15 + 5 + 30 + 30, 1)]


def test_protection_for_a_while_runs_out():
    job = workload("app", ["n1"], cpu="1", annotations={"karpenter.sh/do-not-disrupt": "25h"})
    report = under_karpenter(pool(), machine("n1", "large"), job).simulate()
    assert logged(report, "drain")[0].seconds == 3615


def test_the_log_names_the_preference_that_keeps_a_node():
    app = workload("app", ["n1", "n2"], affinity=rather_apart("app"))
    report = under_karpenter(pool(), machine("n1"), machine("n2"), app).simulate()
    assert ["treats its preference as a rule" in said for said in messages(report, "hold")] == [True, True]


def test_the_log_says_why_a_pod_gets_no_node():
    report = under_karpenter(pool(), workload("huge", [None], cpu="64")).simulate()
    assert "NodePool default comes closest" in messages(report, "hold")[0]


def test_an_expired_node_goes_with_no_replacement_first():
    made, claim = machine("n1")
    claim |= {"spec": {"expireAfter": "25h"}, "metadata": claim["metadata"] | {"creationTimestamp": YESTERDAY}}
    report = under_karpenter(pool(), made, claim, workload("app", ["n1"], cpu="1")).simulate()
    assert course(report, "pending_pods") == [(0, 0), (3605, 1), (3720, 0)]
    assert "expireAfter" in messages(report, "drain")[0]


@pytest.mark.parametrize("registered", [True, False])
def test_a_node_that_is_starting_is_waited_for(registered):
    made, claim = machine("n1", taints=[{"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}])
    del made["metadata"]["labels"]["karpenter.sh/initialized"]
    claim["metadata"]["creationTimestamp"] = NOW
    report = under_karpenter(pool(), [made] * registered, claim, workload("app", [None], cpu="1")).simulate()
    assert (course(report, "pending_pods"), messages(report, "scale-up")) == ([(0, 1), (120, 0)], [])
    assert report.steps[-1].nodes == 1


def test_without_a_catalogue_nodes_are_deleted_but_not_replaced():
    app = workload("app", ["n1", "n2"], cpu="100m")
    report = under_karpenter(pool(), machine("n1", "large"), machine("n2", "large"), app, instanceTypes=[]).simulate()
    assert (report.steps[-1].nodes, report.results.nodes_added, report.results.cost) == (1, 0, None)
    assert [note.code for note in report.notes] == ["no-catalogue"]


def test_without_node_pools_nothing_moves():
    report = view(node("k1", labels={"karpenter.sh/nodepool": "default"})).simulate()
    assert (course(report), report.notes[0].code) == ([(0, 1)], "no-node-pools")


def test_each_autoscaler_removes_its_own_nodes():
    both = {"clusterAutoscaler": {"version": "1.34"}, "nodeGroups": [group(low=1)]}
    report = under_karpenter(pool(), machine("k1"), node("c1"), node("c2"), **both).simulate()
    assert [(entry.seconds, entry.subject) for entry in logged(report, "drain")] == [(15, "Node/k1"), (610, "Node/c1")]
    assert report.forecast.message == "It ends with 1 node, as explain forecasts."


def test_it_moves_no_pod_to_a_node_that_the_other_autoscaler_is_deleting():
    both = {"clusterAutoscaler": {"version": "1.34"}, "nodeGroups": [group(low=0)]}
    own = [pool(consolidateAfter="10m"), machine("k1", last_pod=NOW), workload("app", ["k1"], cpu="1")]
    report = under_karpenter(own, node("c1"), **both).simulate()
    assert ([entry.subject for entry in logged(report, "drain")], report.results.evictions) == (["Node/c1"], 0)


def test_an_unlaunched_claim_is_named():
    claim = machine("stuck")[1] | {"status": {}}
    report = under_karpenter(pool(), machine("n1"), claim).simulate()
    assert "claim-stuck has not launched" in report.notes[0].message


@pytest.mark.parametrize("case", cases("karpenter")[::4], ids=lambda case: case["name"])
def test_at_rest_it_ends_as_forecast_or_says_why_not(case):
    forecast = ClusterView(cluster_of_case(case), silent).simulate(duration="26h").forecast
    assert forecast.nodes_reached == forecast.nodes_forecast or re.search(r"forecasts \d+: \w", forecast.message)


def test_the_demo_flaps_and_stops_with_a_longer_consolidate_after():
    prose = whyscale("demo", "karpenter", "simulate").prose
    assert "Raise consolidateAfter of NodePool default" in prose
    assert "The change ends node-flapping" in prose
