import pytest

from tests.support.builders import budget, explained, group, hpa, node, usage, workload
from whyscale.render.metrics import MOST_NAMES, OTHER, gauge, gauges

SCRATCH = [{"name": "scratch", "emptyDir": {}}]


def series(*objects, **config):
    families = gauges(explained(*objects, **config))
    return {found.name: {tuple(one.labels.values()): one.value for one in found.samples} for found in families}


def test_a_node_that_two_causes_hold_counts_once():
    web, db = workload("web", ["n1", "n2"], volumes=SCRATCH), workload("db", ["n2", "n3"])
    found = series([node(f"n{n}") for n in (1, 2, 3, 4)], web, db, budget("db", maxUnavailable=0))
    assert found["whyscale_nodes"] == {("general", "held"): 3, ("general", "removable"): 1}
    assert found["whyscale_nodes_held"].keys() == {
        ("Deployment/default/web", "local-storage"),
        ("Deployment/default/db", "pdb-allows-zero"),
    }
    assert sum(found["whyscale_nodes_held"].values()) == sum(found["whyscale_nodes_blocked"].values()) == 3
    assert found["whyscale_nodes_forecast"] == {(): 3}


def test_names_are_bounded_and_totals_stay_right():
    names = [f"x{number}" for number in range(MOST_NAMES + 10)]
    apps = [workload(name, [name], volumes=SCRATCH) for name in names]
    hpas = [hpa(name, high=1) for name in names]
    nodes = [node(name, pool=name) for name in names]
    found = series(nodes, apps, hpas, usage(apps, cpu="100m"), nodeGroups=list(map(group, names)))
    for metric in ("whyscale_nodes", "whyscale_nodes_held", "whyscale_hpa_held"):
        assert len(found[metric]) == MOST_NAMES + 1
        assert [value for (name, _), value in found[metric].items() if name == OTHER] == [10]


def test_an_hpa_at_its_maximum_is_named_before_any_at_their_minimum():
    idle = [workload(f"a{number}", ["n1"] * 2) for number in range(MOST_NAMES)]
    hpas, hot = [hpa(f"a{number}", low=2) for number in range(MOST_NAMES)], workload("z", ["n1"])
    found = series(node("n1"), idle, hpas, usage(idle), hot, hpa("z", high=1), usage(hot, cpu="100m"))
    assert found["whyscale_hpa_held"]["default/z", "MaxReplicas"] == 1
    assert found["whyscale_hpas"] == {("MinReplicas",): MOST_NAMES, ("MaxReplicas",): 1}


@pytest.mark.parametrize("lacking", ["completeInput", "clusterAutoscaler"])
def test_a_forecast_that_is_not_known_has_no_series(lacking):
    assert series(node("n1"), **{lacking: None})["whyscale_nodes_forecast"] == {}


def test_names_that_are_cut_to_the_same_label_share_a_series():
    [sample] = gauge("x", "", ["name"], {("a" * 500 + "1",): 1, ("a" * 500 + "2",): 2}).samples
    assert sample.value == 3
