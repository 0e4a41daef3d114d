"""`whyscale simulate`, as it is typed."""

from urllib.parse import parse_qsl

import jsonschema
import pytest

from tests.support.builders import group, node, workload
from tests.support.command import saved, whyscale
from tests.support.loopback_http import Server
from tests.support.simulation import csv_load, web
from whyscale.render.data import schema_of
from whyscale.render.simulate.document import Simulation


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "value.csv").write_text("time,value\n0,1\n600,3\n")
    objects = node("n1", cpu="64"), web(["n1"] * 2), workload("quiet", ["n1"])
    flags = saved(tmp_path, *objects, nodeGroups=[group(low=1)])
    return lambda *words: whyscale("simulate", *flags, *words)


def test_json_keeps_the_contract_and_its_schema(simulate, tmp_path):
    report = simulate("--load", csv_load(tmp_path, [(0, 1), (60, 2)]), "--duration", "2h", "-o", "json").json
    jsonschema.validate(report, schema_of(Simulation))
    assert report["steps"] == [
        {"seconds": 0, "nodes": 1, "pendingPods": 0, "replicas": {"default/web": 2}},
        {"seconds": 60, "nodes": 1, "pendingPods": 0, "replicas": {"default/web": 4}},
    ]
    assert report["workloads"][0]["loads"][0]["total"] == {"seconds": [0, 60], "values": [1, 2]}


def test_csv_has_a_row_for_each_step(simulate):
    assert (
        simulate("--load", "step", "-o", "csv").out
        == "seconds,nodes,pendingPods,replicas:default/web\n0,1,0,2\n600,1,0,4\n"
    )


def test_text_has_charts_figures_and_reasons(simulate):
    shown = simulate("--load", "step")
    assert all(title in shown.out for title in ("Load: CPU of default/web", "Replicas\n", "Nodes\n", "█", "Node-hours"))
    assert "0:10:00 default/web: 2 → 4 replicas. CPU is 100% against a target of 50%." in shown.prose
    assert max(map(len, shown.out.splitlines())) <= 80


PEAKS = {
    "steady:level=2": 4,
    "step:to=3,at=1h": 6,
    "ramp:to=4,over=30m": 8,
    "spike": 6,
    "daily": 3,
    "hpa/web=step": 4,
    "deploy/web:cpu=value.csv": 6,
    "deploy/web:relative=value.csv": 3,
}


@pytest.mark.parametrize(("load", "peak"), PEAKS.items())
def test_loads(simulate, load, peak):
    steps = simulate("--load", load, "-o", "json").json["steps"]
    assert max(step["replicas"]["default/web"] for step in steps) == peak


MISTAKES = {
    "--load dialy": "Did you mean daily?",
    "--load value.csv": "neither deploy/NAME=FILE",
    "--load deploy/web=spkie": "Did you mean spike?",
    "--load deploy/web=absent.csv": "no such file",
    "--load deploy/wep=step": "Did you mean web?",
    "--load deploy/web=value.csv": "write deploy/default/web:cpu=FILE",
    "--load deploy/quiet=step": "no usage of default/quiet",
    "--load node/n1=step": "cannot take a load",
    "--load step:too=2": "has no setting 'too'",
    "--load step:to=-1": "not a multiple",
    "--load step:at=10": "not a duration",
    "--load wave:low=2": "low is above high",
    "--load step --load ramp": "Two loads",
    "--duration 400d": "from 1s to 92d",
    "--pod-start soon": "--pod-start: 'soon' is not a duration",
    "--tune deploy/quiet": "has no HPA",
    "--tune hpa/web --scale deploy/web=3": "one or the other",
    "-n defualt": "Did you mean default?",
}


@pytest.mark.parametrize(("words", "message"), MISTAKES.items())
def test_mistakes(simulate, words, message):
    result = simulate(*words.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_finding_can_fail_the_command():
    assert whyscale("demo", "empty-dir", "simulate", "--fail-on", "warning").status == 1


def prometheus(cores):
    def answer(request):
        asked = dict(parse_qsl(request.body.decode()))
        values = [[float(asked["start"]) + 60 * step, str(value)] for step, value in enumerate(cores) if value]
        return {"status": "success", "data": {"result": [{"metric": {"workload": "web"}, "values": values}]}}

    return Server(answer)


def test_the_past_is_replayed_and_its_gaps_are_told(simulate):
    with prometheus([1, 1, None, 2, 2, 2]) as server:
        report = simulate("--prometheus", server.url, "--duration", "5m", "-o", "json").json
    assert [(step["seconds"], step["replicas"]["default/web"]) for step in report["steps"]] == [(0, 2), (180, 4)]
    assert [note["code"] for note in report["notes"]] == ["load-has-gaps"]


def test_a_prometheus_with_no_history_is_an_error_and_not_a_quiet_day(simulate):
    with prometheus([]) as server:
        assert "has no container_cpu_usage_seconds_total" in simulate("--prometheus", server.url).err


def test_the_load_chart_names_only_the_workloads_that_it_sums():
    assert "Load: s0-prometheus of default/api" in whyscale("demo", "keda", "simulate", "--load", "steady").out


def test_beside_a_change_the_forecast_says_which_run_it_is_about(simulate):
    assert "Unchanged, it ends with 1 node" in simulate("--scale", "deploy/quiet=2").prose
