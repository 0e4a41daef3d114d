import pytest

from tests.support.evidence import AT
from whyscale.cluster.testimony import Increase

LOOP = "Starting main loop"


def log(*messages):
    """One a second from `AT`. A number moves the clock on."""
    lines, second = [], 0
    for message in messages:
        second += message if isinstance(message, int) else 1
        if isinstance(message, str):
            lines.append(f"I0302 12:{second // 60:02}:{second % 60:02}.000000       1 file.go:1] {message}\n")
    return "".join(lines)


def event(kind, name, reason, text):
    about = f'Kind:"{kind}", Namespace:"{"ns" if kind == "Pod" else ""}", Name:"{name}", UID:"1"'
    return f"Event(v1.ObjectReference{{{about}}}): type: 'Normal' reason: '{reason}' {text}"


def fields(verdict, expected):
    return {name: getattr(verdict, name) for name in expected}


BLOCKERS = {
    "ns/p is not replicated": ("NotReplicated", "ns/p"),
    "non-daemonset, non-mirrored, non-pdb-assigned kube-system pod present: p": (
        "UnmovableKubeSystemPod",
        "kube-system/p",
    ),
    "pod with local storage present: p": ("LocalStorageRequested", "p"),
    "pod annotated as not safe to evict present: p": ("NotSafeToEvictAnnotation", "p"),
    "not enough pod disruption budget to move ns/p": ("NotEnoughPdb", "ns/p"),
    "job for ns/p is not available: err: gone": ("ControllerNotFound", "ns/p"),
    "daemonset for ns/p is not present, err: gone": ("ControllerNotFound", "ns/p"),
    "replication controller for ns/p has too few replicas spec: 1 min: 2": ("MinReplicasReached", "ns/p"),
}


@pytest.mark.parametrize("lead", ["Fast evaluation: node", "Detailed evaluation: node", "node", "Node"])
@pytest.mark.parametrize(("error", "expected"), BLOCKERS.items(), ids=BLOCKERS)
def test_blockers(read, lead, error, expected):
    verdict = read(log(f"{lead} n cannot be removed: {error}")).nodes["n"]
    assert (verdict.reason, verdict.pod_reason, verdict.pod) == ("BlockedByPod", *expected)


BUSY = "Node n unremovable: cpu requested (75.5% of allocatable) is above the scale-down utilization threshold"
OLD_BUSY = "Node n is not suitable for removal - memory utilization too big (0.800000)"
IDLE = "Node n - cpu requested is 10% of allocatable"
BLOCKED = "Node n cannot be removed: ns/p is not replicated"
NO_PLACE = "Node n is not suitable for removal: can reschedule only 0 out of 1 pods"
REMOVING = 'Scale-down: removing empty node "n"'
IGNORING = "Scale-down calculation: ignoring 2 nodes unremovable in the last 5m0s"
NODES = {
    "too utilized": ([BUSY], {"reason": "NotUnderutilized", "utilization": 0.755, "resource": "cpu"}),
    "up to 1.28": ([OLD_BUSY], {"reason": "NotUnderutilized", "utilization": 0.8, "resource": "memory"}),
    "in 1.14": (["Node n is not suitable for removal - utilization too big (0.6)"], {"utilization": 0.6}),
    "at the minimum": (
        ["Skipping n - node group min size reached (current: 1, min: 1)"],
        {"reason": "NodeGroupMinSizeReached"},
    ),
    "opted out": (
        ["Skipping n from delete consideration - the node is marked as no scale down"],
        {"reason": "ScaleDownDisabledAnnotation"},
    ),
    "in no group": (["Skipping n - no node group config"], {"reason": "NotAutoscaled"}),
    "no place, up to 1.25": (
        ["node n is not suitable for removal: failed to find place for ns/p"],
        {"reason": "NoPlaceToMovePods", "pod": "ns/p"},
    ),
    "no place, later": (["n for removal", "failed to find place for ns/p: no", NO_PLACE], {"pod": "ns/p"}),
    "a pending pod is not the node's": (
        ["failed to find place for ns/p: no", "n for removal", NO_PLACE],
        {"pod": None},
    ),
    "the last verdict wins": ([BUSY, "Node n may be removed"], {"state": "unneeded", "utilization": None}),
    "unneeded since": (
        ["n is unneeded since 2026-03-02 11:59:00 +0000 UTC m=+1 duration 1m"],
        {"unneeded_since": AT - 60},
    ),
    "unneeded for": (["n was unneeded for 1m1s"], {"unneeded_since": AT - 60}),
    "a broken run has no start": (["n was unneeded for 1s", BUSY, "Node n may be removed"], {"unneeded_since": None}),
    "being ignored keeps the reason": ([IDLE, BLOCKED, 200, LOOP, IGNORING], {"pod": "ns/p", "utilization": 0.1}),
    "a loop that is cut keeps the verdict": ([BLOCKED, 300, IDLE, "Simulating node n removal"], {"pod": "ns/p"}),
    "also between a figure and its verdict": ([OLD_BUSY, "Node n - memory utilization 0.8"], {"state": "kept"}),
    "a node that has become idle": ([BUSY, IDLE], {"state": "eligible", "reason": None}),
    "a removed node lingers": ([REMOVING, "Skipping n - no node group config"], {"state": "removing"}),
    "its Event confirms it": ([REMOVING, event("Node", "n", "ScaleDown", "node removed by")], {"state": "removed"}),
    "a removal fails": ([REMOVING, 'Scale-down: couldn\'t delete empty node "n", no'], {"state": "removal-failed"}),
    "and the node is judged again": ([event("Node", "n", "ScaleDownFailed", "x"), BUSY], {"state": "kept"}),
}


