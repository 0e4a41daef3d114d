"""Each story gets its diagnosis, in the words that a person would see."""

import pytest

from tests.support.command import whyscale
from whyscale.stories import STORIES

DIAGNOSES = {
    "host-port": [
        "8 nodes are running. None will be removed.",
        "Deployment default/backend holds all 8 nodes",
        "wants 2 replicas (CPU is 10% against a target of 50%), but minReplicas is 8",
        "Each replica claims host port 8080, so no two can share a node",
        'emptyDir "static-shared-data" blocks the drain',
        "curing only one frees none",
    ],
    "empty-dir": [
        "Deployment default/foo holds 4 nodes",
        'safe-to-evict-local-volumes: "shared-logs"',
        "lost on eviction",
        "takes pods from the nodes that have the most",
        "whyscale defrag",
    ],
    "requests-not-usage": [
        "95% of their memory is requested, above the 50% threshold, though only 22% is used",
        "2 nodes lack memory; the closest is 397Mi short, the other 657Mi",
        "8 PDBs in kube-system select no pod",
        "metrics-server looks mistyped",
    ],
    "hpa-tolerance": [
        "a ratio of 1.014, within the 10% tolerance",
        "It adds a replica at 78%",
        "The highest target that would scale up now is 64%",
        "No condition reports a tolerance hold",
        "set behavior.scaleUp.tolerance",
    ],
    "hpa-dead-band": [
        "4 pods measured",
        "404m used / 400m requested = 101%",
        "between 0.9 and 1.1",
        "Nothing is wrong",
    ],
}


@pytest.mark.parametrize("name", DIAGNOSES)
def test_diagnosis(name):
    prose = whyscale("demo", name).prose
    assert [said for said in DIAGNOSES[name] if said not in prose] == []


@pytest.mark.parametrize("name", STORIES)
def test_a_story_is_ordinary_files_and_fits_a_terminal(name):
    story = STORIES[name]
    direct = whyscale("explain", "-f", story.folder, "--config", story.folder / "settings.yaml", "-o", "json")
    assert whyscale("demo", name, "explain", "-o", "json").json == direct.json
    lines = whyscale("demo", name).out.splitlines()
    assert [line for line in lines if len(line) > 80 and "whyscale demo" not in line] == []


@pytest.mark.parametrize("name", STORIES)
def test_each_suggested_next_step_runs(name):
    steps = whyscale("demo", name).out.partition("Next: ")[2].splitlines()
    for step in steps:
        assert whyscale(*step.split()[1:]).status == 0, step


def test_the_detail_of_a_node_gives_the_first_blocker_and_then_the_rest():
    node = whyscale("demo", "host-port", "-o", "json").json["nodes"][0]["name"]
    first, rest = whyscale("demo", "host-port", f"node/{node}").prose.split("Behind that")
    assert "has local storage: volume static-shared-data" in first
    assert "7 nodes have host port 8080 taken" in rest


def test_the_list_and_a_wrong_name():
    assert all(f"whyscale demo {name}" in whyscale("demo").out for name in STORIES)
    assert whyscale("demo", "hostport").err == "whyscale: There is no demo 'hostport'. Did you mean host-port?\n"
