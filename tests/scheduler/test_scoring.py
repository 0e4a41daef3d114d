from random import Random

import numpy as np
import pytest

from tests.support.builders import cluster_of, node, pod
from tests.support.scoring_cases import CASES, SOFT_TAINT, load, prefers
from whyscale.cluster.versions import PACKING_SCHEDULER
from whyscale.kube.objects.scheduling import Taint
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.scoring import choose_node, scores
from whyscale.scheduler.scoring.sampling import nodes_to_find


def waiting(*objects, **config):
    """A placement, and the shape of its one pending pod."""
    cluster = cluster_of(*objects, **config)
    return Placement(cluster), cluster.pending[0].shape


def winner(*objects, **config):
    placement, shape = waiting(*objects, **config)
    return placement.table.nodes[choose_node(placement, shape)].name


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_which_node_wins(case):
    placement, shape = waiting(case.objects, case.new)
    winners = {choose_node(placement, shape, rng=Random(seed)) for seed in range(8)}
    assert winners == {placement.table.index[case.winner]}


ARITHMETIC = {
    "LeastAllocated averages the shares left": ("1.34", {}, "NodeResourcesFit", [62, 87]),
    "MostAllocated averages the shares taken": (
        "1.34",
        {"schedulerName": PACKING_SCHEDULER},
        "NodeResourcesFit",
        [37, 12],
    ),
    "balance is judged with the pod added": ("1.35", {}, "NodeResourcesBalancedAllocation", [87, 87]),
    "from 1.36 it is the change that counts": ("1.36", {}, "NodeResourcesBalancedAllocation", [68, 68]),
}


@pytest.mark.parametrize(("version", "spec", "plugin", "expected"), ARITHMETIC.values(), ids=ARITHMETIC)
def test_arithmetic(version, spec, plugin, expected):
    new = pod("new", cpu="1", memory="0", **spec)
    placement, shape = waiting(node("a"), node("b"), load("a"), new, kubernetesVersion=version)
    assert scores(placement, shape, np.arange(2))[plugin].tolist() == expected


def test_a_packing_profile_packs_pods_that_name_no_scheduler():
    objects = node("a"), node("b"), load("b"), pod("new")
    assert winner(*objects) == "a"
    assert winner(*objects, clusterAutoscaler={"profile": "gke-optimize-utilization"}) == "b"


def test_no_feasible_node_is_none():
    placement, shape = waiting(node("a"), node("b"), pod("new"))
    assert choose_node(placement, shape, among=placement.table.only(())) is None


def test_a_tie_goes_to_the_first_node_or_to_chance():
    placement, shape = waiting([node(name) for name in "abc"], pod("new"))
    assert choose_node(placement, shape) == 0
    assert {choose_node(placement, shape, rng=Random(seed)) for seed in range(20)} == {0, 1, 2}


def test_a_soft_taint_added_on_paper_counts_until_it_is_undone():
    placement, shape = waiting(node("a"), node("b"), load("b"), pod("new"))
    with placement.trial():
        placement.taint(0, Taint(**SOFT_TAINT))
        assert choose_node(placement, shape) == 1
    assert choose_node(placement, shape) == 0


def test_pods_added_on_paper_count_with_their_preferences_and_unstated_requests():
    shy = pod("shy", cpu=None, memory=None, affinity=prefers("podAntiAffinity", "web"))
    cluster = cluster_of(node("a"), node("b"), pod("new", labels={"app": "web"}), shy)
    placement, (new, shy) = Placement(cluster), cluster.pending
    before = scores(placement, new.shape, np.arange(2))
    placement.add(shy, 0)
    after = scores(placement, new.shape, np.arange(2))
    assert "InterPodAffinity" not in before
    assert after["InterPodAffinity"].tolist() == [0, 200]
    assert after["NodeResourcesFit"][0] < before["NodeResourcesFit"][0]


def test_nodes_reserved_later_are_scored_too():
    placement, shape = waiting(node("a"), load("a", "bare", None, None), load("a"), pod("new"))
    scores(placement, shape, np.arange(1))
    [added] = placement.reserve(cluster_of(node("b")).nodes)
    placement.open(added)
    assert choose_node(placement, shape) == added


@pytest.mark.parametrize(("size", "found"), [(99, 100), (200, 100), (500, 230), (1000, 420), (5000, 500), (9000, 450)])
def test_how_many_nodes_are_scored(size, found):
    assert nodes_to_find(size) == found


def test_a_large_cluster_is_searched_in_turns():
    names = [f"n{i:03}" for i in range(150)]
    placement, shape = waiting([node(name) for name in names], [load(name, name) for name in names[:-1]], pod("new"))
    with placement.trial():
        assert [choose_node(placement, shape) for _ in range(2)] == [0, 149]
    assert choose_node(placement, shape) == 0
