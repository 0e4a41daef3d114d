"""Each code fires where it should, and only there."""

import re
from pathlib import Path

import pytest

from tests.findings.cases import (
    CASES,
    CPU_AND_MEMORY,
    TWO,
    Scene,
    aimed_at,
    changed,
    limited,
    waiting,
    web,
    with_sidecar,
)
from tests.support.builders import ZONE, budget, group, hpa, node, pod, workload
from tests.support.evidence import event
from whyscale.explain.findings import SIMULATED, finding_types
from whyscale.explain.findings.finding import Finding
from whyscale.render.findings.wording import wording
from whyscale.simulate import findings as over_time

PAGE = (Path(__file__).parents[2] / "docs" / "findings.md").read_text()
SECTIONS = dict(re.findall(r"^### `([a-z-]+)`\n(.*?)(?=^#|\Z)", PAGE, re.M | re.S))
NEAR_MISSES = {
    f"{code}: {why}": (code, scene) for code, case in CASES.items() for why, scene in case.near_misses.items()
}


@pytest.mark.parametrize("code", CASES)
def test_a_true_case(code):
    case = CASES[code]
    (finding,) = case.shows.findings(code)
    assert case.says in finding.message
    assert finding.severity == case.severity
    assert case.severity in SECTIONS[code].lower()


