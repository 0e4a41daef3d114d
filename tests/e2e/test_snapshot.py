"""Snapshots of the real API server, and of every other recorded case, which takes too long for the quick suite."""

import gzip
import json
import subprocess
import sys

import pytest

from tests.support.builders import budget, hpa, node, pod, usage, workload
from tests.support.recorded import cluster_of_case
from tests.support.snapshots import assert_same_verdicts, recorded_cases, verdicts

SECRET = "hunter2"


def whyscale(*arguments):
    return subprocess.check_output([sys.executable, "-m", "whyscale", *map(str, arguments)])


def explain(*source):
    return verdicts(json.loads(whyscale("explain", "-o", "json", *source)))


@pytest.fixture
def shop(lab):
    container = {
        "name": "app",
        "image": "zzcart:1",
        "command": [SECRET],
        "env": [{"name": "PASSWORD", "value": SECRET}],
        "resources": {"requests": {"cpu": "100m"}},
    }
    cart = workload("zzcart", ["zzn1", "zzn2"], namespace="zzshop", containers=[container])
    lab.create(node("zzn1"), node("zzn2"), cart, pod("zzbig", cpu="64"), usage(cart, cpu="100m"))
    lab.create(hpa("zzcart", namespace="zzshop"), budget("zzcart", namespace="zzshop", maxUnavailable=1))
    lab.create(workload("zzidle", [None], namespace="zzshop")[0], hpa("zzidle", namespace="zzshop"))
    lab.kubectl("annotate", "-n", "zzshop", "deployment/zzcart", f"example.com/token={SECRET}")
    lab.kubectl("create", "secret", "generic", "password", f"--from-literal=password={SECRET}")
    # The autoscaler ignores a pod for its first seconds, and both reads must fall after them.
    lab.wait(lambda: explain("--kubeconfig", lab.kubeconfig)["pendingPods"][0]["groups"])
    return lab


def test_a_snapshot_gives_the_live_verdicts_and_kubectl_reads_it(shop, tmp_path):
    live, path = ("--kubeconfig", shop.kubeconfig), tmp_path / "cluster.json.gz"
    whyscale("snapshot", path, *live)
    expected = explain(*live)
    assert explain("-f", path) == expected
    assert expected["hpas"][0]["desiredReplicas"] == 4

    text = gzip.decompress(path.read_bytes()).decode()
    assert SECRET not in text
    assert "127.0.0.1" not in text
    (tmp_path / "cluster.json").write_text(text)
    named = shop.kubectl("label", "--local", "-f", tmp_path / "cluster.json", "seen=yes", "-o", "name").split()
    assert len(named) == len(json.loads(text)["items"])
    assert "deployment.apps/zzcart" in named


def test_an_anonymized_snapshot_has_the_figures_and_not_the_names(shop, tmp_path):
    def figures(report):
        return (
            [(found["utilization"], found["removable"]) for found in report["nodes"]],
            [(found["desiredReplicas"], found["conditions"]) for found in report["hpas"]],
            [found["code"] for found in report["findings"]],
            report["forecast"],
        )

    live, path = ("--kubeconfig", shop.kubeconfig), tmp_path / "cluster.json.gz"
    whyscale("snapshot", path, "--anonymize", *live)
    assert figures(explain("-f", path)) == figures(explain(*live))
    text = gzip.decompress(path.read_bytes()).decode()
    assert [name for name in ("zzcart", "zzshop", "zzidle", "zzbig", SECRET) if name in text] == []


def test_what_a_user_of_one_namespace_cannot_see_stays_unknown(shop, tmp_path):
    shop.kubectl("create", "clusterrole", "nodes", "--verb=list", "--resource=nodes")
    shop.kubectl("create", "clusterrolebinding", "nodes", "--clusterrole=nodes", "--user=ann")
    shop.kubectl("create", "role", "all", "-n", "zzshop", "--verb=get,list", "--resource=*.*")
    shop.kubectl("create", "rolebinding", "all", "-n", "zzshop", "--role=all", "--user=ann")
    shop.wait(lambda: "*.*" in shop.kubectl("auth", "can-i", "--list", "--as=ann", "-n", "zzshop"))

    live, path = ("--kubeconfig", shop.kubeconfig, "--as", "ann", "-n", "zzshop"), tmp_path / "cluster.json.gz"
    assert b"Not read in full" in whyscale("snapshot", path, *live)
    assert explain("-f", path, "-n", "zzshop") == explain(*live)
    assert [found["removable"] for found in explain("-f", path)["nodes"]] == [None, None]


@recorded_cases(step=2)
def test_recorded_case(case, tmp_path):
    assert_same_verdicts(cluster_of_case(case), tmp_path)
