"""What the recorded cases do not cover: other releases, missing input, whole passes and the forecast."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.karpenter.builders import TYPES, fleet_of, instance_type, machine, outcome, pool, rather_apart, verdict_on
from tests.support.builders import NOW, ZONE, apart, budget, pod, spread, workload
from whyscale.karpenter import budgets
from whyscale.karpenter.disruption import next_command
from whyscale.karpenter.forecast import run_to_rest
from whyscale.karpenter.provisioning import provision
from whyscale.karpenter.requirements import of_expressions
from whyscale.karpenter.verdicts import judge_node
from whyscale.kube.objects.karpenter import NodeBudget, PoolRequirement
from whyscale.scheduler.fit import feasible

TWO = [pool(), machine("a"), machine("b")]
JUST_NOW = "2026-03-02T11:59:00Z"
ARM = {"kubernetes.io/arch": "arm64"}

BY_RELEASE = {
    "several PDBs block up front": (
        [TWO, workload("app", ["a"]), budget("app", maxUnavailable=1), budget("again", "app", maxUnavailable=1)],
        {},
        {"1.6": "delete", "1.7": "MultiplePodDisruptionBudgets"},
    ),
    "do-not-disrupt takes a duration": (
        [TWO, workload("app", ["a"], annotations={"karpenter.sh/do-not-disrupt": "48h"})],
        {},
        {"1.11": "delete", "1.12": "DoNotDisruptPod"},
    ),
    "preferences can be ignored": (
        [TWO, workload("app", ["a", "b"], affinity=rather_apart("app"))],
        {"flags": {"preference-policy": "Ignore"}},
        {"1.3": "NoCheaperReplacement", "1.4": "delete"},
    ),
    "device claims are refused": (
        [TWO, workload("app", ["a"], resourceClaims=[{"name": "gpu"}])],
        {},
        {"1.6": "delete", "1.7": "PodsDoNotFit"},
    ),
    "a node within its consolidateAfter takes no pods": (
        [pool(consolidateAfter="5m"), machine("a"), machine("b", last_pod=JUST_NOW), workload("app", ["a"])],
        {},
        {"1.13": "delete", "1.14": "NoCheaperReplacement"},
    ),
    "pods that cost nothing to move leave a node empty": (
        [pool(consolidationPolicy="WhenEmpty"), machine("a"), workload("filler", ["a"], priority=-(2**25))],
        {},
        {"1.13": "PolicyWhenEmpty", "1.14": "delete"},
    ),
    "a DaemonSet is charged only to the types that it runs on": (
        [
            pool(),
            machine("a", "medium"),
            workload("app", ["a"], cpu="1500m"),
            workload("arm", [], "DaemonSet", cpu="1", nodeSelector=ARM),
        ],
        {"instanceTypes": [found | {"labels": {"kubernetes.io/arch": "amd64"}} for found in TYPES]},
        {"1.13": "NoCheaperReplacement", "1.14": "replace"},
    ),
    "an empty node of an unknown type can go": (
        [pool(), machine("a", "large")],
        {"instanceTypes": TYPES[:1]},
        {"1.0": "InstanceTypeNotFound", "1.1": "delete"},
    ),
}


@pytest.mark.parametrize(("objects", "config", "expected"), BY_RELEASE.values(), ids=BY_RELEASE)
def test_releases_differ(objects, config, expected):
    assert {version: outcome(verdict_on("a", objects, version=version, **config)) for version in expected} == expected


@pytest.mark.parametrize(("price", "expected"), [(0.18, "SavingTooSmall"), (0.09, "replace")])
def test_balanced_wants_half_of_a_lone_nodes_price(price, expected):
    objects = [pool(consolidationPolicy="Balanced"), machine("a", "medium"), workload("app", ["a"])]
    types = [instance_type("small", 2, price), TYPES[1]]
    assert outcome(verdict_on("a", objects, version="1.14", instanceTypes=types)) == expected


WITHOUT_PRICES = {
    "a deletion needs none": ([TWO, workload("app", ["a"])], "delete"),
    "nor does a blocker": ([TWO, workload("app", ["a"]), budget("app", maxUnavailable=0)], "PodDisruptionBudget"),
    "nor the spot gate": (
        [pool(kinds=["spot"]), machine("a", kind="spot"), workload("app", ["a"])],
        "SpotToSpotDisabled",
    ),
    "nor a pod that no pool allows": (
        [pool(), machine("a"), workload("app", ["a"], nodeSelector={"team": "x"})],
        "PodsDoNotFit",
    ),
    "nor a pool that is over its limit": (
        [pool(limits={"cpu": "4"}), machine("a", "large"), workload("app", ["a"])],
        "NodePoolOverLimit",
    ),
    "a replacement does": ([pool(), machine("a", "large"), workload("app", ["a"])], "ReplacementUnknown"),
    "a preference still pulls a pod to a new node": (
        [TWO, workload("app", ["a", "b"], affinity=rather_apart("app"))],
        "ReplacementUnknown",
    ),
}


@pytest.mark.parametrize(("objects", "expected"), WITHOUT_PRICES.values(), ids=WITHOUT_PRICES)
def test_without_a_catalogue(objects, expected):
    assert outcome(verdict_on("a", objects, instanceTypes=None)) == expected


def test_a_type_that_a_partial_catalogue_lacks_is_unknown_and_not_free():
    objects = [pool(), machine("a", "large"), workload("app", ["a"])]
    assert outcome(verdict_on("a", objects, instanceTypes=TYPES[:1], completeInput=False)) == "ReplacementUnknown"


@pytest.mark.parametrize(("cpu", "expected"), [("1900m", "newNode"), ("6", "unknown")])
def test_without_a_catalogue_only_types_in_use_are_known_to_fit(cpu, expected):
    fleet = fleet_of(pool(), machine("a"), workload("app", ["a"], cpu="1"), pod("new", cpu=cpu), instanceTypes=None)
    assert [found.outcome for found in provision(fleet, fleet.cluster.pending).decisions.values()] == [expected]


def test_a_node_that_has_not_registered_yet_takes_pending_pods():
    fleet = fleet_of(pool(), machine("a")[1], pod("new"))
    (decision,) = provision(fleet, fleet.cluster.pending).decisions.values()
    assert (decision.outcome, decision.detail) == ("existingNode", "claim-a")


def test_room_is_kept_for_a_daemon_set_pod_that_has_not_come():
    objects = [TWO, workload("app", ["a"], cpu="900m"), workload("other", ["b"], cpu="1")]
    assert outcome(verdict_on("a", objects)) == "delete"
    (blocker,) = verdict_on("a", objects, workload("agent", [], "DaemonSet", cpu="200m")).blockers
    assert [(found.rule, found.needed, found.available) for found in blocker.displaced[0].refusals] == [
        ("cpu", 900, 800)
    ]


def test_pods_on_planned_nodes_count_in_spread_and_anti_affinity():
    spreading = workload("wide", [None] * 4, topologySpreadConstraints=spread("wide"))
    fleet = fleet_of(pool(), spreading)
    launches = provision(fleet, fleet.cluster.pending).launches
    assert sorted((*launch.requirements[ZONE].values, len(launch.pods)) for launch in launches) == [("a", 2), ("b", 2)]
    fleet = fleet_of(pool(), workload("solo", [None] * 3, affinity=apart("solo")))
    assert len(provision(fleet, fleet.cluster.pending).launches) == 3


def test_a_flood_of_pending_pods_gives_the_verdict_that_replaying_them_would():
    fleet = fleet_of(TWO, workload("app", ["a"]), workload("flood", [None] * 60, cpu="3"))
    provisioning = provision(fleet, fleet.cluster.pending)
    assert outcome(judge_node(fleet, 0, provisioning)) == outcome(judge_node(fleet, 0)) == "NeedsMultipleNodes"


PASSES = {
    "empty nodes go first, together": (
        [TWO, machine("c", conditions=["Drifted"]), workload("app", ["c"])],
        "1.13",
        ("Empty", 2),
    ),
    "before 1.5 drift did": (
        [TWO, machine("c", conditions=["Drifted"]), workload("app", ["c"])],
        "1.4",
        ("Drifted", 1),
    ),
    "then several nodes at once": ([TWO, workload("app", ["a", "b"], cpu="1500m")], "1.13", ("Underutilized", 2)),
    "within the budget": (
        [pool(budgets=[{"nodes": "1"}]), machine("a"), machine("b"), workload("app", ["a", "b"])],
        "1.13",
        ("Underutilized", 1),
    ),
    "or nothing": ([pool(), machine("a"), workload("app", ["a"])], "1.13", None),
}


@pytest.mark.parametrize(("objects", "version", "expected"), PASSES.values(), ids=PASSES)
def test_one_pass(objects, version, expected):
    command = next_command(fleet_of(objects, version=version))
    assert (command and (command.method, len(command.nodes))) == expected


FORECASTS = {
    "nodes that can each go cannot all go": ([TWO, workload("app", ["a", "b"])], 1),
    "two merge into one that is cheaper": ([TWO, workload("app", ["a", "b"], cpu="1500m")], 1),
    "but not on a budget of one": (
        [pool(budgets=[{"nodes": "1"}]), TWO[1:], workload("app", ["a", "b"], cpu="1500m")],
        2,
    ),
    "consolidateAfter runs out": ([pool(consolidateAfter="1h"), machine("a", last_pod=JUST_NOW)], 0),
    "a budget's window closes": (
        [pool(budgets=[{"nodes": "0", "schedule": "0 9 * * *", "duration": "8h"}]), machine("a")],
        0,
    ),
    "unless the windows meet": (
        [pool(budgets=[{"nodes": "0", "schedule": "@daily", "duration": "24h"}]), machine("a")],
        1,
    ),
    "pending pods get nodes, up to the limit": ([pool(limits={"cpu": "16"}), workload("app", [None] * 3, cpu="7")], 2),
}


@pytest.mark.parametrize(("objects", "expected"), FORECASTS.values(), ids=FORECASTS)
def test_forecast(objects, expected):
    fleet = fleet_of(objects)
    assert run_to_rest(fleet, fleet.cluster.pending).nodes_after == expected


def test_a_pool_that_allows_spot_is_replaced_on_demand_when_only_that_is_priced():
    types = [found | {"offerings": found["offerings"][:1]} for found in TYPES]
    fleet = fleet_of(
        pool(kinds=["spot", "on-demand"]), machine("a", "large"), workload("app", ["a"]), instanceTypes=types
    )
    assert run_to_rest(fleet, []).added == {"default": 1}
    assert [fleet.node(at).instance_type for at in fleet.members] == ["small"]


@pytest.mark.parametrize(("created", "left"), [(JUST_NOW, 0), ("2026-03-02T11:00:00Z", 1)])
def test_a_starting_node_finishes_unless_it_is_stuck(created, left):
    made, claim = machine("a")
    del made["metadata"]["labels"]["karpenter.sh/initialized"]
    claim["metadata"]["creationTimestamp"] = created
    assert run_to_rest(fleet_of(pool(), made, claim), []).nodes_after == left


APPS = st.tuples(
    st.sampled_from(["200m", "900m", "1500m"]), st.booleans(), st.lists(st.sampled_from("abcdef"), unique=True)
)


@given(st.lists(APPS, min_size=1, max_size=4), st.integers(0, 3))
def test_the_state_at_rest_is_sound_and_can_be_undone(apps, waiting):
    nodes = [machine(name, "large", zone="ab"[i % 2]) for i, name in enumerate("abcdef")]
    pods = [
        workload(f"app{i}", on + [None] * waiting, cpu=cpu, **({"affinity": apart(f"app{i}")} if solo else {}))
        for i, (cpu, solo, on) in enumerate(apps)
    ]
    fleet = fleet_of(pool(limits={"cpu": "500"}), nodes, pods)
    placement = fleet.placement

    def state():
        return dict(placement.node_of), dict(fleet.members), dict(fleet.usage), dict(fleet.sizes), fleet.patient

    before = state()
    with placement.trial():
        assert not run_to_rest(fleet, fleet.cluster.pending).still_pending
        assert next_command(fleet) is None
        for placed in fleet.cluster.pods:
            at = placement.node_of[placed]
            with placement.trial():
                placement.remove(placed)
                assert feasible(placement, placed.shape)[at]
    assert state() == before


SCHEDULES = {
    "a window includes its start": ("0 12 * * *", "1h", 0),
    "and not its end": ("0 11 * * *", "1h", float("inf")),
    "day of month and weekday are alternatives": ("0 0 15 * mon", "13h", 0),
    "a descriptor": ("@weekly", "37h", 0),
    "a question mark": ("0 9 ? * 1-5", "8h", 0),
    "weekday 7 does not parse": ("0 0 * * 7", "1m", None),
    "nor do seconds": ("0 0 0 * * *", "1m", None),
    "nor the last day": ("0 0 L * *", "1m", None),
    "nor minute 61": ("61 * * * *", "1m", None),
}


@pytest.mark.parametrize(("schedule", "length", "expected"), SCHEDULES.values(), ids=SCHEDULES)
def test_schedules(schedule, length, expected):
    """At noon on Monday 2 March."""
    cap = budgets.cap([NodeBudget("0", None, schedule, length)], "Empty", 10, datetime.fromisoformat(NOW).timestamp())
    assert (None if cap.invalid else cap.nodes) == expected


NUMBERS = st.sampled_from(["1", "2", "3"])
REQUIREMENTS = st.one_of(
    st.builds(
        PoolRequirement, st.just("k"), st.sampled_from(["In", "NotIn"]), st.lists(NUMBERS, min_size=1).map(tuple)
    ),
    st.builds(PoolRequirement, st.just("k"), st.sampled_from(["Gt", "Lt", "Gte", "Lte"]), st.tuples(NUMBERS)),
)


@given(st.lists(REQUIREMENTS, min_size=2, max_size=3))
def test_an_intersection_has_what_each_part_has(parts):
    for value in ("0", "1", "2", "3", "4", "x"):
        assert of_expressions(parts)["k"].has(value) == all(of_expressions([part])["k"].has(value) for part in parts)


def test_after_the_first_soft_spread_the_last_is_given_up():
    soft = [spread("app", key, whenUnsatisfiable="ScheduleAnyway")[0] for key in ("first", "second", "third")]
    fleet = fleet_of(TWO, workload("app", ["a"], topologySpreadConstraints=soft))
    kept = [{rule.key for rule in ask.rules} for ask in fleet.asks(fleet.cluster.pods[0].shape)]
    assert kept == [{"first", "second", "third"}, {"second", "third"}, {"second"}, set()]
