import pytest

from tests.support.builders import (
    HOSTNAME,
    POOL,
    YESTERDAY,
    ZONE,
    apart,
    budget,
    cluster_of,
    group,
    hpa,
    node,
    pod,
    spread,
    workload,
)
from whyscale.api import ClusterView
from whyscale.cluster.versions import PACKING_SCHEDULER
from whyscale.progress import silent

SAFE = "cluster-autoscaler.kubernetes.io/safe-to-evict"
SCRATCH = [{"name": "tmp", "emptyDir": {}}]
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
HOME = node("home", cpu="16", memory="64Gi", pool="fixed")
"""In no group, so it stays."""


def plan(*objects, groups=None, config=None, **limits):
    cluster = cluster_of(*objects, nodeGroups=groups or [group()], **config or {})
    return ClusterView(cluster, silent).defrag(**{"effort": 0.3} | limits)


def nodes(count, **fields):
    return [node(f"n{i}", **fields) for i in range(count)]


def on_each(count, times=1):
    return [f"n{i}" for i in range(count)] * times


def reasons(found, name="n0"):
    return [hold.reason for planned in found.nodes if planned.name == name for hold in planned.holds]


def flags(**values):
    stated = {name.replace("_", "-"): value for name, value in values.items()}
    return {"clusterAutoscaler": {"version": "1.34", "flags": stated}}


def unready(objects):
    objects[-1]["status"]["conditions"] = [{"type": "Ready", "status": "False"}]
    return objects


def with_template(objects, **spec):
    objects[0]["spec"]["template"]["spec"] |= spec
    return objects


def job(**spec):
    objects = workload("batch", ["n0"], "Job")
    objects[0]["spec"] |= spec
    return objects


POD_HOLDS = {
    "an ordinary pod moves": (workload("web", ["n0"]), []),
    "a node above the threshold is emptied too": (workload("web", ["n0"], cpu="3900m"), []),
    "a bare pod stays": (pod("solo", "n0"), ["NotReplicated"]),
    "unless it says that it may go": (pod("solo", "n0", annotations={SAFE: "true"}), []),
    "local storage stays, though the autoscaler would drop it": (
        workload("web", ["n0"], volumes=SCRATCH),
        ["LocalStorageRequested"],
    ),
    "unless the pod gives up that volume": (
        workload("web", ["n0"], volumes=SCRATCH, annotations={f"{SAFE}-local-volumes": "tmp"}),
        [],
    ),
    "an old system pod keeps its local storage": (
        workload("dns", ["n0"], namespace="kube-system", volumes=SCRATCH),
        ["LocalStorageRequested"],
    ),
    "and its wish to stay": (
        workload("dns", ["n0"], namespace="kube-system", annotations={SAFE: "false"}),
        ["NotSafeToEvictAnnotation"],
    ),
    "a spent budget holds even a pod that is safe to evict": (
        [workload("web", ["n0"], annotations={SAFE: "true"}), budget("web", minAvailable=1)],
        ["NotEnoughPdb"],
    ),
    "a budget of one lets three pods go, one at a time": (
        [workload("web", ["n0"] * 3), budget("web", maxUnavailable=1)],
        [],
    ),
    "two budgets hold a pod, whatever they allow": (
        [workload("web", ["n0"]), budget("web", maxUnavailable=1), budget("again", "web", maxUnavailable=1)],
        ["SeveralBudgets"],
    ),
    "an unready pod needs no budget under AlwaysAllow": (
        [unready(workload("web", ["n0"])), budget("web", minAvailable=1, unhealthyPodEvictionPolicy="AlwaysAllow")],
        [],
    ),
    "a Job with a retry left moves": (job(backoffLimit=1), []),
    "one with none would fail for good": (job(backoffLimit=0), ["JobOnLastTry"]),
    "a pod that tolerates the cordon could come back": (
        workload("web", ["n0"], tolerations=[{"operator": "Exists"}]),
        ["IgnoresCordon"],
    ),
    "so would one whose template names the node": (
        with_template(workload("web", ["n0"]), nodeName="n0"),
        ["IgnoresCordon"],
    ),
    "another scheduler's pod is not guessed at": (
        workload("web", ["n0"], schedulerName="volcano"),
        ["SchedulingNotModelled"],
    ),
    "a pod with nowhere to go stays": (workload("web", ["n0"], nodeSelector={POOL: "general"}), ["NoPlaceToMovePods"]),
    "a pending pod that fits takes its room first": (
        workload("web", [None], nodeSelector={POOL: "general"}),
        ["PodArriving"],
    ),
    "DaemonSet pods go with their node": (workload("agent", ["n0"], "DaemonSet", volumes=SCRATCH), []),
}


