"""The real controller's replicas at each sync, from the whole loop and a load given as CSV."""

from tests.support.recorded import cluster_of_case, each_case
from tests.support.simulation import csv_load
from whyscale.api import ClusterView
from whyscale.progress import silent


@each_case("hpa-timelines")
def test_every_sync_agrees(case, tmp_path):
    timeline = case["expected"]["timeline"]
    load = csv_load(tmp_path, [(step["at"], step["value"]) for step in case["config"]["trace"]], metric="queue")
    steps = ClusterView(cluster_of_case(case), silent).simulate(load, duration=timeline[-1]["at"]).steps

    def replicas_at(seconds):
        return [step for step in steps if step.seconds <= seconds][-1].replicas[case["expected"]["hpa"]]

    assert [replicas_at(sync["at"]) for sync in timeline] == [sync["replicas"] for sync in timeline]