@pytest.mark.parametrize(("code", "scene"), NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_a_near_miss(code, scene):
    assert scene.findings(code) == []


def test_the_page_the_wording_and_the_rules_have_the_same_codes():
    types = finding_types()
    assert {kind.code for kind in vars(over_time).values() if hasattr(kind, "code")} == set(SIMULATED)
    assert SECTIONS.keys() - SIMULATED == types.keys()
    assert {kind.code for kind in wording.registry if issubclass(kind, Finding)} == types.keys()
    # Karpenter's findings have their cases beside its engine's.
    assert CASES.keys() == {code for code, kind in types.items() if "karpenter" not in kind.__module__}
    assert all(case.near_misses for case in CASES.values())


def test_a_healthy_cluster_has_no_finding():
    busy = web(used="2", held="6Gi", cpu="3500m", memory="8Gi")
    scaling = hpa("web", low=2, high=8, target=70)
    assert (
        Scene(TWO, busy, scaling, budget("web", maxUnavailable=1), nodeGroups=[group(low=1, high=8)]).findings() == []
    )


RESET = "New size: 2; reason: Current number of replicas below Spec.MinReplicas"
TIMED_OUT = "Nodes added to group general failed to register within 15m"

VARIANTS = {
    "a kind in lower case": ("hpa-bad-target", "error", "letter case", Scene(TWO, web(), aimed_at(kind="deployment"))),
    "no apiVersion": ("hpa-bad-target", "error", "has no Deployment", Scene(TWO, web(), aimed_at(apiVersion=""))),
    "a name in upper case": (
        "hpa-bad-target",
        "error",
        "Did you mean Deployment default/web?",
        Scene(TWO, web(), aimed_at(name="Web")),
    ),
    "a target that only the files lack": (
        "hpa-bad-target",
        "warning",
        "is not in the input",
        Scene(TWO, web(), aimed_at(name="api"), completeInput=False),
    ),
    "another metric still scales it up": (
        "hpa-missing-request",
        "warning",
        "cannot scale down",
        Scene(TWO, with_sidecar(memory="10Mi"), hpa("web", metrics=CPU_AND_MEMORY)),
    ),
    "an old pod lacks what the template has": (
        "hpa-missing-request",
        "error",
        "container app of pod default/web-0 has no CPU request",
        Scene(TWO, changed(web(), "Pod", lambda old: old["spec"]["containers"][0].pop("resources")), hpa("web")),
    ),
    "another owner's pod lacks it": (
        "hpa-missing-request",
        "error",
        "of Pod default/debug, whose pods it also selects",
        Scene(TWO, web(), hpa("web"), pod("debug", "a", labels={"app": "web"}, cpu=None)),
    ),
    "one of two targets is out of reach": (
        "hpa-target-unreachable",
        "warning",
        "never scale up on CPU",
        Scene(
            TWO,
            web(containers=limited("100m")),
            hpa("web", metrics=[*hpa("web", target=95)["spec"]["metrics"], CPU_AND_MEMORY[1]]),
        ),
    ),
    "no metrics-server at all": (
        "metrics-api-unavailable",
        "error",
        "is not installed",
        Scene(TWO, workload("web", ["a"]), hpa("web")),
    ),
    "resets that only Events show": (
        "gitops-resets-replicas",
        "warning",
        "restore its bounds 5 times",
        Scene(
            TWO, web(), hpa("web"), event("HorizontalPodAutoscaler", "web", "SuccessfulRescale", RESET) | {"count": 5}
        ),
    ),
    "a node is coming for the pending pod": (
        "hpa-stalled-by-pending-pods",
        "warning",
        "counts as idle",
        Scene(TWO, web(["a", "b", None], "2400m", cpu="3"), hpa("web")),
    ),
    "a host port allows one replica on each node": (
        "hpa-max-does-not-fit",
        "info",
        "at most 9",
        Scene(TWO, web(host_port=80), hpa("web"), nodeGroups=[group(high=9)]),
    ),
    "a budget that closes at the HPA's minimum": (
        "pdb-allows-zero",
        "warning",
        "will allow no disruption at the HPA's minimum",
        Scene(TWO, web(), hpa("web"), budget("web", minAvailable=1)),
    ),
    "a closed budget on busy nodes": (
        "pdb-allows-zero",
        "warning",
        "allows no disruption",
        Scene(TWO, web(cpu="3"), budget("web", maxUnavailable=0)),
    ),
    "a budget that waits for a pod": (
        "pdb-allows-zero",
        "warning",
        "and has 1",
        Scene(TWO, web(["a", None]), budget("web", maxUnavailable=1)),
    ),
    "a failed scale-up that only an Event shows": (
        "cloud-quota-backoff",
        "warning",
        "failed to register",
        waiting(event("ConfigMap", "status", "ScaleUpTimedOut", TIMED_OUT, ago=60)),
    ),
    "the autoscaler confirms that no template suits": (
        "scale-from-zero-template",
        "error",
        "says that it will add no node",
        waiting(
            event("Pod", "web-0", "NotTriggerScaleUp", "pod didn't trigger scale-up: 2 node(s) didn't match"),
            groups=[group(), group("ssd")],
            nodeSelector={"disk": "ssd"},
        ),
    ),
    "a group that spans zones": (
        "multi-zone-group",
        "warning",
        "spans a and b",
        waiting(node("b", zone="b"), nodeSelector={ZONE: "a"}),
    ),
    "GKE may make a pool": (
        "no-pool-matches-pod",
        "warning",
        "disk=ssd",
        Scene(TWO, web([None], nodeSelector={"disk": "ssd"}), clusterAutoscaler={"profile": "gke"}),
    ),
}


@pytest.mark.parametrize(("code", "severity", "says", "scene"), VARIANTS.values(), ids=VARIANTS)
def test_the_evidence_sets_the_severity_and_the_words(code, severity, says, scene):
    (finding,) = scene.findings(code)
    assert says in finding.message
    assert finding.severity == severity


def test_a_pending_pod_whose_claims_were_not_captured_gets_no_cause():
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    objects = node("a"), workload("web", [None, None], cpu="8", volumes=volumes)
    assert Scene(*objects, completeInput=False).findings() == []


def test_replicas_that_wait_for_one_reason_are_one_finding():
    (finding,) = Scene(node("a"), workload("web", [None] * 3, cpu="8")).findings()
    assert finding.message.startswith("3 pods are pending")


def test_pods_that_only_lack_room_together_are_one_finding():
    small = [workload(f"small-{i}", ["a"], cpu="400m") for i in range(4)]
    (finding,) = Scene(TWO, small, workload("db", ["b"], cpu="3500m")).findings("no-place-to-move")
    assert finding.subjects[0] == "Node/a"
    assert (
        "need 1600m of CPU in all, and the other nodes that they may use have 500m free: 1100m short" in finding.message
    )


def test_room_that_is_enough_in_total_may_be_in_pieces_that_are_too_small():
    small = [workload(f"small-{i}", ["a"], cpu="400m") for i in range(3)]
    closed = node("d", taints=[{"key": "gpu", "effect": "NoSchedule"}])
    (finding,) = Scene(TWO, node("c"), closed, small, workload("db", "bc", cpu="3300m")).findings("no-place-to-move")
    assert "have 1400m free, but in pieces" in finding.message


def test_a_pod_that_no_node_suits_keeps_its_own_finding_on_a_crowded_node():
    small = [workload(f"small-{i}", ["a"], cpu="400m") for i in range(2)]
    tied = workload("tied", ["a"], nodeSelector={"kubernetes.io/hostname": "a"})
    findings = Scene(TWO, small, tied, workload("db", ["b"], cpu="3500m")).findings("no-place-to-move")
    assert [finding.subjects[0] for finding in findings] == ["Node/a", "Deployment/default/tied"]