@pytest.mark.parametrize(("objects", "holds"), POD_HOLDS.values(), ids=POD_HOLDS)
def test_which_pods_hold_a_node(objects, holds):
    found = plan(HOME, node("n0"), objects, config=flags(skip_nodes_with_local_storage=False))
    assert reasons(found) == holds
    assert found.drain == ([] if holds else ["n0"])


NODE_HOLDS = {
    "Karpenter's by its label, with no NodeClaim": (
        node("n0", labels={"karpenter.sh/nodepool": "default"}),
        "NotAutoscaled",
    ),
    "annotated for the other autoscaler": (
        node("n0", annotations={"karpenter.sh/do-not-disrupt": "true"}),
        "DoNotDisruptNode",
    ),
    "in no group": (node("n0", pool="other"), "NotAutoscaled"),
    "cordoned by someone": (node("n0", unschedulable=True), "Cordoned"),
    "not ready": (unready([node("n0")]), "NotReady"),
    "annotated": (
        node("n0", annotations={"cluster-autoscaler.kubernetes.io/scale-down-disabled": "true"}),
        "ScaleDownDisabledAnnotation",
    ),
}


@pytest.mark.parametrize(("held", "reason"), NODE_HOLDS.values(), ids=NODE_HOLDS)
def test_which_nodes_are_left_alone(held, reason):
    found = plan(HOME, held, workload("web", ["n0"]))
    assert (found.drain, reasons(found)) == ([], [reason])


PACKINGS = {
    "an exact fit is found": ([nodes(8), workload("web", on_each(8, 2), cpu="1")], 4),
    "gaps too small for a pod are no room": ([nodes(9), workload("web", on_each(9), cpu="1500m")], 5),
    "anti-affinity needs a node for each replica": (
        [nodes(8), workload("web", on_each(5), affinity=apart("web", HOSTNAME))],
        5,
    ),
    "a host port is shared by all who claim it": (
        [nodes(6), workload("a", ["n0", "n1"], host_port=80), workload("b", ["n2"], host_port=80)],
        3,
    ),
    "one node's spare CPU is no use with another's spare memory": (
        [
            [node("n0"), node("cpu", "64", "1Gi", "fixed"), node("memory", "1", "64Gi", "fixed")],
            workload("web", ["n0"] * 4, cpu="900m", memory="1Gi"),
        ],
        3,
    ),
}


@pytest.mark.parametrize(("objects", "fewest"), PACKINGS.values(), ids=PACKINGS)
def test_the_plan_meets_its_bound(objects, fewest):
    found = plan(objects)
    assert (found.nodes_after, found.lower_bound, found.gap) == (fewest, fewest, 0)


def test_cordoned_nodes_still_count_for_spread():
    zoned = [node(f"n{i}", zone="abc"[i % 3]) for i in range(6)]
    found = plan(zoned, workload("web", on_each(6), topologySpreadConstraints=spread("web", ZONE)))
    assert sorted(int(planned.name[1]) % 3 for planned in found.nodes if not planned.drained) == [0, 1, 2]


def test_a_pod_that_needs_the_one_large_gap_goes_before_those_that_would_spoil_it():
    fixed = [node("roomy", pool="fixed"), node("half", cpu="2", pool="fixed"), node("n0", cpu="6")]
    found = plan(fixed, workload("a", ["n0"] * 2, cpu="1"), workload("z", ["n0"], cpu="4"))
    assert [(move.pod, move.to) for move in found.moves] == [
        ("default/z-0", "roomy"),
        ("default/a-0", "half"),
        ("default/a-1", "half"),
    ]


def test_an_order_that_fails_under_the_scoring_is_learnt_from():
    """Largest first, the big pod would take the node that all three prefer, and leave one of the pair no room."""
    term = lambda pool: {"matchExpressions": [{"key": "tier", "operator": "In", "values": [pool]}]}  # noqa: E731
    prefers = {
        "nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "preference": term("x")}]}
    }
    objects = [
        [node("n0", cpu="8"), node("x", "4", pool="fixed", labels={"tier": "x"}), node("y", "3", pool="fixed")],
        workload("big", ["n0"], cpu="3", affinity=prefers),
        workload("pair", ["n0"] * 2, cpu="2", affinity=prefers),
    ]
    found = plan(objects)
    assert [move.to for move in found.moves] == ["x", "x", "y"]


def test_a_pod_follows_the_partner_that_it_must_be_with():
    together = {"podAffinity": apart("db", HOSTNAME)["podAntiAffinity"]}
    found = plan(HOME, node("n0"), workload("app", ["n0"], cpu="2", affinity=together), workload("db", ["n0"]))
    assert [move.pod for move in found.moves] == ["default/db-0", "default/app-0"]


