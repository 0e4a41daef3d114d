"""Karpenter's own word, as recorded from the real controller."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import whyscale

SAMPLES = Path(__file__).parents[1] / "samples" / "karpenter"
MERGE = SAMPLES / "multi-node-only" / "controller.log"


def states(summary):
    return {node["name"]: node["state"] for node in summary["nodes"]}


def test_events_say_why_each_node_is_kept():
    nodes = whyscale("logs", SAMPLES / "blocker-order" / "events.json", "-o", "json").json["nodes"]
    assert [node["blockers"][0]["reason"] for node in nodes] == [
        "DoNotDisruptNode",
        "DoNotDisruptPod",
        "PodDisruptionBudget",
        "ConsolidationDisabled",
    ]
    assert nodes[1]["blockers"][0]["pod"].startswith("default/")


def test_the_log_tells_of_removals_and_that_it_holds_no_blockers():
    summary = whyscale("logs", MERGE, "-o", "json").json
    assert states(summary) == {"node-1": "removed", "node-2": "removed"}
    assert all(not node["blockers"] for node in summary["nodes"])
    assert "only in Events" in summary["notes"][-1]


def test_the_log_tells_of_pods_that_got_no_node():
    pods = whyscale("logs", SAMPLES / "pending-why-no-node" / "controller.log", "-o", "json").json["pods"]
    messages = {pod["pod"]: pod["message"] for pod in pods if pod["state"] == "refused"}
    assert len(messages) == 8
    assert 'label "team" does not have known values' in messages["default/label-5d8f7-0"]


def test_the_log_tells_of_a_pool_over_its_limit():
    assert "exceeds limit" in whyscale("logs", SAMPLES / "limits-exceeded-stop-replacement" / "controller.log").prose


FORMS = {
    "with kubectl's prefixes": lambda line: f"[pod/karpenter-1/controller] 2027-01-02T14:52:58.090Z {line}",
    "as a log service wraps it": lambda line: json.dumps({"log": line, "stream": "stdout"}),
    "with Windows line ends": lambda line: f"{line}\r",
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_saved_forms(tmp_path, form):
    (path := tmp_path / "saved.log").write_bytes("\n".join(map(form, MERGE.read_text().splitlines())).encode())
    assert states(whyscale("logs", path, "-o", "json").json) == {"node-1": "removed", "node-2": "removed"}


@pytest.mark.parametrize("pipe", ["-", "/dev/stdin"])
def test_a_pipe(pipe):
    command = [sys.executable, "-m", "whyscale", "logs", pipe, "-o", "json"]
    done = subprocess.run(command, input=MERGE.read_bytes(), capture_output=True, check=True)
    assert states(json.loads(done.stdout)) == {"node-1": "removed", "node-2": "removed"}


def test_one_file_may_hold_both_autoscalers_lines(tmp_path):
    other = SAMPLES.parent / "cluster-autoscaler" / "drain" / "autoscaler.log"
    (path := tmp_path / "both.log").write_text(other.read_text() * 3 + MERGE.read_text().replace("node-", "own-"))
    alone = states(whyscale("logs", other, "-o", "json").json)
    assert states(whyscale("logs", path, "-o", "json").json) == alone | {"own-1": "removed", "own-2": "removed"}


def test_events_of_others_are_an_error(tmp_path):
    (path := tmp_path / "events.json").write_text(json.dumps({"items": [{"involvedObject": {"kind": "Pod"}}]}))
    result = whyscale("logs", path)
    assert result.status == 2 and "or from Karpenter" in result.err


@pytest.mark.parametrize(
    ("name", "key", "count"), [("blocker-order", "nodes", 4), ("pending-why-no-node", "pendingPods", 7)]
)
def test_explain_agrees_with_the_events_of_a_real_dump(tmp_path, name, key, count):
    (settings := tmp_path / "settings.yaml").write_text("completeInput: true")
    files = "-f", SAMPLES / name / "objects-after.json", "-f", SAMPLES / name / "events.json"
    report = whyscale("explain", *files, "--config", settings, "-o", "json").json
    assert [found["ownWord"]["agrees"] for found in report[key] if found["ownWord"]] == [True] * count
