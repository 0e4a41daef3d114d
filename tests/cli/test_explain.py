"""The command line's contract: subjects, formats, exit statuses and errors."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import whyscale as package
from tests.support.builders import group, hpa, node, pod, usage, workload
from tests.support.command import saved, whyscale
from whyscale.kube.yaml import load_yaml
from whyscale.render.data import schema_of

SAMPLES = Path(__file__).parents[1] / "samples"
COMMAND = [sys.executable, "-m", "whyscale"]


@pytest.fixture
def cluster(tmp_path):
    apps = [workload("web", ["a", "b"], namespace="shop", host_port=80), workload("web", ["b", None], cpu="3")]
    scaled = hpa("web", low=2, namespace="shop"), usage(apps), workload("db", ["a"], "StatefulSet")
    return saved(tmp_path, node("a"), node("b", pool="ssd"), apps, *scaled, nodeGroups=[group(), group("ssd")])


SUBJECTS = {
    "node/a": "Node/a",
    "no/a": "Node/a",
    "nodes a": "Node/a",
    "pool/ssd": "NodeGroup/ssd",
    "hpa/web": "HorizontalPodAutoscaler/shop/web",
    "horizontalpodautoscaler.autoscaling/web": "HorizontalPodAutoscaler/shop/web",
    "deploy/web -n shop": "Deployment/shop/web",
    "deployment.apps/default/web": "Deployment/default/web",
    "sts/db": "StatefulSet/default/db",
    "po/db-0": "Pod/default/db-0",
    "pod/web-1 -n default": "Pod/default/web-1",
}


@pytest.mark.parametrize(("words", "subject"), SUBJECTS.items())
def test_subjects(cluster, words, subject):
    report = whyscale("explain", *words.split(), *cluster, "-o", "json").json
    assert report["subject"] == subject
    assert " ".join(report["answer"].split()) in whyscale("explain", *words.split(), *cluster).prose


ERRORS = {
    "deploy/web": "2 objects are called deploy/web; choose one with -n",
    "deploy/wbe": "There is no deploy 'wbe'. Did you mean web?",
    "hpa/web -n default": "There is no hpa 'web' in namespace 'default'. Did you mean hpa/shop/web?",
    "deploi/web": "Did you mean deploy",
    "-n shpo": "Did you mean shop?",
    "--context prod": "-f reads files and --context chooses a live cluster",
}


@pytest.mark.parametrize(("words", "said"), ERRORS.items())
def test_a_wrong_subject_or_flag_gets_one_sentence(cluster, words, said):
    result = whyscale("explain", *words.split(), *cluster)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


def test_no_cluster_a_missing_file_and_a_broken_one(tmp_path):
    (tmp_path / "broken.json").write_text('{"kind": "List", "items": [{"kind": "Node"')
    runs = {
        "-f": whyscale(),
        "absent.json": whyscale("-f", tmp_path / "absent.json"),
        "broken.json": whyscale("-f", tmp_path / "broken.json"),
    }
    for said, result in runs.items():
        assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
        assert said in result.err


def test_explain_is_the_default_and_flags_may_come_first(cluster):
    expected = whyscale("explain", "node/a", *cluster)
    assert whyscale("node/a", *cluster) == whyscale(*cluster, "explain", "node/a") == expected
    assert "Did you mean explain?" in whyscale("explian").err


def test_a_namespace_narrows_what_is_shown_and_not_what_is_simulated(cluster):
    whole, narrow = whyscale(*cluster, "-o", "json").json, whyscale(*cluster, "-n", "shop", "-o", "json").json
    assert (len(whole["pendingPods"]), len(narrow["pendingPods"])) == (1, 0)
    assert (narrow["nodes"], narrow["forecast"]) == (whole["nodes"], whole["forecast"])


def test_fail_on(cluster):
    assert [whyscale(*cluster, *flags).status for flags in ([], ["--fail-on", "warning"], ["--fail-on", "error"])] == [
        0,
        1,
        0,
    ]


def test_json_follows_its_schema_and_yaml_says_the_same(cluster):
    report = whyscale(*cluster, "-o", "json").json
    jsonschema.validate(report, schema_of(package.Explanation))
    assert report["schemaVersion"] == 1
    assert load_yaml(whyscale(*cluster, "-o", "yaml").out) == report


def test_the_same_input_gives_the_same_bytes_under_any_hash_seed_and_locale(cluster):
    def run(**variables):
        return subprocess.run(
            [*COMMAND, *cluster, "--all"], capture_output=True, check=True, env=os.environ | variables
        ).stdout

    assert run(PYTHONHASHSEED="1") == run(PYTHONHASHSEED="2", LC_ALL="C", PYTHONIOENCODING="ascii")


@pytest.mark.parametrize("words", [[], ["--all"], ["pool/general"], ["pod/waiting"], ["node/missing"]])
def test_text_from_a_cluster_stays_text(tmp_path, words):
    hostile = "x\x1b[2J\x9b31m\r\n\u202e[bold]"
    taints = [{"key": hostile, "effect": "NoSchedule"}]
    objects = (
        node(hostile, taints=taints),
        node("b"),
        workload(hostile, ["b"], volumes=[{"name": hostile, "emptyDir": {}}]),
    )
    result = whyscale(*words, *saved(tmp_path, *objects, pod("waiting", cpu="9"), nodeGroups=[group()]))
    shown = result.out + result.err
    assert r"x\x1b[2J\x9b31m" in shown
    assert not set(shown) & set("\x1b\x9b\r\u202e")


def test_a_closed_pipe_ends_quietly(cluster):
    with subprocess.Popen([*COMMAND, *cluster], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_ctrl_c_ends_quietly():
    with subprocess.Popen([*COMMAND, "-f", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as process:
        # More than a pipe holds, so the write returns only once the command is reading.
        process.stdin.write(b'{"kind": "List", "items": [' + b" " * 1_000_000)
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert (process.stderr.read().strip(), process.wait()) == (b"", 130)


def test_help_does_not_load_the_engine():
    script = "import sys, whyscale.cli; print(sorted({'numpy', 'msgspec', 'yaml'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_the_python_api_gives_the_same_document(cluster):
    report = package.load(cluster[1], config=cluster[3]).explain("node/a")
    assert report.answer == whyscale("node/a", *cluster, "-o", "json").json["answer"]
    assert all(hasattr(package, name) for name in package.__all__)
    with pytest.raises(package.WhyscaleError, match="nodeGrups"):
        package.load(cluster[1], config={"nodeGrups": []})


@pytest.mark.parametrize("name", ["drain", "pending"])
def test_we_agree_with_the_real_autoscalers_log(name):
    story = SAMPLES / "cluster-autoscaler" / name
    logged = whyscale("logs", story / "autoscaler.log", "-o", "json").json["nodes"]
    flags = "-f", story / "cluster.json", "-f", story / "status-configmap.yaml", "--logs", story / "autoscaler.log"
    ours = {found["name"]: found for found in whyscale(*flags, "-o", "json").json["nodes"]}
    both = [found for found in logged if found["name"] in ours]
    assert both
    assert [found["name"] for found in both if not ours[found["name"]]["ownWord"]["agrees"]] == []


@pytest.mark.parametrize(
    "name", ["2018-aks-describe.txt", "2021-openshift.yaml", "2026-gke.yaml", "yaml-upstream-fixture.yaml"]
)
def test_a_public_status_gives_its_groups(public_samples, name):
    (found,) = whyscale("-f", public_samples / "ca" / f"status-{name}", "-o", "json").json["cluster"]["groups"]
    assert 0 <= found["min"] < found["max"]


def test_a_public_dump_from_gke(public_samples):
    report = whyscale("-f", public_samples / "dumps" / "gke-1.18-list.json", "-o", "json").json
    assert [found["state"] for found in report["nodes"]] == ["busy", "held"]
    assert len(report["hpas"]) == 4
    assert "local-storage" in {finding["code"] for finding in report["findings"]}
