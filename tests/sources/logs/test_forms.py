import gzip
import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support.evidence import AT
from whyscale.errors import InputError
from whyscale.kube.times import rfc3339

SAMPLES = Path(__file__).parents[2] / "samples" / "cluster-autoscaler"
DRAIN = (SAMPLES / "drain" / "autoscaler.log").read_text()
LINES = DRAIN.splitlines(keepends=True)
RECEIVED = "2027-01-02T14:50:11.641743000Z"


def verdicts(testimony):
    return [replace(said, origin="") for said in (*testimony.nodes.values(), *testimony.pods.values())]


def prefixed(prefix):
    return "".join(prefix + line for line in LINES)


def test_a_recorded_drain(read):
    found = read(DRAIN + "goroutine 1 [running]:\n")
    assert [(name[-4:], said.reason or said.state) for name, said in found.nodes.items()] == [
        ("2k8d", "NotUnderutilized"),
        ("7xqp", "unneeded"),
        ("b4mn", "unneeded"),
        ("h9zt", "removed"),
        ("r5vw", "NoPlaceToMovePods"),
    ]
    assert (found.version, rfc3339(found.end), found.unresolved) == ("1.34.0", "2027-01-02T14:50:30Z", 0)
    assert (found.lines_read, found.lines_skipped) == (len(LINES) + 1, read(DRAIN).lines_skipped + 1)
    assert all(said.quote in LINES[int(said.origin.rpartition(":")[2]) - 1] for said in found.nodes.values())


@pytest.mark.parametrize("name", ["autoscaler.log", "autoscaler.jsonl"])
def test_a_recorded_scale_up(read, name):
    pods = read((SAMPLES / "pending" / name).read_text()).pods.values()
    assert [(pod.state, pod.groups) for pod in pods] == [
        ("triggered", {}),
        ("refused", {"workers": "Insufficient memory"}),
    ]


SAVED = {
    "kubectl --timestamps --prefix": [prefixed(f"[pod/cluster-autoscaler-1/main] {RECEIVED} ")],
    "stern, in colour": [prefixed("\x1b[32mcluster-autoscaler-1\x1b[0m \x1b[36mmain\x1b[0m ")],
    "containerd": [prefixed(f"{RECEIVED} stderr F ")],
    "Docker": ["\n".join(json.dumps({"log": line, "time": RECEIVED}) for line in LINES)],
    "Cloud Logging": [json.dumps([{"textPayload": line} for line in reversed(LINES)], indent=2)],
    "gzip": [gzip.compress(DRAIN.encode())],
    "PowerShell": [DRAIN.replace("\n", "\r\n").encode("utf-16")],
    "below the command that printed it": ["$ kubectl logs deploy/cluster-autoscaler\n\n" + DRAIN],
    "overlapping files, newest first": ["".join(LINES[150:]), "".join(LINES[:180]), ""],
}


@pytest.mark.parametrize("files", SAVED.values(), ids=SAVED)
def test_as_people_save_it(read, files):
    assert verdicts(read(*files)) == verdicts(read(DRAIN))


def line(stamp, message="Skipping n - no node group config"):
    return f"I{stamp}.000000 1 f.go:1] {message}\n"


def test_a_log_may_run_over_new_year(read):
    found = read(line("1231 23:59:59") + line("0101 00:00:01", "Node n may be removed"))
    assert (found.nodes["n"].state, found.end - found.start, found.year_known) == ("unneeded", 2, False)


YEARS = {
    "from the cluster's time": (line("0302 12:00:00"), AT - 90 * 86400),
    "and zone from a prefix": ("2026-03-02T12:00:00.1Z " + line("0302 20:00:00"), None),
    "and zone from a message": (line("0302 20:00:00", "n is unneeded since 2026-03-02 19:00:00 +0800 CST"), None),
}


@pytest.mark.parametrize(("text", "near"), YEARS.values(), ids=YEARS)
def test_the_year(read, text, near):
    found = read(text, near=near)
    assert (found.end, found.year_known) == (AT, True)


UNUSABLE = {
    "an empty file": ("", "nothing in it is from Cluster Autoscaler's log or from Karpenter"),
    "gcloud's default format": ("---\njsonPayload:\n  status: {}\n", "--format=json"),
    "another program's JSON": ('{"level":"INFO","time":"2026-03-02T12:00:00Z","message":"hello"}', "nothing in it"),
    "a trailing comma": ('{"status": {},}', ":1: this JSON is cut off or damaged"),
    "a cut array": ('[\n{},\n{"jsonPayload":', ":3: this JSON is cut off"),
}


