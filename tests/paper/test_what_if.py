"""`whyscale what-if`, as a user runs it."""

import json

import pytest

from tests.support.builders import group, node, workload
from tests.support.command import saved, whyscale
from whyscale.kube.yaml import dump_yaml


@pytest.fixture
def what_if(tmp_path):
    """Two nodes at exactly the threshold, which autoscaler 1.34.1 keeps."""
    objects = node("n1"), node("n2", zone="b"), workload("web", ["n1", "n2"], namespace="shop", cpu="2")
    cluster = saved(
        tmp_path,
        *objects,
        nodeGroups=[group(high=3)],
        clusterAutoscaler={"version": "1.34.1"},
    )
    return lambda *arguments: whyscale("what-if", *arguments, *cluster)


CHANGES = {
    "a flag": (["--set", "--scale-down-utilization-threshold=0.6"], 1, 0),
    "an upgrade": (["--autoscaler-version", "1.35"], 1, 0),
    "more replicas than the group can hold": (["--scale", "deploy/web=8"], 3, 2),
    "a lost node": (["--remove-node", "node/n2"], 1, 0),
    "a lost zone and more replicas": (["--remove-zone", "b", "--scale", "deploy/web=3"], 2, 0),
}


@pytest.mark.parametrize(("arguments", "nodes", "stuck"), CHANGES.values(), ids=CHANGES)
def test_changes(what_if, arguments, nodes, stuck):
    report = what_if(*arguments, "-o", "json").json
    assert (report["before"]["forecast"]["nodesAfter"], report["after"]["forecast"]["nodesAfter"]) == (2, nodes)
    assert report["stuckPods"] == {"before": 0, "after": stuck}
    assert report["groups"] == ({} if nodes == 2 else {"general": {"before": 2, "after": nodes}})


def test_the_text_gives_the_answer_then_what_moved(what_if):
    text = what_if("--scale", "deploy/web=8").prose
    assert "The cluster settles at 3 nodes, 1 more than without the change. 2 pods stay pending." in text
    assert "Replicas of Deployment shop/web 2 8" in text


def test_manifests_find_their_namespace_and_new_findings_can_fail_the_run(what_if, tmp_path):
    web = workload("web", [None] * 2, namespace=None, volumes=[{"name": "tmp", "emptyDir": {}}])[0]
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}}
    (tmp_path / "new.yaml").write_text(f"{dump_yaml(secret)}---\n{dump_yaml(web)}")
    result = what_if("--apply", tmp_path / "new.yaml", "--fail-on", "warning", "-o", "json")
    assert result.status == 1
    assert [(found["code"], found["subjects"]) for found in result.json["newFindings"]] == [
        ("local-storage", ["Deployment/shop/web"])
    ]


MISTAKES = {
    "no change": ([], "Give a change"),
    "an unknown workload": (["--scale", "deploy/wbe=2"], "Did you mean web?"),
    "a count that is no number": (["--scale", "deploy/web=-1"], "deploy/web=5"),
    "a count past the limit": (["--scale", "deploy/web=999999999"], "the limit is 150,000"),
    "a kind with no replicas": (["--scale", "node/n1=2"], "cannot be scaled"),
    "an unknown flag": (["--set", "scale-down-utilisation-threshold=0.6"], "scale-down-utilization-threshold?"),
    "a bad value": (["--set", "scale-down-utilization-threshold=60"], "not a fraction"),
    "an unknown node": (["--remove-node", "n11"], "Did you mean n1?"),
    "an unknown zone": (["--remove-zone", "c"], "There are: a, b"),
    "a bad version": (["--autoscaler-version", "latest"], "not a version"),
    "a missing file": (["--apply", "absent.yaml"], "no such file"),
}


@pytest.mark.parametrize(("arguments", "said"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes(what_if, arguments, said):
    result = what_if(*arguments)
    assert (result.status, result.out) == (2, "")
    assert said in result.err


BAD_FILES = {
    "an empty file": ("", "it is empty"),
    "broken YAML": ("kind: [", "not valid YAML"),
    "a Helm template": ("kind: X\n{{- if .Values.a }}\nb: c\n{{- end }}", "render it first"),
    "a kustomization": ("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", "render it first"),
    "a patch that names no object": ('{"spec": {"replicas": 2}}', "without a `kind`"),
    "a patch of no known type": (json.dumps({"fixes": [{"patches": [{"type": "yaml"}]}]}), "not a valid change"),
}


@pytest.mark.parametrize(("content", "said"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_files(what_if, tmp_path, content, said):
    (tmp_path / "change.yaml").write_text(content)
    result = what_if("--apply", tmp_path / "change.yaml")
    assert result.status == 2
    assert "change.yaml" in result.err
    assert said in result.err
