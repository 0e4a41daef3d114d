import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.defrag.replay import Replay
from tests.support.builders import cluster_of, flatten, group, node, workload
from tests.support.random_clusters import random_cluster, random_rules
from whyscale.api import ClusterView
from whyscale.progress import silent

SEEDS = st.integers(0, 10**6)


def plan_for(objects, config, **limits):
    return ClusterView(cluster_of(objects, **config), silent).defrag(**{"effort": 0.1} | limits)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(SEEDS, st.none() | st.integers(0, 6))
def test_every_plan_survives_a_plain_replay(seed, max_moves):
    objects, config = random_cluster(seed)
    plan = plan_for(objects, config, max_moves=max_moves)
    Replay(objects, config).check(plan)
    assert plan.lower_bound <= plan.nodes_after == plan.nodes_now - len(plan.drain)
    assert max_moves is None or len(plan.moves) <= max_moves


def tight_cluster(seed):
    chance = random.Random(seed)
    names = [f"n{i}" for i in range(4)]
    objects = [node(name, cpu=chance.choice("234"), memory="8Gi", zone=chance.choice("ab")) for name in names]
    for app in (apps := ["a", "b", "c"]):
        objects += workload(app, chance.sample(names, 2), **random_rules(chance, app, apps))
    return list(flatten(objects)), {"nodeGroups": [group()]}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(SEEDS)
def test_no_exhaustive_search_beats_the_bound(seed):
    objects, config = tight_cluster(seed)
    plan, replay = plan_for(objects, config), Replay(objects, config)
    replay.check(plan)
    assert plan.lower_bound <= plan.nodes_now - replay.most_nodes()


@settings(max_examples=10, derandomize=True, deadline=None)
@given(SEEDS)
def test_the_order_of_the_input_changes_nothing(seed):
    objects, config = random_cluster(seed)
    assert plan_for(objects, config) == plan_for(objects[::-1], config)
