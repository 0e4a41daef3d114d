"""What the input does not show is never told as a fact, by any command."""

import pytest

from tests.support.command import whyscale
from whyscale.stories import STORIES

FOLDER = STORIES["empty-dir"].folder
NODES, PODS = ("-f", FOLDER / "nodes.yaml"), ("-f", FOLDER / "pods.yaml")
SUPPOSED = "That supposes a node autoscaler, and none was found."

FORECASTS = {
    "a pool's": "explain pool/web",
}


@pytest.mark.parametrize("line", FORECASTS.values(), ids=FORECASTS)
def test_a_forecast_says_when_no_autoscaler_was_found(line):
    assert SUPPOSED in whyscale(*line.split(), *NODES, *PODS, "-o", "json").json["answer"]
    assert SUPPOSED not in whyscale("demo", "empty-dir", *line.split()).prose


def test_some_of_the_pods_give_no_total(tmp_path):
    page = tmp_path / "page.yaml"
    page.write_text("apiVersion: v1\nkind: PodList\nmetadata: {continue: more}\nitems: []\n")
    assert "51% requested" in whyscale(*NODES, *PODS).prose
    assert "requested" not in whyscale(*NODES, *PODS, "-f", page).prose


def test_a_simulation_of_nothing_says_so():
    assert whyscale("simulate", *NODES, "-o", "json").json["answer"].startswith("Nothing can be simulated")
