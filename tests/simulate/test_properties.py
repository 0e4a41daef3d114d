"""What holds for any cluster and load."""

import random
from unittest import mock

import pytest

from tests.support.builders import apart, budget, flatten, group, node, spread, workload
from tests.support.simulation import csv_load, view, web
from whyscale.simulate.clock import Loop
from whyscale.simulate.unneeded import Planner


def scenario(seed, folder):
    chance = random.Random(seed)
    names = [f"n{number}" for number in range(chance.randint(2, 5))]
    objects, loads = [node(name, zone=chance.choice("ab")) for name in names], []
    for name in ("a", "b"):
        rules = chance.choice([{}, {}, {"affinity": apart(name)}, {"topologySpreadConstraints": spread(name)}])
        down = {"stabilizationWindowSeconds": chance.choice([0, 100, 400])}
        down["policies"] = [{"type": "Pods", "value": chance.randint(1, 3), "periodSeconds": chance.choice([15, 90])}]
        up = {"stabilizationWindowSeconds": chance.choice([0, 50])}
        scaler = chance.choice([{}, {"behavior": {"scaleDown": down, "scaleUp": up}}]) | {"high": 9}
        objects += web(chance.sample(names, 2), name=name, scaler=scaler, **rules)
        objects += [budget(name, maxUnavailable=1)] * chance.randint(0, 1)
        times = [0, *sorted(chance.sample(range(1, 2400), 4))]
        loads.append(csv_load(folder, [(at, chance.choice([0.2, 1, 2, 4, None if at else 1])) for at in times], name))
    objects += workload("other", chance.choices(names, k=2), cpu="900m")
    return list(flatten(objects)), loads


def simulated(objects, loads):
    with mock.patch("whyscale.simulate.study.first_that_helps", return_value=None):
        return view(objects, nodeGroups=[group(low=1, high=8)]).simulate(loads, duration="1h")


@pytest.mark.parametrize("seed", range(12))
def test_sleeping_through_passes_changes_nothing(seed, tmp_path):
    objects, loads = scenario(seed, tmp_path)
    skipping, one_pass = simulated(objects, loads), Loop._pass

    def every_pass(loop, tick):
        one_pass(loop, tick)
        loop.wake()

    with mock.patch.object(Loop, "_pass", every_pass), mock.patch.object(Planner, "is_current", return_value=False):
        plodding = simulated(objects, loads)
    assert len(skipping.steps) > 2
    assert skipping.steps == plodding.steps
    assert skipping.log == plodding.log


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_input_changes_nothing(seed, tmp_path):
    objects, loads = scenario(seed, tmp_path)
    assert simulated(objects, loads) == simulated(objects[::-1], loads)


def test_a_quiet_month_takes_no_more_passes_than_a_quiet_day():
    def passes(duration):
        with mock.patch.object(Loop, "_pass", autospec=True, side_effect=Loop._pass) as counted:
            view(node("n1"), node("n2"), web(["n1", "n2"], affinity=apart("web"))).simulate(duration=duration)
        return counted.call_count

    assert passes("30d") == passes("1d") < 10
