"""Verdicts on clusters whose samples are in the input."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.builders import cluster_of, hpa, pod, usage, workload
from whyscale.hpa import HpaJudge, judge_hpas
from whyscale.hpa.verdict import Failure, Fault, Like, Why


def web(percent, ready=4, pending=0, unsampled=0, **spec):
    """Each pod requests 100m, so its millicores are its utilization."""
    objects = workload("web", ["n"] * (ready + unsampled) + [None] * pending)
    return [objects, usage(objects, cpu=f"{percent}m")[:ready], hpa("web", **spec)]


def judged(*objects, **config):
    return judge_hpas(cluster_of(*objects, **config))[-1]


def external(name="queue", selector=None, **target):
    metric = {"name": name} | ({"selector": {"matchLabels": selector}} if selector else {})
    return {"type": "External", "external": {"metric": metric, "target": target or {"averageValue": "100"}}}


def series(value, name="queue", **fields):
    header = {"apiVersion": "external.metrics.k8s.io/v1beta1", "kind": "ExternalMetricValue"}
    return header | {"metricName": name, "value": value} | fields


CPU = hpa("web")["spec"]["metrics"][0]
NEVER_DOWN = {"scaleDown": {"selectPolicy": "Disabled"}}

REASONS = {
    "above the band": (web(75), Why.SCALES_UP, 6, 6),
    "below the band": (web(25), Why.SCALES_DOWN, 2, 2),
    "inside the band": (web(54), Why.WITHIN_TOLERANCE, 4, 4),
    "3.2 pods are 4": (web(40), Why.ROUNDING, 4, 4),
    "the minimum": (web(5, low=3), Why.MIN_REPLICAS, 1, 3),
    "the maximum": (web(100, high=5), Why.MAX_REPLICAS, 8, 5),
    "doubling is the most": (web(500, high=99), Why.RATE_LIMIT, 40, 8),
    "a disabled direction": (web(5, behavior=NEVER_DOWN), Why.POLICY_DISABLED, 1, 4),
    "pending pods count as idle": (web(80, ready=2, pending=2), Why.CORRECTION, 4, 4),
    "unsampled pods count as busy": (web(10, ready=2, unsampled=2), Why.CORRECTION, 4, 4),
    "a broken metric": (web(5, metrics=[CPU, external()]), Why.FAILED_METRIC_BLOCKS_SCALE_DOWN, 1, 4),
    "only broken metrics": (web(5, metrics=[external()]), Why.METRICS_FAILED, None, 4),
    "under the minimum": (web(500, low=5), Why.BELOW_MIN, None, 5),
    "over the maximum": (web(5, high=3), Why.ABOVE_MAX, None, 3),
    "scaled to zero": (web(5, ready=0), Why.DISABLED, None, 0),
    "a misspelt target": (web(5, of="wbe"), Why.NO_TARGET, None, None),
    "a second HPA": ([web(100), hpa("other", of="web")], Why.AMBIGUOUS_SELECTOR, None, 4),
}


@pytest.mark.parametrize(("objects", "why", "recommendation", "desired"), REASONS.values(), ids=REASONS)
def test_why(objects, why, recommendation, desired):
    verdict = judged(objects)
    assert (verdict.why, verdict.recommendation, verdict.desired) == (why, recommendation, desired)


THRESHOLDS = {
    "one pod at 71 of 70": (web(71, ready=1, target=70), None, 78, 64),
    "two pods shrink only at half the target": (web(60, ready=2, target=70), 35, 78, 120),
    "the maximum closes the way up": (web(52, high=4), 37, None, None),
    "a disabled policy closes the way down": (web(48, behavior=NEVER_DOWN), None, 56, None),
    "pending pods push the way up further off": (web(80, ready=2, pending=2), 44, 112, 36),
    "another metric holds the count": ([web(48, metrics=[CPU, external()]), series("400")], None, 56, None),
    "an ambiguous HPA never acts": ([web(52), hpa("other", of="web")], None, None, None),
    "a total per replica": ([web(1, metrics=[external()]), series("420")], 75_000, 110_001, 95_454),
    "a whole value": ([web(1, metrics=[external(value="100")]), series("95")], 75_000, 110_001, 126_667),
}


@pytest.mark.parametrize(("objects", "down", "up", "target"), THRESHOLDS.values(), ids=THRESHOLDS)
def test_thresholds(objects, down, up, target):
    metric = judged(objects).metrics[0]
    assert (metric.scales_down_at, metric.scales_up_at, metric.acting_target) == (down, up, target)


@given(target=st.integers(5, 150), ready=st.integers(1, 6), pending=st.integers(0, 2), unsampled=st.integers(0, 2))
def test_the_count_changes_at_each_threshold_and_not_before(target, ready, pending, unsampled):
    def at(percent):
        return judged(web(percent, ready, pending, unsampled, target=target, high=99))

    metric, current = at(target).metrics[0], ready + pending + unsampled
    assert at(metric.scales_up_at - 1).desired == current < at(metric.scales_up_at).desired
    if metric.scales_down_at is None:
        assert at(0).desired == current
    else:
        assert at(metric.scales_down_at).desired < current == at(metric.scales_down_at + 1).desired


def test_the_evidence_holds_the_sums_and_the_pods():
    (metric,) = judged(web(80, ready=2, pending=1, unsampled=1)).metrics
    assert msgspec.structs.astuple(metric.load) == (160, 2, 200, (Like(1, 100),), (Like(1, 100),))
    assert (metric.utilization, metric.proposal.ratio, metric.proposal.corrected_ratio) == (80, 1.6, 0.8)
    assert [found.name for found in metric.pods.missing + metric.pods.unready] == ["web-2", "web-3"]


def test_a_foreign_pod_without_a_request_is_named():
    verdict = judged(web(80), pod("migrate", "n", labels={"app": "web"}, cpu=None))
    assert verdict.metrics[0].failure == Failure(Fault.MISSING_REQUEST, "default/migrate", "app")
    assert [found.name for found in verdict.foreign_pods] == ["migrate"]


def test_rivals_are_named_even_where_the_release_lets_them_fight():
    verdict = judged(web(100), hpa("other", of="web"), kubernetesVersion="1.25")
    assert (verdict.why, [rival.name for rival in verdict.rivals]) == (Why.SCALES_UP, ["other"])


@pytest.mark.parametrize(
    ("version", "gates", "band", "ignored"),
    [
        ("1.32", "", (45, 54), True),
        ("1.34", "", (45, 55), True),
        ("1.34", "HPAConfigurableTolerance=true", (45, 51), False),
        ("1.35", "", (45, 51), False),
        ("1.35", "HPAConfigurableTolerance=false", (45, 55), True),
    ],
)
def test_the_tolerance_field_needs_its_gate(version, gates, band, ignored):
    manager = {"flags": {"feature-gates": gates} if gates else {}}
    objects = web(50, behavior={"scaleUp": {"tolerance": 0.02}})
    verdict = judged(objects, kubernetesVersion=version, controllerManager=manager)
    assert (verdict.metrics[0].band, verdict.tolerance_ignored) == (band, ignored)


ZEROED = {"conditions": [{"type": "ScaledToZero", "status": "True", "reason": "ScaledToZero"}]}


@pytest.mark.parametrize(("version", "status", "desired"), [("1.35", {}, 3), ("1.37", {}, 0), ("1.37", ZEROED, 3)])
def test_newer_releases_wake_only_what_they_zeroed(version, status, desired):
    scaler = hpa("web", low=0, metrics=[external()]) | {"status": status}
    assert judged(workload("web", []), scaler, series("300"), kubernetesVersion=version).desired == desired


SETTLING = {
    "past the rate limit": (web(500, high=99), 40),
    "at the maximum": (web(500, high=12), 12),
    "where it is": (web(52), 4),
    "unknown under a whole value": ([web(1, metrics=[external(value="100")]), series("200")], None),
}


@pytest.mark.parametrize(("objects", "count"), SETTLING.values(), ids=SETTLING)
def test_where_the_count_settles(objects, count):
    assert judged(objects).settles_at == count


HERE, ELSEWHERE = {"metadata": {"namespace": "default"}}, {"metadata": {"namespace": "other"}}
SERIES = {
    "labels are matched": ([series("1", metricLabels={"q": "a"}), series("2", metricLabels={"q": "b"})], 1000),
    "a noted question needs no labels": ([series("1", asked="q=a", **HERE), series("2", asked="", **HERE)], 1000),
    "another namespace's answer is not ours": ([series("1", asked="q=a", **ELSEWHERE)], None),
}


@pytest.mark.parametrize(("found", "total"), SERIES.values(), ids=SERIES)
def test_external_series(found, total):
    load = judged(web(1, metrics=[external(selector={"q": "a"})]), found).metrics[0].load
    assert (load and load.usage) == total


@pytest.mark.parametrize("kind", ["Resource", "ContainerResource"])
def test_samples_from_kubectl_top_have_no_time_or_container(kind):
    source = CPU["resource"] | ({"container": "app"} if kind == "ContainerResource" else {})
    objects, samples, scaler = web(75, metrics=[{"type": kind, kind[0].lower() + kind[1:]: source}])
    for sample in samples:
        del sample["timestamp"], sample["window"], sample["containers"][0]["name"]
    assert judged(objects, samples, scaler).desired == 6


def test_what_if_a_request_or_the_hpa_changed():
    cluster = cluster_of(web(50))
    judge, (scaler,) = HpaJudge(cluster), cluster.hpas
    assert judge.what_if(scaler).why is Why.WITHIN_TOLERANCE
    assert judge.what_if(scaler, {("cpu", ""): 50}).desired == 8
    assert judge.what_if(cluster_of(hpa("web", target=100)).hpas[0]).desired == 2
