"""Whatever `fix` promises, `what-if` confirms."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.karpenter.builders import machine, pool
from tests.karpenter.builders import settings as karpenter_settings
from tests.support.builders import cluster_of, group, hpa, node, usage, workload
from tests.support.cures import SCRATCH
from tests.support.custom_cures import CUSTOM_CASES
from tests.support.random_clusters import random_cluster
from whyscale.api import ClusterView
from whyscale.api.what_if import Asked, what_if
from whyscale.fix import bench, proof
from whyscale.paper import Changes, apply
from whyscale.progress import silent


def cluster_with_load(seed):
    objects, config = random_cluster(seed)
    chance = random.Random(seed)
    apps = [found for found in objects if found["kind"] == "Deployment" and chance.random() < 0.3]
    scalers = [
        hpa(app["metadata"]["name"], low=app["spec"]["replicas"], target=chance.choice([10, 60])) for app in apps
    ]
    return cluster_of(objects, scalers, usage(objects, "60m", "400Mi") if chance.random() < 0.5 else [], **config)


def at_rest_after(cluster, fixes):
    return what_if(cluster, Asked([patch for fix in fixes for patch in fix.patches]), None).after.forecast.nodes_after


def check(cluster):
    plan = ClusterView(cluster, silent).fix()
    without, after = plan.forecast.nodes_without_fixes, plan.forecast.nodes_after
    assert at_rest_after(cluster, []) == without
    assert at_rest_after(cluster, plan.fixes) == after
    assert sum(fix.nodes_freed for fix in plan.fixes) == without - after
    for count, fix in enumerate(plan.fixes[:-1], 1):
        if fix.exact:
            assert at_rest_after(cluster, plan.fixes[:count]) == without - sum(
                f.nodes_freed for f in plan.fixes[:count]
            )
    for fix in plan.alternatives:
        assert at_rest_after(cluster, [fix]) == without - fix.nodes_freed
    return plan


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_plan_and_each_of_its_beginnings_free_what_was_promised(seed):
    check(cluster_with_load(seed))


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(bench, "_MOST_PODS_REPLAYED", 0)
    monkeypatch.setattr(proof, "_PODS_REPLAYED", 0)
    monkeypatch.setattr(proof, "_FEWEST_REPLAYS", 1)


def test_the_total_holds_where_the_search_only_estimates(as_if_large):
    plans = [check(cluster_with_load(seed)) for seed in range(12)]
    assert any(plan.fixes for plan in plans)


def test_fixes_that_are_replayed_together_share_what_they_free(as_if_large):
    names = [f"n{i}" for i in range(9)]
    apps = [workload(f"app-{i}", names[i::3], volumes=SCRATCH) for i in range(3)]
    fixes = check(cluster_of(list(map(node, names)), apps, nodeGroups=[group(low=1)])).fixes
    assert [fix.exact for fix in fixes] == [False] * 3
    assert sum(fix.cores_freed for fix in fixes) == 4 * sum(fix.nodes_freed for fix in fixes) == 32


def test_the_promise_holds_under_karpenter():
    names = [f"n{i}" for i in range(4)]
    web = workload("web", names, host_port=80)
    objects = pool(), list(map(machine, names)), web, usage(web), hpa("web", low=4)
    plan = check(cluster_of(*objects, **karpenter_settings()))
    assert [(fix.codes, fix.nodes_freed) for fix in plan.fixes] == [(["host-port-floor"], 3)]
    assert [(fix.codes, fix.nodes_freed) for fix in plan.alternatives] == [(["hpa-at-minimum"], 2)]


@pytest.mark.parametrize("case", CUSTOM_CASES.values(), ids=CUSTOM_CASES)
def test_the_search_at_rest_finds_the_same_cures_for_karpenter_and_keda(as_if_large, case):
    plan = check(cluster_of(case.objects, **case.settings))
    assert [code for fix in plan.fixes for code in fix.codes] == case.codes


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_the_promise_holds_after_a_move_to_karpenter(seed):
    cluster = cluster_with_load(seed)
    pools = [group.name for group in cluster.settings.autoscaler.groups if group.nodes]
    check(apply(cluster, Changes(to_karpenter=tuple(pools[: 1 + seed % 2]))))