@pytest.mark.parametrize(("text", "message"), UNUSABLE.values(), ids=UNUSABLE)
def test_unusable_files(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def kept(name, ending, *parameters):
    reason = {"messageId": f"no.scale.down.node.{ending}", "parameters": parameters}
    return {"node": {"name": name, "cpuRatio": 3, "memRatio": 40}, "reason": reason}


def mig(name, ending, *parameters):
    return {"mig": {"name": name}, "reason": {"messageId": f"no.scale.up.mig.{ending}", "parameters": parameters}}


NO_SCALE_DOWN = {
    "reason": {"messageId": "no.scale.down.in.backoff"},
    "nodes": [kept("a", "pod.not.enough.pdb", "p"), kept("b", "no.place.to.move.pods"), kept("c", "something.new")],
}
NO_SCALE_UP = {
    "skippedMigs": [mig("full", "skipped", "max node group size reached")],
    "unhandledPodGroups": [
        {
            "podGroup": {"samplePod": {"namespace": "ns", "name": "big"}},
            "rejectedMigs": [mig("small", "failing.predicate", "NodeResourcesFit", "Insufficient cpu")],
        }
    ],
}
SCALE_UP = {"increasedMigs": [{"mig": {"name": "g"}, "requestedNodes": 2}], "triggeringPods": [{"name": "web"}]}
RESULTS = [{"eventId": "1"}, {"errorMsg": {"messageId": "scale.up.error.quota.exceeded", "parameters": ["g"]}}]
EVENTS = [
    {"jsonPayload": {"resultInfo": {"measureTime": "1772452900", "results": RESULTS}}},
    {
        "decision": {
            "decideTime": "1772452860",
            "eventId": "1",
            "scaleDown": {"nodesToBeRemoved": [{"node": {"name": "b"}}]},
        }
    },
    {"decision": {"decideTime": "1772452830", "scaleUp": SCALE_UP}},
    {"noDecisionStatus": {"measureTime": "1772452800", "noScaleDown": NO_SCALE_DOWN, "noScaleUp": NO_SCALE_UP}},
    {"status": {"measureTime": "1772452800", "autoscaledNodesCount": 3}},
]
EXPORTS = {
    "an array": [json.dumps(EVENTS, indent=2)],
    "an array on one line": [json.dumps(EVENTS)],
    "JSON lines": ["\n".join(map(json.dumps, EVENTS))],
    "jq's objects": ["\n".join(json.dumps(event, indent=2) for event in EVENTS)],
    "a file each": [json.dumps(event) for event in EVENTS],
}


@pytest.mark.parametrize("files", EXPORTS.values(), ids=EXPORTS)
def test_gke_visibility_events(read, files):
    found = read(*files)
    a, b, c = found.nodes.values()
    assert (a.reason, a.pod_reason, a.pod, a.utilization, a.time) == ("BlockedByPod", "NotEnoughPdb", "p", 0.4, AT)
    assert (b.state, c.state, c.reason, c.quote) == ("removed", "kept", None, "no.scale.down.node.something.new")
    assert found.pods["ns/big"].groups == {"full": "max node group size reached", "small": "Insufficient cpu"}
    assert (found.pods["web"].scale_up[0].nodes, found.cooldown.active, list(found.troubles)) == (2, True, ["g"])
    assert (found.lines_read, found.lines_skipped, found.verbosity_needed) == (5, 0, None)


PUBLIC = {
    "ca-1.27.8-eks.log": {"NoPlaceToMovePods", "NodeGroupMinSizeReached", "NotAutoscaled", "NotSafeToEvictAnnotation"},
    "ca-2018-aks-system-pods.log": {"UnmovableKubeSystemPod"},
    "ca-2021-eks-host-ports.log": {"eligible"},
    "ca-recent-eks-threshold.log": {"NotUnderutilized"},
    "gke-visibility-local-storage.json": {"LocalStorageRequested"},
}


@pytest.mark.parametrize(("name", "reasons"), PUBLIC.items(), ids=PUBLIC)
def test_public_samples(read, public_samples, name, reasons):
    nodes = read((public_samples / "ca" / name).read_bytes()).nodes.values()
    assert {node.pod_reason or node.reason or node.state for node in nodes} == reasons


@given(st.integers(), st.integers(0, len(LINES)))
def test_neither_the_order_of_lines_nor_their_split_into_files_matters(read, seed, cut):
    lines = Random(seed).sample(LINES, len(LINES))
    assert verdicts(read("".join(lines[:cut]), "".join(lines[cut:]))) == verdicts(read(DRAIN))


@given(
    st.sampled_from([DRAIN[-6000:], *EXPORTS["an array"], *EXPORTS["JSON lines"]]),
    st.floats(0, 1),
    st.text('09"{]\n -', max_size=9),
)
def test_a_damaged_log_is_read_or_refused(read, text, where, junk):
    at = int(len(text) * where)
    with suppress(InputError):
        found = read(text[:at] + junk + text[at + 3 :])
        assert all(found.start <= said.time <= found.end for said in verdicts(found))
