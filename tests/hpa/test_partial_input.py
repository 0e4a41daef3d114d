"""Verdicts where samples, pods or the target are not in the input."""

import pytest

from tests.support.builders import cluster_of, hpa, pod, usage, workload
from whyscale.hpa import HpaJudge, judge_hpas
from whyscale.hpa.verdict import Fault, Why

WEB = workload("web", ["n"] * 4)
ROLLOUT = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "name": "web"}


def saying(percent=None, replicas=4, conditions=(), **spec):
    current = {"type": "Resource", "resource": {"name": "cpu", "current": {"averageUtilization": percent}}}
    status = {
        "currentReplicas": replicas,
        "desiredReplicas": replicas,
        "currentMetrics": [current] if percent else [],
        "conditions": [{"type": kind, "reason": reason} for kind, reason in dict(conditions).items()],
    }
    return hpa("web", **spec) | {"status": status}


def judged(*objects, complete=False):
    return judge_hpas(cluster_of(*objects, completeInput=complete))[-1]


def aimed_at(api_version, kind="Deployment"):
    return {"scaleTargetRef": {"apiVersion": api_version, "kind": kind, "name": "web"}}


FAILING = {"ScalingActive": "FailedGetResourceMetric"}
CASES = {
    "the status stands in for samples": ([WEB, saying(75)], Why.SCALES_UP, 6, "status"),
    "and for the pods": ([WEB[0], saying(75)], Why.SCALES_UP, 6, "status"),
    "and for the target": ([saying(75)], Why.SCALES_UP, 6, "status"),
    "even beside other Deployments": ([workload("db", ["n"]), saying(75)], Why.SCALES_UP, 6, "status"),
    "samples win over it": ([WEB, usage(WEB, "25m"), saying(75)], Why.SCALES_DOWN, 2, "samples"),
    "but not other pods' samples": ([WEB, usage([pod("db", "n")]), saying(75)], Why.SCALES_UP, 6, "status"),
    "a value from before a rescale is not applied twice": ([WEB, saying(100, replicas=2)], Why.POD_COUNT, 4, "status"),
    "pending pods still count": ([workload("web", ["n", "n", None, None]), saying(80)], Why.CORRECTION, 4, "status"),
    "a tiny request loses no precision": (
        [workload("web", ["n"] * 4, cpu="1m"), saying(52)],
        Why.WITHIN_TOLERANCE,
        4,
        "status",
    ),
    "a reported failure": ([WEB, saying(conditions=FAILING)], Why.METRICS_FAILED, 4, "status"),
    "a stale value beside it": ([WEB, saying(75, conditions=FAILING)], Why.METRICS_FAILED, 4, "status"),
    "neither samples nor status": ([WEB, hpa("web")], Why.CANNOT_TELL, None, "unknown"),
    "equal bounds leave one answer": ([WEB, hpa("web", low=4, high=4)], Why.CANNOT_TELL, 4, "unknown"),
    "a missing request needs no samples": (
        [workload("web", ["n"], cpu=None), hpa("web")],
        Why.METRICS_FAILED,
        1,
        "samples",
    ),
    "an uncaptured target is not a missing one": ([hpa("web")], Why.CANNOT_TELL, None, "unknown"),
    "a custom resource": ([saying(25, scaleTargetRef=ROLLOUT)], Why.SCALES_DOWN, 2, "status"),
    "one that the controller cannot read": (
        [saying(scaleTargetRef=ROLLOUT, conditions={"AbleToScale": "FailedGetScale"})],
        Why.NO_TARGET,
        None,
        "unknown",
    ),
    "a DaemonSet has no scale": ([hpa("web", **aimed_at("apps/v1", "DaemonSet"))], Why.NO_TARGET, None, "unknown"),
    "a group that is gone": ([WEB, hpa("web", **aimed_at("extensions/v1beta1"))], Why.NO_TARGET, None, "unknown"),
    "unless the status shows it working": (
        [WEB, saying(50, **aimed_at("extensions/v1beta1"))],
        Why.WITHIN_TOLERANCE,
        4,
        "status",
    ),
    "a rival that the files lack": (
        [WEB, saying(75, conditions={"ScalingActive": "AmbiguousSelector"})],
        Why.AMBIGUOUS_SELECTOR,
        4,
        "status",
    ),
}


@pytest.mark.parametrize(("objects", "why", "desired", "basis"), CASES.values(), ids=CASES)
def test_partial_input(objects, why, desired, basis):
    verdict = judged(objects)
    assert (verdict.why, verdict.desired, verdict.metrics[0].basis) == (why, desired, basis)


def test_complete_input_uses_the_status_only_when_the_whole_api_is_absent():
    assert judged(WEB, saying(75), complete=True).desired == 6
    assert judged(WEB, saying(75), usage([pod("db", "n")]), complete=True).metrics[0].failure.fault is Fault.NO_SAMPLES


def test_a_custom_resource_is_measured_by_the_pods_that_it_owns():
    pods = [pod(f"web-{i}", "n", owner=ROLLOUT | {"metadata": {"name": "web"}}) for i in range(2)]
    verdict = judged(pods, usage(pods, "100m"), hpa("web", scaleTargetRef=ROLLOUT), complete=True)
    assert (verdict.target_seen, verdict.current, verdict.desired) == (False, 2, 4)


def test_a_window_counts_as_passed_but_is_reported():
    verdict = judged(WEB, saying(25, conditions={"AbleToScale": "ScaleDownStabilized"}))
    assert (verdict.desired, verdict.reported.desired, verdict.reported.waiting) == (2, 4, "down")


def test_an_average_that_was_rounded_up_adds_no_replica():
    def queue(side, amount):
        return {"type": "External", "external": {"metric": {"name": "queue"}, side: {"averageValue": amount}}}

    scaler = hpa("web", metrics=[queue("target", "200")])
    scaler["status"] = {"currentReplicas": 3, "currentMetrics": [queue("current", "266667m")]}
    assert judged(scaler).desired == 4


def test_another_request_rescales_the_reported_utilization():
    cluster = cluster_of(WEB, saying(50))
    assert HpaJudge(cluster).what_if(cluster.hpas[0], {("cpu", ""): 200}).metrics[0].utilization == 25
