"""What follows from a change."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.karpenter.builders import machine, pool
from tests.karpenter.builders import settings as karpenter_settings
from tests.support.builders import POOL, ZONE, budget, cluster_of, group, hpa, node, pod, usage, workload
from tests.support.random_clusters import random_cluster
from whyscale.hpa import judge_hpas
from whyscale.kube.objects.meta import Ref
from whyscale.paper import Changes, Patch, apply, apply_with_effects
from whyscale.paper.changes import Happening
from whyscale.paper.rest import Rest

WEB = Ref("Deployment", "default", "web")
NODES = [node("n1"), node("n2", zone="b")]


def patch(body, ref=WEB, form="strategic"):
    return Patch(api_version="", kind=ref.kind, namespace=ref.namespace, name=ref.name, type=form, patch=body)


def cpu(amount, ref=WEB):
    containers = [{"name": "app", "resources": {"requests": {"cpu": amount}}}]
    return Changes(patches=(patch({"spec": {"template": {"spec": {"containers": containers}}}}, ref),))


def creating(*manifests):
    refs = [Ref(m["kind"], m["metadata"].get("namespace", ""), m["metadata"]["name"]) for m in manifests]
    return Changes(patches=tuple(patch(manifest, ref, "create") for manifest, ref in zip(manifests, refs, strict=True)))


def where(cluster, ref=WEB):
    return Counter(found.node for found in cluster.pods_of.get(ref, ()))


def happenings(cluster, changes):
    return {effect.what for effect in apply_with_effects(cluster, changes).effects}


def test_a_rollout_spreads_the_new_pods():
    assert where(apply(cluster_of(NODES, workload("web", ["n1"] * 4)), cpu("200m"))) == {"n1": 2, "n2": 2}


def test_a_rollout_keeps_what_webhooks_injected():
    objects = workload("web", ["n1"])
    objects[-1]["spec"]["containers"].append({"name": "proxy", "resources": {"requests": {"cpu": "50m"}}})
    objects[-1]["spec"]["volumes"] = [{"name": "envoy", "emptyDir": {}}]
    changes = Changes(patches=cpu("1").patches, replicas={WEB: 2})
    shapes = [found.shape for found in apply(cluster_of(NODES, objects), changes).pods]
    assert [(shape.requests["cpu"], shape.spec.volumes[0].name) for shape in shapes] == [(1050, "envoy")] * 2


STRATEGIES = {
    "a surge needs room": ({}, {Happening.RESTARTED, Happening.NEEDS_SURGE_ROOM}),
    "Recreate needs none": ({"strategy": {"type": "Recreate"}}, {Happening.RESTARTED}),
    "nor does one pod being unavailable": (
        {"strategy": {"rollingUpdate": {"maxUnavailable": 1}}},
        {Happening.RESTARTED},
    ),
    "a paused Deployment stays as it is": ({"paused": True}, {Happening.NOT_ROLLED_OUT}),
}


@pytest.mark.parametrize(("spec", "expected"), STRATEGIES.values(), ids=STRATEGIES)
def test_on_a_full_node(spec, expected):
    objects = workload("web", ["n1"], cpu="3")
    objects[0]["spec"] |= spec
    assert happenings(cluster_of(node("n1"), objects, nodeGroups=[group()]), cpu("2")) == expected


def test_a_rollout_stalls_where_no_node_can_be_added():
    cluster = cluster_of(node("n1"), workload("web", ["n1"], cpu="3"), nodeGroups=[group(high=1)])
    assert Happening.ROLLOUT_STALLS in happenings(cluster, cpu("2"))


def test_scaling_in_thins_the_crowded_node_first():
    cluster = cluster_of(NODES, workload("web", ["n1", "n2", "n2", "n2"]))
    assert where(apply(cluster, Changes(replicas={WEB: 2}))) == {"n1": 1, "n2": 1}


def test_a_stateful_set_grows_and_shrinks_at_its_end():
    ref, cluster = Ref("StatefulSet", "default", "db"), cluster_of(NODES, workload("db", ["n1", "n2"], "StatefulSet"))
    names = [[found.name for found in apply(cluster, Changes(replicas={ref: count})).pods] for count in (1, 3)]
    assert names == [["db-0"], ["db-0", "db-1", "db-2"]]


def test_replicas_that_fit_nowhere_wait_and_bring_nodes():
    changed = apply(
        cluster_of(NODES, workload("web", ["n1"], cpu="3"), nodeGroups=[group()]), Changes(replicas={WEB: 4})
    )
    assert (where(changed)[None], len(Rest(changed))) == (2, 4)


def test_a_pending_pod_takes_the_room_that_a_change_makes():
    cluster = cluster_of(node("n1"), workload("web", ["n1"], cpu="3"), pod("waiting", cpu="2"))
    assert apply(cluster, cpu("1")).pending == []


def test_a_budget_follows_its_pods_whatever_its_status_said():
    spent = budget("web", minAvailable=1) | {"status": {"disruptionsAllowed": 0, "expectedPods": 1}}
    changed = apply(cluster_of(NODES, workload("web", ["n1"]), spent), Changes(replicas={WEB: 3}))
    assert [found.allowance.disruptions for found in changed.budgets] == [2]


def test_a_new_daemon_set_runs_where_it_suits_and_waits_where_it_is_full():
    manifest = workload("agent", [], "DaemonSet", cpu="2", nodeSelector={POOL: "general"})[0]
    cluster = cluster_of(NODES, node("n3", pool="other"), workload("web", ["n1"], cpu="3"))
    assert where(apply(cluster, creating(manifest)), Ref("DaemonSet", "default", "agent")) == {"n2": 1, None: 1}


def test_a_new_node_gets_its_daemons_and_the_pending_pods():
    cluster = cluster_of(node("n1"), workload("agent", ["n1"], "DaemonSet"), workload("web", ["n1", None], cpu="3"))
    changed = apply(cluster, creating(node("n2")))
    assert sorted(found.workload.name for found in changed.pods_on["n2"]) == ["agent", "web"]


def loaded(source):
    """Two replicas, at their target of 50%."""
    web, scaler = workload("web", ["n1", "n2"]), hpa("web", low=2)
    if source == "samples":
        return cluster_of(NODES, web, scaler, usage(web, cpu="50m"))
    current = {"type": "Resource", "resource": {"name": "cpu", "current": {"averageUtilization": 50}}}
    return cluster_of(
        NODES, web, scaler | {"status": {"currentReplicas": 2, "currentMetrics": [current]}}, completeInput=False
    )


@pytest.mark.parametrize("source", ["samples", "status"])
def test_halved_requests_double_the_replicas_and_the_hpa_then_rests(source):
    [verdict] = judge_hpas(apply(loaded(source), cpu("50m")))
    assert (verdict.current, verdict.desired, verdict.metrics[0].utilization) == (4, 4, 50)


def test_an_hpa_overrules_a_count_outside_its_bounds_and_is_said_to_undo_one_inside():
    cluster = loaded("samples")
    assert where(apply(cluster, Changes(replicas={WEB: 1}))).total() == 2
    assert Happening.HPA_OVERRULES in happenings(cluster, Changes(replicas={WEB: 1}))
    assert Happening.HPA_WOULD_UNDO in happenings(cluster, Changes(replicas={WEB: 5}))


def test_a_lost_node_loses_its_daemons_and_bare_pods_and_the_rest_move():
    cluster = cluster_of(
        NODES, workload("web", ["n1"]), workload("agent", ["n1", "n2"], "DaemonSet"), pod("bare", "n1")
    )
    changed, effects = apply_with_effects(cluster, Changes(lost_nodes=("n1",)))
    assert [(found.name, found.node) for found in changed.pods] == [("agent-1", "n2"), ("web-0", "n2")]
    assert [(effect.what, effect.subject.name) for effect in effects] == [(Happening.LOST_FOR_GOOD, "bare")]


def test_a_lost_node_is_replaced_but_not_in_a_lost_zone():
    groups = [group(zone, selector={ZONE: zone}) for zone in "ab"]
    cluster = cluster_of(NODES, workload("web", ["n2"], nodeSelector={ZONE: "b"}), nodeGroups=groups)
    assert len(Rest(apply(cluster, Changes(lost_nodes=("n2",)))).pending) == 0
    assert len(Rest(apply(cluster, Changes(lost_zones=("b",)))).pending) == 1


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(0, 9))
def test_scaling_gives_that_many_pods_and_overfills_no_node(seed, replicas):
    objects, config = random_cluster(seed)
    cluster, ref = cluster_of(objects, **config), Ref("Deployment", "default", "app-0")
    changed = apply(cluster, Changes(replicas={ref: replicas}))
    assert where(changed, ref).total() == replicas
    for found in changed.nodes:
        before, after = (sum(p.shape.requests["cpu"] for p in side.pods_on[found.name]) for side in (cluster, changed))
        assert after <= max(before, found.allocatable["cpu"])


def test_karpenter_replaces_a_lost_node_but_not_in_a_lost_zone():
    objects = pool(), machine("n1"), machine("n2", zone="b"), workload("web", ["n2"], nodeSelector={ZONE: "b"})
    cluster = cluster_of(*objects, **karpenter_settings())
    assert len(Rest(apply(cluster, Changes(lost_nodes=("n2",)))).pending) == 0
    assert len(Rest(apply(cluster, Changes(lost_zones=("b",)))).pending) == 1
