import msgspec
import pytest

from tests.defrag.test_plan import SAFE, SCRATCH, reasons
from tests.karpenter.builders import PROTECTED, machine, pool, rather_apart, settings
from tests.support.builders import YESTERDAY, ZONE, apart, budget, cluster_of, group, node, pod, workload
from whyscale.api import ClusterView
from whyscale.errors import UsageError
from whyscale.progress import silent

HOME = node("home", cpu="16", memory="64Gi", pool="fixed", zone="a")
"""No autoscaler's, so it stays."""
WEB = workload("web", ["n0"] * 2)
BOTH = {"clusterAutoscaler": {"version": "1.34"}, "nodeGroups": [group()]}


def plan(*objects, config=None, **limits):
    return ClusterView(cluster_of(*objects, **settings(**config or {})), silent).defrag(effort=0.3, **limits)


def changed(made, at, *path, to):
    inner = made[at]
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = to
    return made


def protected_for(length):
    made = workload("web", ["n0"], annotations={"karpenter.sh/do-not-disrupt": length})
    return changed(made, -1, "status", "startTime", to=YESTERDAY)


POD_HOLDS = {
    "an ordinary pod moves": (WEB, []),
    "do-not-disrupt holds": (workload("web", ["n0"], annotations=PROTECTED | {SAFE: "true"}), ["DoNotDisruptPod"]),
    "on a DaemonSet's pod too": (workload("agent", ["n0"], "DaemonSet", annotations=PROTECTED), ["DoNotDisruptPod"]),
    "and as a duration": (protected_for("100h"), ["DoNotDisruptPod"]),
    "until that has run": (protected_for("1h"), []),
    "a bare pod stays, though Karpenter would evict it": (pod("solo", "n0"), ["NotReplicated"]),
    "unless it says that it may go": (pod("solo", "n0", annotations={SAFE: "true"}), []),
    "and so does local storage": (workload("web", ["n0"], volumes=SCRATCH), ["LocalStorageRequested"]),
    "a system pod needs no PDB": (workload("dns", ["n0"], namespace="kube-system"), []),
    "a pod that needs a new node stays": (
        workload("web", ["n0"], nodeSelector={"karpenter.sh/nodepool": "default"}),
        ["NeedsNewNode"],
    ),
    "so does one that would get none": (
        workload("web", ["n0"], nodeSelector={"kubernetes.io/hostname": "n0"}),
        ["NoPlaceToMovePods"],
    ),
}


@pytest.mark.parametrize(("objects", "holds"), POD_HOLDS.values(), ids=POD_HOLDS)
def test_which_pods_hold_a_node(objects, holds):
    stated = {"clusterAutoscaler": {"version": "1.30", "flags": {"min-replica-count": 5}}}
    found = plan(HOME, pool(), machine("n0"), objects, config=BOTH | stated)
    assert (reasons(found), found.drain) == (holds, [] if holds else ["n0"])


NODE_HOLDS = {
    "annotated": ([pool(), machine("n0", annotations=PROTECTED)], "DoNotDisruptNode"),
    "in a static pool": ([changed([pool()], 0, "spec", "replicas", to=1), machine("n0")], "StaticNodePool"),
    "not initialized": (
        [pool(), changed(machine("n0"), 0, "metadata", "labels", "karpenter.sh/initialized", to="false")],
        "NotInitialized",
    ),
    "its claim is being deleted": (
        [pool(), changed(machine("n0"), 1, "metadata", "deletionTimestamp", to=YESTERDAY)],
        "CurrentlyBeingDeleted",
    ),
    "under an older API": ([pool() | {"apiVersion": "karpenter.sh/v1beta1"}, machine("n0")], "KarpenterNotModelled"),
    "in a node group that nothing scales": ([pool(), node("n0")], "NotAutoscaled"),
}


@pytest.mark.parametrize(("objects", "reason"), NODE_HOLDS.values(), ids=NODE_HOLDS)
def test_which_nodes_are_left_alone(objects, reason):
    found = plan(HOME, objects, WEB)
    assert (found.drain, reasons(found)) == ([], [reason])


def test_the_catalogue_decides_with_spot_at_its_own_price():
    machines = [machine("n0", "medium"), machine("n1", "large", kind="spot")]
    found = plan(pool(), machines, workload("web", ["n0", "n1"]))
    assert (found.objective, found.drain, found.cost.after) == ("price", ["n0"], 0.18)


def test_a_node_that_is_still_to_register_is_no_room():
    found = plan(pool(), machine("n0"), machine("coming", "large")[1], WEB)
    assert (found.nodes_now, found.drain) == (1, [])


