"""Findings, remedies, comparison and tuning."""

import json
import shlex

import msgspec
import pytest

from tests.support.builders import group, node
from tests.support.command import whyscale
from tests.support.simulation import course, csv_load, nodes, view, web

BIG = node("n1", cpu="64")


def codes(report):
    return [finding.code for finding in report.findings]


def test_the_requests_story_flaps_says_why_and_stops_with_its_remedy():
    report = whyscale("demo", "requests-not-usage", "simulate", "-o", "json").json
    counts = [step["nodes"] for step in report["steps"]]
    assert [n for n, before in zip(counts, [0, *counts], strict=False) if n != before][:5] == [3, 2, 3, 2, 3]
    (finding,) = report["findings"]
    assert finding["code"] == "node-flapping"
    assert "replica 4 of default/app2" in finding["message"]
    assert "from 700Mi to 560Mi" in finding["advice"]
    after = report["comparison"]["run"]
    assert (after["findings"], after["results"]["nodesAdded"], after["steps"][-1]["nodes"]) == ([], 0, 2)


def test_the_empty_dir_story_leaves_thin_nodes_and_fewer_with_its_fix():
    report = whyscale("demo", "empty-dir", "simulate", "-o", "json").json
    (finding,) = report["findings"]
    assert finding["code"] == "fragmented-after-peak"
    assert "shared-logs" in finding["message"]
    assert len(finding["nodes"]) > 4
    assert report["comparison"]["run"]["steps"][-1]["nodes"] <= report["steps"][-1]["nodes"] - 4


def test_the_printed_patch_has_the_effect_that_was_shown(tmp_path):
    command = next(line for line in whyscale("demo", "empty-dir", "simulate").out.splitlines() if "kubectl" in line)
    shown = whyscale("demo", "empty-dir", "simulate", "-o", "json").json["comparison"]
    assert json.loads(shlex.split(command)[-1]) == shown["patches"][0]["patch"]
    (tmp_path / "fix.json").write_text(json.dumps({"schemaVersion": 1, "fixes": [{"patches": shown["patches"]}]}))
    again = whyscale("demo", "empty-dir", "simulate", "--apply", tmp_path / "fix.json", "-o", "json").json
    assert (again["comparison"]["origin"], again["comparison"]["run"]) == ("changes", shown["run"])


def test_replicas_that_flap_are_found_and_a_longer_window_is_shown_to_stop_them():
    report = view(BIG, web(["n1"] * 4)).simulate("wave:low=0.5,high=1,period=20m", duration="2h")
    assert codes(report) == ["replica-flapping"]
    assert "about every 20 minutes" in report.findings[0].message
    assert report.comparison.patches[0].patch["spec"] == {
        "behavior": {"scaleDown": {"stabilizationWindowSeconds": 1200}}
    }
    assert codes(report.comparison.run) == []


def test_following_a_daily_load_is_no_finding():
    report = view(nodes("n1", "n2"), web(["n1"] * 4 + ["n2"] * 4)).simulate("daily", duration="2d")
    assert report.results.nodes_added > 0
    assert not {"node-flapping", "replica-flapping", "scale-down-starved"} & set(codes(report))


def test_steady_growth_in_one_group_starves_scale_down_in_another(tmp_path):
    objects = nodes("n1"), node("idle", pool="other"), web(["n1"] * 4, nodeSelector=group()["selector"])
    cluster = view(*objects, nodeGroups=[group(), group("other")])
    load = csv_load(tmp_path, [(step * 480, 2 + 2 * step) for step in range(8)])
    report = cluster.simulate(load, flags={"scale-down-delay-type-local": "true"})
    assert (codes(report), codes(report.comparison.run)) == (["scale-down-starved"], [])
    assert report.comparison.run.results.node_hours < report.results.node_hours


def test_both_scenarios_meet_the_same_load():
    report = view(BIG, web(["n1"] * 4)).simulate("step:to=2", scale={"deploy/web": 20})
    assert course(report.comparison.run, "web") == [(0, 20), (300, 4), (600, 8)]


@pytest.fixture(scope="module")
def tuned():
    cluster = view(BIG, web(["n1"] * 10), kubernetesVersion="1.35")
    return cluster, cluster.simulate("wave:period=3h", duration="3h", tune="hpa/web")


def test_tuning_finds_a_cheaper_setting_that_is_no_worse(tuned):
    tuning, before, after = tuned[1].tuning, tuned[1].results, tuned[1].comparison.run.results
    assert after.replica_hours == tuning.best.replica_hours < 0.7 * before.replica_hours
    assert after.under_provisioned_seconds <= before.under_provisioned_seconds


def test_the_frontier_trades_cost_against_time_under_provisioned():
    frontier = view(BIG, web(["n1"] * 10)).simulate("spike:to=1.8", tune="deploy/web").tuning.frontier
    costs, shortages = [t.replica_hours for t in frontier], [t.under_provisioned_seconds for t in frontier]
    assert len(frontier) > 1
    assert (costs, shortages) == (sorted(set(costs)), sorted(set(shortages), reverse=True))


def test_the_tuned_patch_is_one_that_the_cluster_takes(tuned, tmp_path):
    cluster, report = tuned
    patches = msgspec.to_builtins([report.tuning.patch])
    (tmp_path / "fix.json").write_text(json.dumps({"schemaVersion": 1, "fixes": [{"patches": patches}]}))
    patched = cluster.simulate("wave:period=3h", duration="3h", apply=[tmp_path / "fix.json"]).comparison.run
    assert patched.results.replica_hours == pytest.approx(report.tuning.best.replica_hours, rel=0.1)


def test_tuning_offers_nothing_where_the_minimum_decides():
    tuning = view(BIG, web(["n1"] * 4, used="10m", scaler={"low": 4})).simulate("wave", tune="hpa/web").tuning
    assert (tuning.best, tuning.patch) == (None, None)
