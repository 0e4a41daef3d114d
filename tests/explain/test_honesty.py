"""What could make a verdict wrong is said at that verdict, and missing data is never read as none."""

import pytest

from tests.support.builders import budget, explained, flatten, group, hpa, metadata, node, pod, usage, workload

SAFE = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "true"}
STATED_FLAGS = {
    "scale-down-utilization-threshold": 0.5,
    "skip-nodes-with-local-storage": True,
    "skip-nodes-with-system-pods": True,
    "ignore-daemonsets-utilization": False,
}


def on_a(*others, **spec):
    return [node("a"), node("b"), workload("app", ["a"], **spec), *others]


def caveats(verdict):
    return [caveat.code for caveat in verdict.caveats]


NODE_CAVEATS = {
    "nothing in doubt": (on_a(), []),
    "device claims": (on_a(resourceClaims=[{"name": "gpu"}]), ["device-claims"]),
    "a compute class": ([node("a", labels={"cloud.google.com/compute-class": "spot"})], ["compute-class"]),
    "another scheduler": (on_a(schedulerName="volcano"), ["foreign-scheduler"]),
    "safe-to-evict under a spent budget": (
        on_a(budget("app", maxUnavailable=0), annotations=SAFE),
        ["eviction-refused-budget-spent"],
    ),
    "two budgets": (
        on_a(budget("app", maxUnavailable=1), budget("again", "app", maxUnavailable=1)),
        ["eviction-refused-several-budgets"],
    ),
    "a template that names its node": (on_a(nodeName="a"), ["pinned-by-name"]),
}


@pytest.mark.parametrize(("objects", "expected"), NODE_CAVEATS.values(), ids=NODE_CAVEATS)
def test_a_removable_node_carries_its_doubts(objects, expected):
    verdict = explained(objects, nodeGroups=[group()]).nodes[0]
    assert verdict.removable
    assert caveats(verdict) == expected


def test_a_placement_that_depends_on_order_says_so():
    """The small pod may take the only node that has room for the large one."""
    nodes = node("a", cpu="16"), node("b", cpu="3"), node("c", cpu="1")
    verdict = explained(
        *nodes, workload("large", ["a"], cpu="3"), workload("small", ["a"], cpu="1"), nodeGroups=[group()]
    ).nodes[0]
    assert caveats(verdict) == ["order-dependent"]


def test_a_verdict_that_an_unknown_flag_would_flip_says_so_until_the_flag_is_stated():
    objects = on_a(cpu="2400m")
    (caveat,) = explained(objects, nodeGroups=[group()]).nodes[0].caveats
    assert "flips if scale-down-utilization-threshold is 0.7" in caveat.message
    stated = {"version": "1.34", "flags": STATED_FLAGS}
    assert explained(objects, nodeGroups=[group()], clusterAutoscaler=stated).nodes[0].caveats == []


def test_a_pod_that_may_preempt_says_so():
    objects = node("a"), pod("low", "a", cpu="3"), pod("high", cpu="3", priority=5), pod("peer", cpu="3")
    high, peer = explained(*objects, nodeGroups=[group()]).pending_pods
    assert (caveats(high), caveats(peer)) == (["preemption"], [])


def test_a_random_choice_of_group_says_so():
    objects = node("a"), node("b", pool="other"), workload("app", ["a", "b", None], cpu="3")
    (report,) = explained(*objects, nodeGroups=[group(), group("other")]).pending_pods
    assert caveats(report) == ["random-group"]


def test_an_empty_group_without_a_template_is_not_ruled_out():
    (report,) = explained(node("a"), pod("big", cpu="8"), nodeGroups=[group(), group("large")]).pending_pods
    assert caveats(report) == ["template-unknown"]


def test_on_gke_a_pod_that_no_pool_takes_may_still_get_one():
    autopilot = {"profile": "gke-autopilot", "version": "1.34"}
    report = explained(node("a"), pod("big", cpu="8"), nodeGroups=[group()], clusterAutoscaler=autopilot)
    assert caveats(report.pending_pods[0]) == ["auto-provisioning"]
    assert "spare nodes are not your cost" in report.answer


def test_a_dump_with_no_stateful_sets_does_not_blame_their_pods():
    objects = [found for found in flatten(on_a(kind="StatefulSet")) if found["kind"] != "StatefulSet"]
    assert explained(objects, nodeGroups=[group()]).nodes[0].blockers[0].pod_reason == "ControllerNotFound"
    report = explained(objects, nodeGroups=[group()], completeInput=False)
    assert report.nodes[0].removable
    assert report.nodes[0].caveats[0].message.startswith("PodDisruptionBudget and StatefulSet objects were not read")
    command = next(gap.command for gap in report.gaps if gap.kind == "StatefulSet")
    assert command == "kubectl get statefulsets,horizontalpodautoscalers,poddisruptionbudgets -A -o json > more.json"


def test_a_dump_with_no_claims_does_not_strand_their_pods():
    objects = on_a(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
    assert not explained(objects, nodeGroups=[group()]).nodes[0].removable
    verdict = explained(objects, nodeGroups=[group()], completeInput=False).nodes[0]
    assert verdict.removable
    assert "PersistentVolumeClaim" in verdict.caveats[0].message


def test_nodes_without_pods_are_not_called_empty():
    report = explained(node("a"), node("b"), completeInput=False)
    assert [found.removable for found in report.nodes] == [None, None]
    assert report.forecast.nodes_after is None
    assert "None can be judged" in report.answer


def test_a_cluster_with_no_sign_of_an_autoscaler_is_told_so():
    report = explained(on_a(), clusterAutoscaler=None)
    assert "There is no sign of a node autoscaler" in report.answer
    assert "no-autoscaler" in caveats(report.nodes[0])


def test_an_hpa_without_samples_works_from_its_status_and_says_so():
    status = {
        "currentMetrics": [{"type": "Resource", "resource": {"name": "cpu", "current": {"averageUtilization": 100}}}]
    }
    (report,) = explained(on_a(hpa("app") | {"status": status}), completeInput=False).hpas
    assert (report.desired_replicas, report.metrics[0].basis) == (2, "status")
    assert "from the HPA's own status" in report.notes[0]


def test_an_hpa_whose_status_disagrees_shows_both():
    objects = on_a(hpa("app") | {"status": {"currentReplicas": 1, "desiredReplicas": 1}})
    (report,) = explained(objects, usage(objects, cpu="100m")).hpas
    assert (report.desired_replicas, report.own_word.message, report.own_word.agrees) == (2, "wants 1 replica", False)


def test_an_event_that_disagrees_is_shown_beside_our_verdict():
    event = {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": metadata("refused", "default"),
        "source": {"component": "cluster-autoscaler"},
        "involvedObject": {"kind": "Pod", "namespace": "default", "name": "waiting"},
        "reason": "NotTriggerScaleUp",
        "message": "pod didn't trigger scale-up: 1 max node group size reached",
    }
    (report,) = explained(node("a"), pod("there", "a", cpu="3"), pod("waiting", cpu="3"), event).pending_pods
    assert report.triggers_scale_up
    assert (report.own_word.agrees, report.own_word.message) == (False, event["message"])