NOT_READY = changed(machine("sick"), 0, "status", "conditions", to=[{"type": "Ready", "status": "False"}])
LEFT_BEHIND = {
    "never consolidated": ([pool(consolidateAfter="Never")], "not-removed", "default has consolidateAfter: Never"),
    "a budget of zero": ([pool(budgets=[{"nodes": "0"}])], "not-removed", "allows 0 nodes"),
    "a budget that is used up": ([pool(budgets=[{"nodes": "1"}]), NOT_READY], "not-removed", "used up by sick"),
    "a closed window": (
        [pool(budgets=[{"nodes": "0", "schedule": "0 0 * * *", "duration": "23h"}])],
        "removed-later",
        "T23:00:00Z",
    ),
    "a long wait, which the evictions restart": ([pool(consolidateAfter="12h")], "removed-later", "is 12 hours"),
    "a DaemonSet's budget": (
        [pool(), workload("agent", ["n0"], "DaemonSet"), budget("agent", minAvailable=1)],
        "not-removed",
        "PDB default/agent protects",
    ),
    "a pool that is gone": ([pool("other")], "not-removed", "NodePool default does not exist"),
}


@pytest.mark.parametrize(("objects", "code", "said"), LEFT_BEHIND.values(), ids=LEFT_BEHIND)
def test_it_says_when_karpenter_will_keep_an_empty_node(objects, code, said):
    found = plan(HOME, objects, machine("n0"), WEB)
    [note] = found.warnings
    assert (note.code, note.nodes) == (code, ["n0"])
    assert said in note.message
    assert ("will not remove" in found.answer) == (code == "not-removed")


REMOVED = {
    "only when empty": pool(consolidationPolicy="WhenEmpty", consolidateAfter="30s"),
    "a zero budget for another reason": pool(budgets=[{"nodes": "0", "reasons": ["Underutilized"]}]),
}


@pytest.mark.parametrize("stated", REMOVED.values(), ids=REMOVED)
def test_it_is_silent_when_karpenter_will_remove_it(stated):
    found = plan(HOME, stated, machine("n0"), WEB)
    assert (found.drain, found.warnings) == (["n0"], [])


def test_an_unread_pool_is_unknown():
    found = plan(HOME, machine("n0"), WEB, config={"completeInput": False})
    assert "removal-unknown" in [note.code for note in found.warnings]
    assert "NodePool" in [gap.kind for gap in found.gaps]


@pytest.mark.parametrize(("kept", "free"), [("n0", "n1"), ("n1", "n0")])
def test_a_node_that_will_be_removed_is_emptied_first(kept, free):
    pools = [pool(), pool("manual", consolidateAfter="Never")]
    found = plan(pools, machine(kept, pool="manual"), machine(free), workload("web", [kept, free, free]))
    assert found.drain == [free]


@pytest.mark.parametrize(("preference", "warned"), [({}, False), (rather_apart("db"), True)])
def test_a_replacement_that_waits_for_the_old_pod_may_get_a_new_node(preference, warned):
    affinity = {"podAntiAffinity": apart("web", ZONE)["podAntiAffinity"] | preference.get("podAntiAffinity", {})}
    found = plan(HOME, pool(), machine("n0"), workload("web", ["n0"], affinity=affinity), workload("db", ["home"]))
    assert found.drain == ["n0"]
    assert ("launches-node" in [note.code for note in found.warnings]) == warned


def test_nothing_is_said_of_cluster_autoscaler():
    found = plan(HOME, pool(), machine("n0"), workload("web", ["n0"] * 2, cpu="900m"))
    assert [note.code for note in found.advice + found.warnings] == ["scoring-profile"]
    assert not any(word in msgspec.json.encode(found) for word in (b"threshold", b"nodeGroups", b"lusterAutoscaler"))
    with pytest.raises(UsageError, match=r"There is: default\."):
        plan(HOME, pool(), machine("n0"), pools=["fixed"])


def test_each_node_is_under_its_own_autoscaler():
    objects = [HOME, pool(), machine("n0"), node("n1"), workload("web", ["n0", "n1"])]
    found = plan(objects, config=BOTH)
    assert {planned.name: planned.group for planned in found.nodes if planned.drained} == {
        "n0": "default",
        "n1": "general",
    }
    assert plan(objects, config=BOTH, pools=["default"]).drain == ["n0"]
    assert plan(objects, config=BOTH, pools=["general"]).drain == ["n1"]


def test_with_fixes_asks_for_no_budget_that_only_the_other_autoscaler_needs():
    pinned = workload("dns", ["n0"] * 2, namespace="kube-system") + workload("web", ["n0"], volumes=SCRATCH)
    config = BOTH | {"clusterAutoscaler": {"version": "1.30"}}
    found = plan(HOME, pool(), machine("n0"), pinned, config=config, with_fixes=True)
    assert (found.drain, [change.code for change in found.with_fixes.changes]) == (["n0"], ["local-storage"])
