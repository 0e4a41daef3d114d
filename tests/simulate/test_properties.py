"""What holds for any cluster and load."""

import random
from itertools import product
from unittest import mock

import pytest

from tests.karpenter.builders import machine, pool, settings
from tests.support.builders import apart, budget, flatten, group, node, spread, workload
from tests.support.scalers import keda_hpa, scaled_object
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


def with_karpenter(seed, folder):
    """Alone, or beside Cluster Autoscaler, and with a workload of KEDA's."""
    chance, (objects, loads) = random.Random(seed), scenario(seed, folder)
    shared, window = seed % 2, {"nodes": "0", "schedule": "*/20 * * * *", "duration": "7m"}
    nodes = [found for found in objects if found["kind"] == "Node"][shared:]
    objects = [found for found in objects if found not in nodes]
    objects += [machine(found["metadata"]["name"], "medium") for found in nodes]
    budgets = [{"nodes": chance.choice(["1", "100%"])}, *[window] * chance.randint(0, 1)]
    objects.append(pool(consolidateAfter=chance.choice(["0s", "95s"]), budgets=budgets))
    fallback = {"failureThreshold": 2, "replicas": 2}
    objects += [
        workload("k", ["n0"]),
        keda_hpa("k", 10),
        scaled_object("k", True, cooldownPeriod=100, fallback=fallback),
    ]
    rows = [(at, chance.choice([0, 3, 40, None if at else 9])) for at in range(0, 3000, 370)]
    config = settings(clusterAutoscaler={"version": "1.34"}) if shared else settings(nodeGroups=None)
    return list(flatten(objects)), [*loads, csv_load(folder, rows, "k", "s0-kafka")], config


def simulated(objects, loads, config=None):
    with mock.patch("whyscale.simulate.study.first_that_helps", return_value=None):
        return view(objects, **{"nodeGroups": [group(low=1, high=8)]} | (config or {})).simulate(loads, duration="1h")


@pytest.mark.parametrize(("make", "seed"), [*product([scenario], range(8)), *product([with_karpenter], (0, 2, 3, 5))])
def test_sleeping_through_passes_changes_nothing(make, seed, tmp_path):
    case = make(seed, tmp_path)
    skipping, one_pass = simulated(*case), Loop._pass

    def every_pass(loop, tick):
        one_pass(loop, tick)
        loop.wake()

    with mock.patch.object(Loop, "_pass", every_pass), mock.patch.object(Planner, "is_current", return_value=False):
        plodding = simulated(*case)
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
