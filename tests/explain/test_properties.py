"""What must hold on any cluster."""

import random

import pytest

from tests.support import plain_scheduler
from tests.support.builders import cluster_of, explained
from tests.support.random_clusters import random_cluster
from whyscale.cluster.testimony import Testimony
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.forecast import run_to_rest
from whyscale.cluster_autoscaler.scale_down import judge_node
from whyscale.cluster_autoscaler.triage import begin_loop
from whyscale.explain.analysis import Analysis
from whyscale.render.data import json_chunks
from whyscale.scheduler.placement import Placement

seeds = pytest.mark.parametrize("seed", range(60))


def plain(objects):
    nodes = {found["metadata"]["name"]: found for found in objects if found["kind"] == "Node"}
    pods = {f"default/{found['metadata']['name']}": found for found in objects if found["kind"] == "Pod"}
    return nodes, pods, [(pod, nodes[pod["spec"]["nodeName"]]) for pod in pods.values() if "nodeName" in pod["spec"]]


@seeds
def test_object_order_never_changes_a_byte(seed):
    objects, settings = random_cluster(seed)
    shuffled = random.Random(seed).sample(objects, len(objects))
    assert list(json_chunks(explained(shuffled, **settings))) == list(json_chunks(explained(objects, **settings)))


@seeds
def test_pending_pods_fit_exactly_where_the_plain_filters_say(seed):
    objects, settings = random_cluster(seed)
    nodes, pods, placed = plain(objects)
    for report in explained(objects, **settings).pending_pods:
        pod = pods[f"default/{report.name}"]
        assert report.fits == [
            name for name, node in nodes.items() if plain_scheduler.fits(pod, node, nodes.values(), placed)
        ]
        assert report.fits or sum(refusal.nodes for refusal in report.refusals) >= len(nodes)


@seeds
def test_each_claimed_move_passes_the_plain_filters(seed):
    objects, settings = random_cluster(seed)
    objects = [found for found in objects if found["kind"] != "Pod" or "nodeName" in found["spec"]]
    # This release takes the candidate out of the snapshot, as the replay below does.
    cluster = cluster_of(objects, **settings | {"clusterAutoscaler": {"version": "1.34.1"}})
    nodes, pods, placed = plain(objects)
    for verdict in Analysis(cluster, Testimony()).nodes:
        others = [node for name, node in nodes.items() if name != verdict.node.name]
        left = [(pod, node) for pod, node in placed if node is not nodes[verdict.node.name]]
        assert not verdict.removable or sorted(pod.key for pod, _ in verdict.moves) == [
            pod.key for pod in verdict.to_move
        ]
        for pod, at in verdict.moves:
            target = nodes[cluster.nodes[at].name]
            assert target in others
            assert plain_scheduler.fits(pods[pod.key], target, others, left)
            left.append((pods[pod.key], target))


@seeds
def test_a_removable_node_has_no_blocker_and_no_node_is_counted_twice(seed):
    objects, settings = random_cluster(seed)
    report = explained(objects, **settings)
    for node in report.nodes:
        assert node.removable == (not node.blockers) == (node.action == "delete")
    held = [name for cause in report.causes for name in cause.nodes]
    assert len(held) == len(set(held))


@seeds
def test_trials_leave_no_trace(seed):
    objects, settings = random_cluster(seed)
    cluster = cluster_of(objects, **settings)
    fleet = Fleet(Placement(cluster))

    def verdicts():
        found = [judge_node(fleet, at, cluster_unhealthy=False) for at in range(len(cluster.nodes))]
        return found, dict(fleet.sizes), dict(fleet.placement.node_of), fleet.placement.free("cpu").tolist()

    before = verdicts()
    with fleet.placement.trial():
        run_to_rest(fleet, begin_loop(fleet, cluster.pending))
    assert verdicts() == before


@seeds
def test_the_forecast_loses_no_pod_and_keeps_every_minimum(seed):
    objects, settings = random_cluster(seed)
    cluster = cluster_of(objects, **settings)
    fleet = Fleet(Placement(cluster))
    forecast = run_to_rest(fleet, begin_loop(fleet, cluster.pending))
    assert all(pod.is_daemon or pod in fleet.placement.node_of or pod in forecast.still_pending for pod in cluster.pods)
    for group in cluster.settings.autoscaler.groups:
        assert fleet.sizes[group.name] >= min(group.min, len(group.nodes))
    assert forecast.nodes_after == len(cluster.nodes) + sum(forecast.added.values()) - len(forecast.removed)


def test_the_random_clusters_reach_every_kind_of_verdict():
    """Otherwise the properties above would hold for want of cases."""
    reports = [explained(objects, **settings) for objects, settings in map(random_cluster, range(60))]
    blockers = [blocker for report in reports for node in report.nodes for blocker in node.blockers]
    causes = {refusal.cause for blocker in blockers for refusal in blocker.refusals}
    assert causes >= {"taint", "node-selector", "host-port", "resource", "spread", "anti-affinity"}
    assert sum(node.removable for report in reports for node in report.nodes) > 50
    assert sum(bool(report.scale_up) for report in reports) > 3