def test_with_room_to_spare_nodes_are_emptied_one_by_one():
    found = plan(HOME, nodes(2), workload("big", on_each(2), cpu="2"), workload("small", on_each(2)))
    assert [move.source for move in found.moves] == [found.drain[0]] * 2 + [found.drain[1]] * 2


LIMITS = {
    "none": ({}, [group()], 2, "RoomNeeded"),
    "a group's minimum": ({}, [group(low=5)], 5, "NodeGroupMinSizeReached"),
    "headroom": ({"headroom": 0.5}, [group()], 4, "Headroom"),
    "moves": ({"max_moves": 3}, [group()], 5, "MaxMoves"),
}


@pytest.mark.parametrize(("limits", "groups", "left", "reason"), LIMITS.values(), ids=LIMITS)
def test_limits(limits, groups, left, reason):
    found = plan(nodes(8), workload("web", on_each(8), cpu="1"), groups=groups, **limits)
    assert found.nodes_after == found.lower_bound == left
    assert {hold.reason for planned in found.nodes for hold in planned.holds} == {reason}


def test_room_behind_a_taint_is_no_headroom_for_the_rest():
    reserved = node("gpu", "64", "256Gi", "fixed", taints=[{"key": "gpu", "effect": "NoSchedule"}])
    assert len(plan(reserved, nodes(8), workload("web", on_each(8), cpu="1"), headroom=0.5).drain) == 4


def test_one_pool_is_emptied_into_any():
    objects = nodes(2), node("other", pool="batch"), workload("web", on_each(2))
    found = plan(*objects, groups=[group(), group("batch")], pools=["general"])
    assert (sorted(found.drain), reasons(found, "other")) == (["n0", "n1"], ["OtherPool"])


def priced(**prices):
    return {"instanceTypes": [{"name": name, "offerings": [{"price": price}]} for name, price in prices.items()]}


MIXED = [
    nodes(2, labels={INSTANCE_TYPE: "cheap"}),
    node("dear", cpu="8", labels={INSTANCE_TYPE: "dear"}),
    workload("web", [*on_each(2), "dear"], cpu="2"),
]


def test_prices_decide_where_all_are_given():
    found = plan(MIXED, config=priced(cheap=0.1, dear=1.0))
    assert (found.objective, found.drain, found.lower_bound) == ("price", ["dear"], 1)
    assert (found.cost.now, found.cost.after, found.cost.lower_bound) == (1.2, 0.2, 0.2)


def test_a_missing_price_is_not_taken_for_zero():
    found = plan(MIXED, config=priced(dear=1.0))
    assert (found.objective, sorted(found.drain)) == ("count", ["n0", "n1"])
    assert "prices-missing" in [note.code for note in found.warnings]


LEFT_BEHIND = {
    "DaemonSets above the threshold": ("2400m", {}, "DaemonSet and static pods request 60% of CPU"),
    "a minimum for the cluster": ("100m", {"cores_total": "18:100"}, "below its minimum total of CPU"),
    "scale-down switched off": ("100m", {"scale_down_enabled": False}, "switched off"),
}


@pytest.mark.parametrize(("daemon_cpu", "stated", "said"), LEFT_BEHIND.values(), ids=LEFT_BEHIND)
def test_it_says_when_the_autoscaler_will_keep_an_empty_node(daemon_cpu, stated, said):
    agent = workload("agent", ["n0"], "DaemonSet", cpu=daemon_cpu)
    found = plan(HOME, node("n0"), agent, workload("web", ["n0"] * 2), config=flags(**stated))
    assert found.answer.endswith("But the autoscaler will not remove it.")
    [note] = found.warnings
    assert (note.code, note.nodes) == ("not-removed", ["n0"])
    assert said in note.message


def test_a_node_that_is_being_deleted_takes_no_pod_and_its_own_pods_need_room():
    going = node("going", cpu="16")
    going["metadata"]["deletionTimestamp"] = YESTERDAY
    objects = [nodes(2), going, workload("web", on_each(2), cpu="1500m")]
    found = plan(objects)
    assert (len(found.drain), reasons(found, "going")) == (1, ["CurrentlyBeingDeleted"])
    assert "going" not in {move.to for move in found.moves}
    assert plan(objects, workload("displaced", ["going"], cpu="2")).drain == []


def test_the_last_ready_replica_is_warned_of():
    [note] = plan(HOME, node("n0"), unready(workload("web", ["n0", "home"]))).warnings
    assert note.code == "single-replica"


def test_advice_is_given_only_where_it_applies():
    spreading = plan(HOME, node("n0"), workload("web", ["n0"], cpu="3"), hpa("web"))
    assert [note.code for note in spreading.advice] == ["scoring-profile", "threshold", "pod-deletion-cost"]
    assert plan(HOME, node("n0"), workload("web", ["n0"], schedulerName=PACKING_SCHEDULER)).advice == []
