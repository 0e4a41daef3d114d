"""The HPA and its workload over time."""

import pytest

from tests.support.builders import hpa, node, pod, usage, workload
from tests.support.simulation import course, csv_load, group, logged, nodes, view, web
from whyscale.cluster.scale_in import Standing, scale_in_order

BIG = node("n1", cpu="64")
QUEUE = {"type": "External", "external": {"metric": {"name": "queue"}, "target": {"type": "Value", "value": "10"}}}


def test_the_first_step_is_the_starting_state_even_if_the_first_sync_acts(tmp_path):
    report = view(BIG, web(["n1"] * 2)).simulate(csv_load(tmp_path, [(0, 2)]), duration=60)
    assert course(report, "web") == [(0, 2), (0, 4)]


def test_scale_down_waits_for_the_window(tmp_path):
    report = view(BIG, web(["n1"] * 4)).simulate(csv_load(tmp_path, [(0, 2), (600, 1)]))
    assert course(report, "web") == [(0, 4), (585 + 300, 2)]


def test_pods_that_are_starting_count_as_idle_so_the_hpa_does_not_overshoot(tmp_path):
    report = view(BIG, web(["n1"] * 2)).simulate(csv_load(tmp_path, [(0, 1), (60, 2)]), pod_start="5m")
    assert course(report, "web") == [(0, 2), (60, 4)]


def test_demand_above_the_ready_pods_requests_is_time_under_provisioned(tmp_path):
    report = view(BIG, web(["n1"] * 2)).simulate(csv_load(tmp_path, [(0, 1), (60, 3)]), pod_start=100)
    assert report.results.under_provisioned_seconds == 100


def test_a_cpu_limit_hides_demand_from_the_hpa_and_slows_it(tmp_path):
    objects = web(["n1"] * 2)
    load = csv_load(tmp_path, [(0, 8)])
    unlimited = course(view(BIG, objects).simulate(load), "web")
    for found in objects[0][2:]:
        found["spec"]["containers"][0]["resources"]["limits"] = {"cpu": "1"}
    limited = course(view(BIG, objects).simulate(load), "web")
    assert (unlimited[-1], limited[-1]) == ((30, 16), (90, 16))


def test_memory_is_mostly_fixed_so_doubling_the_load_adds_a_fifth():
    objects = workload("web", ["n1"] * 10, memory="100Mi")
    scaler = hpa("web", high=40, resource="memory")
    report = view(BIG, objects, usage(objects, memory="50Mi"), scaler).simulate("step:to=2")
    assert course(report, "web")[1] == (600, 12)


def test_pods_of_another_owner_that_the_selector_matches_share_the_load(tmp_path):
    canary = pod("canary", "n1", labels={"app": "web"}, cpu="1")
    report = view(BIG, web(["n1"]), canary, usage([canary], cpu="500m")).simulate(csv_load(tmp_path, [(0, 1)]))
    assert course(report, "web") == [(0, 1)]


def test_usage_can_come_from_the_status_alone():
    scaler = hpa("web")
    current = {"type": "Resource", "resource": {"name": "cpu", "current": {"averageUtilization": 50}}}
    scaler["status"] = {"currentReplicas": 2, "desiredReplicas": 2, "currentMetrics": [current]}
    deployment = workload("web", [None] * 2, cpu="2")[0]
    report = view(deployment, scaler, completeInput=None, nodeGroups=None).simulate("step:to=2")
    assert course(report, "web") == [(0, 2), (600, 4)]
    assert (report.results.node_hours, report.notes[0].code) == (None, "no-nodes")


def test_an_hpa_with_no_usage_is_held_and_said_to_be():
    report = view(BIG, workload("web", ["n1"] * 3), hpa("web"), completeInput=None).simulate()
    assert course(report, "web") == [(0, 3)]
    assert "no-usage" in [note.code for note in report.notes]


def test_a_value_target_does_not_run_away_under_todays_usage():
    value = {"apiVersion": "external.metrics.k8s.io/v1beta1", "kind": "ExternalMetricValue"}
    value |= {"metricName": "queue", "value": "20"}
    cluster = view(BIG, workload("web", ["n1"] * 2), hpa("web", metrics=[QUEUE]), value)
    report = cluster.simulate()
    assert course(report, "web") == [(0, 2), (0, 4)]
    assert "value-target" in [note.code for note in report.notes]


def test_a_long_hold_is_logged_with_its_reason(tmp_path):
    report = view(BIG, web(["n1"] * 2, scaler={"high": 2})).simulate(csv_load(tmp_path, [(0, 5), (1800, 1)]))
    hold = next(entry for entry in logged(report, "hold") if "HPA" in entry.message)
    assert (hold.seconds, hold.until) == (0, 1785 + 300)
    assert "asks for 10, but maxReplicas is 2" in hold.message


def test_pods_that_find_no_node_stay_pending_and_the_log_says_why(tmp_path):
    cluster = view(nodes("n1"), web(["n1"] * 4), nodeGroups=[group(low=1, high=1)])
    report = cluster.simulate(csv_load(tmp_path, [(0, 3)]), duration="1h")
    assert course(report, "pending_pods") == [(0, 0), (0, 2)]
    assert report.results.pending_pod_minutes == 120
    assert any("at its maximum size" in entry.message for entry in logged(report, "hold"))


COST = "controller.kubernetes.io/pod-deletion-cost"
FIRST_TO_GO = {
    "a pod with no node": ([("n1", 100, None), (None, None, None)], 1),
    "a pod that is not ready": ([("n1", 100, None), ("n2", None, None)], 1),
    "the lower deletion cost, whatever the crowding": ([("n1", 100, None), ("n1", 100, None), ("n2", 100, "-5")], 2),
    "a pod on the most crowded node": ([("n1", 1, None), ("n2", 100, None), ("n2", 9000, None)], 1),
    "the one that has been ready for the shortest time": ([("n1", 9000, None), ("n2", 100, None)], 1),
}


@pytest.mark.parametrize(("pods", "first"), FIRST_TO_GO.values(), ids=FIRST_TO_GO)
def test_scale_in_order(pods, first):
    made = [pod(f"p{i}", on, annotations=cost and {COST: cost}) for i, (on, _, cost) in enumerate(pods)]
    cluster = view(nodes("n1", "n2"), made)._cluster
    standings = [
        Standing(found, on, found.phase, None if age is None else -age)
        for found, (on, age, _) in zip(cluster.pods, pods, strict=True)
    ]
    assert scale_in_order(standings, 0)[0].name == f"p{first}"
