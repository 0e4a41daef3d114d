"""Clusters in the middle of something: the answer must not promise what will not happen."""

import pytest

from tests.support.builders import POOL, ZONE, explained, group, node, workload
from tests.support.evidence import AT, config_map, status, status_of

FULL = node("a"), workload("full", ["a"], cpu="3")
WAITING = workload("web", [None], cpu="3")
NO_AUTOSCALER = {"clusterAutoscaler": None}


def marked(name, minutes_ago, key="DeletionCandidateOfClusterAutoscaler", effect="PreferNoSchedule", **fields):
    return node(name, taints=[{"key": key, "value": str(int(AT) - 60 * minutes_ago), "effect": effect}], **fields)


def asked_for(target, never_joined=0, **fields):
    """The status of a group that has one node."""
    found = status_of("general", 1, **fields)
    found["health"]["cloudProviderTarget"] = target
    found["health"]["nodeCounts"]["longUnregistered"] = never_joined
    return status(found)


def flags(version="1.34", **stated):
    return {"version": version, "flags": {name.replace("_", "-"): value for name, value in stated.items()}}


NEVER_JOINED_AS_TEXT = """Cluster-autoscaler status at 2026-03-02 11:59:55 +0000 UTC:
Cluster-wide:
  Health:      Healthy (ready=1 registered=1 longUnregistered=2)
NodeGroups:
  Name:        general
  Health:      Healthy (ready=1 registered=1 longUnregistered=2 cloudProviderTarget=3 (minSize=1, maxSize=5))
  ScaleUp:     Backoff (ready=1 cloudProviderTarget=3)
"""
UPCOMING = {
    "asked for": (asked_for(3), "1.34", True),
    "never joined": (asked_for(3, never_joined=2, scale_up="Backoff"), "1.34", False),
    "never joined, in text": (config_map("cluster-autoscaler-status", status=NEVER_JOINED_AS_TEXT), "1.29", False),
    "backed off, up to 1.35": (asked_for(3, scale_up="Backoff"), "1.35", True),
    "backed off, from 1.36": (asked_for(3, scale_up="Backoff"), "1.36", False),
}


@pytest.mark.parametrize(("reported", "version", "coming"), UPCOMING.values(), ids=UPCOMING)
def test_which_nodes_are_on_their_way(reported, version, coming):
    report = explained(*FULL, WAITING, reported, clusterAutoscaler=flags(version))
    assert report.pending_pods[0].outcome == ("FitsUpcomingNode" if coming else "RemainsUnschedulable")
    assert ("1 pod will stay pending" in report.answer) != coming


@pytest.mark.parametrize(("version", "grown"), [("1.34.2", 1), ("1.34.3", 2)])
def test_aws_groups_that_differ_by_zone_id_are_balanced_only_by_releases_that_ignore_it(version, grown):
    nodes = [node(zone, zone=zone, labels={"topology.k8s.aws/zone-id": zone}) for zone in "ab"]
    report = explained(
        nodes,
        workload("web", ["a", "b", None, None], cpu="3"),
        nodeGroups=[group(zone, selector={ZONE: zone}) for zone in "ab"],
        clusterAutoscaler=flags(version, cloud_provider="aws", balance_similar_node_groups=True),
    )
    assert len(report.scale_up) == grown


def test_the_node_that_the_autoscaler_has_marked_is_the_one_that_goes():
    report = explained(node("a"), marked("b", 4), workload("web", "ab"), nodeGroups=[group()])
    assert [found.summary for found in report.nodes] == ["removable alone", "goes in 6 minutes"]


def test_a_marked_node_that_the_minimum_will_keep_is_given_no_time():
    report = explained(marked("a", 2), marked("b", 4), nodeGroups=[group(low=1)])
    assert [found.summary for found in report.nodes] == ["removable alone", "goes in 6 minutes"]


def test_a_node_that_is_long_overdue_is_not_said_to_be_about_to_go():
    assert "overdue" in explained(marked("a", 180), nodeGroups=[group()]).nodes[0].message


def test_a_node_that_is_being_deleted_is_not_said_to_stay():
    leaving = marked("a", 1, "ToBeDeletedByClusterAutoscaler", "NoSchedule")
    assert explained(leaving, subject="node/a", nodeGroups=[group()]).answer == "Node a is already being deleted."


COOLDOWNS = {
    "the cluster's, after another group grows": (False, "general", 10),
    "a group's own, after another grows": (True, "general", 1),
    "a group's own, which restarts the timer": (True, "small", 20),
}


