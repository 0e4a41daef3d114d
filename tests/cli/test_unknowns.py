"""What the input does not show is never told as a fact, by any command."""

import pytest

from tests.support.command import whyscale
from whyscale.stories import STORIES

FOLDER = STORIES["empty-dir"].folder
NODES, PODS = ("-f", FOLDER / "nodes.yaml"), ("-f", FOLDER / "pods.yaml")
SUPPOSED = "That supposes a node autoscaler, and none was found."

FORECASTS = {
    "a pool's": "explain pool/web",
    "what the autoscaler does without a fix": "fix",
    "a change's": "what-if --remove-node gke-prod-web-000f49c8-8vqf",
}


@pytest.mark.parametrize("line", FORECASTS.values(), ids=FORECASTS)
def test_a_forecast_says_when_no_autoscaler_was_found(line):
    assert SUPPOSED in whyscale(*line.split(), *NODES, *PODS, "-o", "json").json["answer"]
    assert SUPPOSED not in whyscale("demo", "empty-dir", *line.split()).prose


def test_a_fix_says_so_at_the_head_of_its_page():
    files = [word for path in sorted(STORIES["host-port"].folder.glob("[npw]*.yaml")) for word in ("-f", path)]
    assert f"in simulation. {SUPPOSED}</h1>" in whyscale("fix", *files, "-o", "html").out


def test_unread_pods_are_not_counted_as_none_pending():
    assert "Pods pending" not in whyscale("what-if", *NODES, "--remove-node", "gke-prod-web-000f49c8-8vqf").out


def test_unread_nodes_leave_no_pod_pending():
    prose = whyscale("what-if", "-f", FOLDER / "workloads.yaml", "--scale", "deploy/foo=3").prose
    assert "Nodes at first ? ? Nodes at rest ? ? Replicas of Deployment default/foo 28 3" in prose


def test_some_of_the_pods_give_no_total(tmp_path):
    page = tmp_path / "page.yaml"
    page.write_text("apiVersion: v1\nkind: PodList\nmetadata: {continue: more}\nitems: []\n")
    assert "51% requested" in whyscale(*NODES, *PODS).prose
    for words in ([], ["node/gke-prod-web-000f49c8-8vqf"], ["pool/web"]):
        assert "24%" in whyscale(*NODES, *PODS, *words).prose
        assert "%" not in whyscale(*NODES, *PODS, "-f", page, *words).prose
    assert 'id="nodes"' in whyscale(*NODES, *PODS, "-o", "html").out
    assert 'id="nodes"' not in whyscale(*NODES, *PODS, "-f", page, "-o", "html").out


def test_a_simulation_of_nothing_says_so():
    assert whyscale("simulate", *NODES, "-o", "json").json["answer"].startswith("Nothing can be simulated")