@pytest.mark.parametrize(("messages", "expected"), NODES.values(), ids=NODES)
def test_nodes(read, messages, expected):
    assert fields(read(log(*messages), near=AT).nodes["n"], expected) == expected


def test_a_destination_gets_no_verdict(read):
    assert not read(log("Evaluation n for ns/p -> no", "Pod ns/p can be moved to n")).nodes


@pytest.mark.parametrize(
    ("messages", "count"),
    [([IGNORING], 2), ([BLOCKED, IGNORING], 1), ([IGNORING, BLOCKED], 2), ([IGNORING, 900, LOOP], 0)],
)
def test_ignored_nodes_whose_reason_is_not_in_the_log_are_counted(read, messages, count):
    assert read(log(*messages)).unresolved == count


PENDING = "Pod ns/p is unschedulable"
NONE = "No expansion options"
PLAN = "Final scale-up plan: [{g 2->3 (max: 5)} {h 1->3 (max: 5)}]"
OLD_REFUSAL = "Pod p can't be scheduled on g, predicate checking error: x; predicateName=Y; reasons: a, b; debugInfo="
REFUSAL = (
    "Pod ns/p can't be scheduled on g, predicate checking error: can't schedule pod ns/p: "
    'predicate "Y" didn\'t pass (predicateReasons=[a, b]; debugInfo=z)'
)
FULL = "Skipping node group h - max size reached"
PODS = {
    "refused": (
        [PENDING, FULL, REFUSAL, NONE],
        {"state": "refused", "groups": {"g": "a, b", "h": "max node group size reached"}},
    ),
    "without a namespace": ([PENDING, OLD_REFUSAL, NONE], {"groups": {"g": "a, b"}}),
    "up to 1.17": (
        [PENDING, "Pod p can't be scheduled on g, predicate failed: X predicate mismatch, reason: a, ", NONE],
        {"groups": {"g": "a"}},
    ),
    "backoff": (
        [PENDING, "Node group g is not ready for scaleup - backoff with status: {}", NONE],
        {"groups": {"g": "in backoff after failed scale-up"}},
    ),
    "triggered": ([LOOP, PENDING, PLAN], {"state": "triggered", "scale_up": (Increase("g", 1), Increase("h", 2))}),
    "an earlier loop's reasons lapse": ([PENDING, FULL, REFUSAL, NONE, LOOP, PENDING, PLAN], {"groups": {}}),
    "a later loop's do not apply": ([LOOP, PENDING, PLAN, LOOP, FULL, NONE], {"state": "triggered", "groups": {}}),
    "another loop's plan": ([PENDING, LOOP, PLAN], {"state": "unschedulable"}),
    "a plan for other pods": ([PENDING, REFUSAL, "Final scale-up plan: [{g 2->3 (max: 5)}]"], {"scale_up": ()}),
    "it may be one of the similar pods": (
        [PENDING, "3 other pods similar to q can't be scheduled on g", "Final scale-up plan: [{g 2->3 (max: 5)}]"],
        {"state": "unschedulable"},
    ),
    "--v=1 does not show whose plan it is": ([PENDING, PLAN], {"state": "unschedulable"}),
    "a loop that is cut keeps the verdict": ([PENDING, REFUSAL, NONE, LOOP, PENDING], {"state": "refused"}),
    "an Event adds its counts": (
        [PENDING, REFUSAL, NONE, event("Pod", "p", "NotTriggerScaleUp", "pod didn't trigger scale-up: 1 a")],
        {"groups": {"g": "a, b"}, "reasons": {"a": 1}},
    ),
}


@pytest.mark.parametrize(("messages", "expected"), PODS.values(), ids=PODS)
def test_pods(read, messages, expected):
    (verdict,) = read(log(*messages)).pods.values()
    assert fields(verdict, expected) == expected


def test_cooldown_and_troubles(read):
    status = (
        "Scale down status: lastScaleUpTime=2026-03-02 11:59:00 +0000 UTC m=+9.1 "
        "lastScaleDownDeleteTime=2026-03-02 10:58:51 +0000 UTC m=-3599.9 scaleDownInCooldown=true"
    )
    found = read(log(status, "Scale-up timed out for node group g after 15m", "Cluster is not ready for autoscaling"))
    assert (found.cooldown.active, found.cooldown.last_scale_up, found.cooldown.last_scale_down) == (
        True,
        AT - 60,
        None,
    )
    assert list(found.troubles) == ["", "g"]


@pytest.mark.parametrize(("messages", "needed"), [(["anything"], 4), ([BLOCKED], 4), ([LOOP], None)])
def test_a_quiet_log_names_the_verbosity_needed(read, messages, needed):
    assert read(log(*messages)).verbosity_needed == needed
