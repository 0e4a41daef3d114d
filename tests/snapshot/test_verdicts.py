"""A snapshot gives the verdicts of its source, and an anonymized one gives them under the new names."""

import json
from pathlib import Path

import pytest

import whyscale
from tests.support.builders import cluster_of, node, workload
from tests.support.random_clusters import random_cluster
from tests.support.recorded import cluster_of_case
from tests.support.snapshots import assert_same_verdicts, recorded_cases, verdicts
from whyscale.stories import STORIES

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "samples"
DUMPS = {
    "kubectl get, with metrics": ["kubectl/tolerance/get.json", "kubectl/tolerance/pod-metrics.json"],
    "kubectl top as usage": ["kubectl/tolerance/get.yaml", "kubectl/tolerance/top-pods.txt"],
    "a dump as a stream": ["kubectl/tolerance/cluster-info-dump.txt"],
    "a dump as a folder": ["kubectl/host-port-pending/cluster-info-dump"],
    "Events and a status alone": ["cluster-autoscaler/drain", "cluster-autoscaler/pending"],
}


@recorded_cases(step=25)
def test_recorded_case(case, tmp_path):
    """The end-to-end suite runs many more."""
    assert_same_verdicts(cluster_of_case(case), tmp_path)


@pytest.mark.parametrize("seed", range(12))
def test_random_cluster(seed, tmp_path):
    objects, settings = random_cluster(seed)
    assert_same_verdicts(cluster_of(objects, **settings), tmp_path)


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_story(story, tmp_path):
    assert_same_verdicts(whyscale.load(story.folder, config=story.folder / "settings.yaml")._cluster, tmp_path)


@pytest.mark.parametrize("paths", DUMPS.values(), ids=DUMPS)
def test_recorded_sample(paths, tmp_path):
    assert_same_verdicts(whyscale.load(*(SAMPLES / path for path in paths))._cluster, tmp_path)


def test_a_jobs_failure_policy_is_kept(tmp_path):
    objects = workload("batch", ["n0"], "Job")
    rule = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}
    objects[0]["spec"] |= {"backoffLimit": 0, "podFailurePolicy": {"rules": [rule]}}
    for snapshot in assert_same_verdicts(cluster_of(node("n0"), objects), tmp_path):
        (job,) = snapshot.cluster.workloads
        assert (job.spec.backoff_limit, job.survives_evictions(1)) == (0, True)


def test_format_1_still_opens():
    """Every release must read this file and reach these verdicts. Never write either of them again."""
    found = verdicts(whyscale.load(HERE / "format-1.json.gz").explain())
    expected = json.loads((HERE / "format-1.verdicts.json").read_text())
    # Later releases may find more to say, and may want kinds that this one did not list.
    for growing in ("findings", "gaps"):
        present = found.pop(growing)
        assert [entry for entry in expected.pop(growing) if entry not in present] == []
    assert found == expected
