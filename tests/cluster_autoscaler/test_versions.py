"""What differs between releases and providers. The recordings cover 1.34 only."""

import pytest

from tests.support.builders import NOW, budget, explained, group, node, pod, spread, workload

CA = "cluster-autoscaler.kubernetes.io/"
SCRATCH = [{"name": "scratch", "emptyDir": {}}]
BIG_INIT = [{"name": "init", "resources": {"requests": {"cpu": "3"}}}]


def on_candidate(**spec):
    return workload("app", ["candidate"], **spec)


def first_blocker(objects, version, profile="upstream", **flags):
    autoscaler = {"version": version, "profile": profile, "flags": {k.replace("_", "-"): v for k, v in flags.items()}}
    nodes = node("candidate"), node("spare", cpu="64")
    verdict = explained(*nodes, objects, clusterAutoscaler=autoscaler, nodeGroups=[group()]).nodes[0]
    return verdict.blockers and (verdict.blockers[0].pod_reason or verdict.blockers[0].reason)


CHANGES = {
    "a node exactly at the threshold": (on_candidate(cpu="2"), "1.34.2", "NotUnderutilized", "1.34.3", []),
    "the same, backported": (on_candidate(cpu="2"), "1.32.5", "NotUnderutilized", "1.32.6", []),
    "a backport does not reach the next line's older patches": (
        on_candidate(cpu="2"),
        "1.33.3",
        "NotUnderutilized",
        "1.33",
        [],
    ),
    "init containers in utilization": (on_candidate(initContainers=BIG_INIT), "1.28", [], "1.29", "NotUnderutilized"),
    "a memory-backed emptyDir": (
        on_candidate(volumes=[{"name": "shm", "emptyDir": {"medium": "Memory"}}]),
        *("1.26", "LocalStorageRequested", "1.27", []),
    ),
    "naming the volumes that may be lost": (
        on_candidate(volumes=SCRATCH, annotations={CA + "safe-to-evict-local-volumes": "scratch"}),
        *("1.25.1", "LocalStorageRequested", "1.25.2", []),
    ),
    "safe-to-evict under a spent budget": (
        [on_candidate(annotations={CA + "safe-to-evict": "true"}), budget("app", maxUnavailable=0)],
        *("1.28", "NotEnoughPdb", "1.29", []),
    ),
    "local storage against safe-to-evict false": (
        on_candidate(volumes=SCRATCH, annotations={CA + "safe-to-evict": "false"}),
        *("1.28", "LocalStorageRequested", "1.29", "NotSafeToEvictAnnotation"),
    ),
    "budgets were tested after every other pod": (
        [on_candidate(), budget("app", maxUnavailable=0), pod("bare", "candidate")],
        *("1.28", "NotReplicated", "1.29", "NotEnoughPdb"),
    ),
    "an old kube-system pod": (on_candidate(namespace="kube-system"), "1.32", "UnmovableKubeSystemPod", "1.33", []),
    "on-completion": (
        on_candidate(annotations={CA + "safe-to-evict": "on-completion"}),
        *("1.35", [], "1.36", "BlockedByOnCompletionPod"),
    ),
}


@pytest.mark.parametrize(("objects", "old", "before", "new", "after"), CHANGES.values(), ids=CHANGES)
def test_a_change_starts_at_its_release(objects, old, before, new, after):
    assert first_blocker(objects, old) == before
    assert first_blocker(objects, new) == after


@pytest.mark.parametrize(
    ("profile", "version", "blocker"),
    [
        ("upstream", "1.34", "LocalStorageRequested"),
        ("gke", "1.21", "LocalStorageRequested"),
        ("gke", "1.22", []),
        ("gke-autopilot", "1.34", []),
        ("aks", "1.34", []),
    ],
)
def test_local_storage_by_provider(profile, version, blocker):
    assert first_blocker(on_candidate(volumes=SCRATCH), version, profile) == blocker


def test_a_stated_flag_wins_over_the_provider():
    blocker = first_blocker(on_candidate(volumes=SCRATCH), "1.34", "aks", skip_nodes_with_local_storage=True)
    assert blocker == "LocalStorageRequested"


@pytest.mark.parametrize(
    ("version", "removable"), [("1.32.2", False), ("1.32.3", True), ("1.34.3", True), ("1.34.4", False)]
)
def test_whether_the_candidate_still_counts_as_a_zone(version, removable):
    app = workload("app", ["a", "b"], topologySpreadConstraints=spread("app"))
    report = explained(
        node("a"), node("b", zone="b"), app, clusterAutoscaler={"version": version}, nodeGroups=[group()]
    )
    assert report.nodes[0].removable is removable


@pytest.mark.parametrize(("version", "ratio"), [("1.20", 0.25), ("1.21", 0.5)])
def test_ignored_daemon_sets_leave_the_denominator(version, ratio):
    autoscaler = {"version": version, "flags": {"ignore-daemonsets-utilization": True}}
    objects = node("a"), workload("agent", ["a"], "DaemonSet", cpu="2"), workload("app", ["a"], cpu="1")
    assert explained(*objects, clusterAutoscaler=autoscaler).nodes[0].utilization == ratio


def test_a_newer_release_is_treated_as_the_newest_and_said_to_be():
    objects = node("a"), node("b"), workload("app", ["a"], cpu="2")
    report = explained(*objects, clusterAutoscaler={"version": "1.50"}, kubernetesVersion="1.50", now=NOW)
    assert report.nodes[0].removable
    said = [assumption.message for assumption in report.assumptions]
    assert "Cluster Autoscaler 1.50 behaves like 1.36, the newest release that whyscale knows" in said
    assert "Kubernetes 1.50 behaves like 1.37, the newest release that whyscale knows" in said