@pytest.mark.parametrize(("local", "pool", "minutes"), COOLDOWNS.values(), ids=COOLDOWNS)
def test_the_scale_up_that_is_about_to_happen_starts_a_cooldown(local, pool, minutes):
    busy = node("a"), node("b", pool="small"), workload("full", "ab", cpu="3"), workload("idle", ["c"], cpu="500m")
    report = explained(
        *busy,
        marked("c", 9, pool="small"),
        workload("web", [None], cpu="4", nodeSelector={POOL: pool}),
        nodeGroups=[group(), group("small")],
        clusterAutoscaler=flags(scale_down_delay_type_local=local),
    )
    assert report.nodes[2].seconds_until_removal == minutes * 60


def test_an_autoscaler_that_has_stopped_writing_its_status_is_in_the_answer():
    report = explained(node("a"), status(status_of("general", 1), ago=3 * 3600), **NO_AUTOSCALER)
    assert "last wrote its status 3 hours ago" in report.answer
    assert "status-stale" in [caveat.code for caveat in report.nodes[0].caveats]


def test_the_answer_says_when_it_knows_no_minimum():
    assert "minimums are not known" in explained(node("a")).answer
    assert "minimums" not in explained(node("a"), nodeGroups=[group()]).answer


def test_a_profile_whose_wait_is_not_published_says_so():
    report = explained(node("a"), nodeGroups=[group()], clusterAutoscaler={"profile": "gke-optimize-utilization"})
    assert [caveat.code for caveat in report.nodes[0].caveats] == ["wait-unknown"]


def test_a_pod_that_an_empty_group_may_take_is_not_given_up():
    report = explained(*FULL, workload("web", [None], nodeSelector={POOL: "gpu"}), nodeGroups=[group(), group("gpu")])
    assert "stay pending, unless the empty group gpu suits" in report.answer
    assert report.pending_pods[0].summary.startswith("No group that has nodes")


def test_autopilot_may_create_a_pool():
    report = explained(*FULL, workload("web", [None], cpu="8"), clusterAutoscaler={"profile": "gke-autopilot"})
    assert "unless Autopilot creates a pool" in report.answer


def test_a_pod_beyond_the_group_maximum_is_not_told_to_wait_for_a_later_loop():
    report = explained(*FULL, workload("web", [None, None], cpu="3"), nodeGroups=[group(high=2)])
    assert "other pods will use up the nodes" in report.pending_pods[1].summary


def test_a_pool_that_will_grow_says_so():
    assert explained(*FULL, WAITING, subject="pool/general").answer.endswith("and 1 will be added.")


@pytest.mark.parametrize("subject", ["node/b", "pod/web-0", "pool/general"])
def test_with_no_autoscaler_no_subject_is_promised_anything(subject):
    report = explained(*FULL, node("b", cpu="1"), WAITING, subject=subject, **NO_AUTOSCALER)
    assert " would " in report.answer


def test_an_empty_zone_of_a_gke_pool_has_the_nodes_of_its_other_zones():
    url = "https://www.googleapis.com/compute/v1/projects/p/zones/{}/instanceGroups/gke-prod-{}-grp".format
    groups = (
        status_of(url(zone, name), nodes, low=0)
        for zone, name, nodes in (("a", "web-1111", 1), ("b", "web-2222", 0), ("b", "gpu-web-3333", 0))
    )
    tied = workload("web", [None], nodeSelector={ZONE: "b"})
    report = explained(node("gke-prod-web-1111-x", pool="web"), tied, status(*groups), **NO_AUTOSCALER)
    assert sorted(report.pending_pods[0].groups.values())[::2] == ["Fits", "not ready for scale-up"]
    assert list(report.scale_up.values()) == [1]


def test_an_empty_node_that_a_pending_pod_will_fill_says_why_it_counts_as_busy():
    assert explained(node("a"), WAITING).nodes[0].summary == "above threshold with pending pods"


def test_quantities_beyond_64_bits_do_not_stop_the_report():
    report = explained(node("a"), node("vast", cpu="1E"), workload("typo", ["a", "a", None], cpu="1E", memory="7Ei"))
    assert report.pending_pods[0].outcome == "RemainsUnschedulable"


def test_the_header_names_no_release_that_nothing_revealed():
    assert explained(status(status_of("general", 0)), **NO_AUTOSCALER).cluster.autoscaler == "Cluster Autoscaler"
