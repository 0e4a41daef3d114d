import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.builders import POOL, ZONE, group, node
from tests.support.evidence import AT, autoscaler, config_map, event, settings, status, status_of

UUID = "e0cb5767-5310-8285-c96d-77388791a788"
EKS = "eks.amazonaws.com/nodegroup"


def machine(name, labels=None, **fields):
    found = node(name, **fields)
    found["metadata"]["labels"] = labels or {}
    return found


def eks(name, pool, zone="eu-1a"):
    return machine(name, {EKS: pool, ZONE: zone})


def mig(zone, name):
    return f"https://www.googleapis.com/compute/v1/projects/p/zones/{zone}/instanceGroups/{name}-grp"


GROUPS = {
    "GKE has a group per zone, even an empty one, and a pool that is not listed is not autoscaled": (
        [
            node("gke-c-web-1a-x", pool="web", zone="a"),
            node("gke-c-web-2b-x", pool="web", zone="b"),
            node("gke-c-c-3c-x", pool="c"),
            status(
                *(
                    status_of(mig(z, f"gke-c-web-{h}"), n)
                    for z, h, n in [("a", "1a", 1), ("b", "2b", 1), ("c", "9f", 0)]
                )
            ),
        ],
        {"web-a": (9, "gke-c-web-1a-x"), "web-b": (9, "gke-c-web-2b-x"), "web-c": (9,)},
    ),
    "the longest pool in an id wins": (
        [eks("a", "web"), eks("b", "web-gpu"), status(status_of("web.k8s", 1, high=2), status_of("web-gpu.k8s", 1))],
        {"web": (2, "a"), "web-gpu": (9, "b")},
    ),
    "an empty group does not take a namesake's nodes": (
        [eks("a", "web"), status(status_of(f"eks-web-gpu-{UUID}", 0))],
        {"web-gpu": (9,)},
    ),
    "one pool's groups are told apart by zone": (
        [
            eks("a", "web"),
            eks("b", "web", "eu-1b"),
            status(status_of("web-eu-1a", 1), status_of("web-eu-1b", 1, high=3)),
        ],
        {"web-eu-1a": (9, "a"), "web-eu-1b": (3, "b")},
    ),
    "AKS nodes start with their scale set": (
        [
            machine("aks-sys-123-vmss00000a"),
            machine("aks-job-123-vmss000000"),
            status(status_of("aks-sys-123-vmss", 1)),
        ],
        {"sys": (9, "aks-sys-123-vmss00000a")},
    ),
    "Cluster API nodes name their MachineSet": (
        [
            machine("a", annotations={"cluster.x-k8s.io/owner-name": "md-0-x7k2p"}),
            machine("b"),
            status(status_of("MachineDeployment/default/md-0", 1)),
        ],
        {"md-0": (9, "a")},
    ),
    "a lone group is matched by its count": (
        [
            machine("a"),
            machine("b"),
            machine("c", {"node-role.kubernetes.io/control-plane": ""}),
            status(status_of("asg", 2)),
        ],
        {"asg": (9, "a", "b")},
    ),
    "names that do not match leave nodes autoscaled, with unknown sizes": (
        [eks("a", "web"), eks("b", "job"), status(status_of("asg-1", 1), status_of("asg-2", 1))],
        {"job": (None, "b"), "web": (None, "a")},
    ),
    "an autoscaler that found no groups scales nothing": ([eks("a", "web"), status()], {}),
    "one that is starting says nothing yet": (
        [eks("a", "web"), config_map("cluster-autoscaler-status", status="autoscalerStatus: Initializing")],
        {"web": (None, "a")},
    ),
    "a stale status is not trusted": ([eks("a", "web"), status(status_of("web", 1), ago=3600)], {"web": (None, "a")}),
    "--nodes gives sizes, but may not list every group": (
        [machine("cx-7f"), eks("b", "job"), autoscaler("--nodes=1:4:CX22:fsn1:cx")],
        {"cx": (4, "cx-7f"), "job": (None, "b")},
    ),
    "without pools, instance types make the groups": (
        [machine("a", {"node.kubernetes.io/instance-type": "m5"}), machine("b")],
        {"m5": (None, "a"), "nodes": (None, "b")},
    ),
    "nodes that something else manages are in none": (
        [
            machine("a", {"karpenter.sh/nodepool": "x"}),
            machine("b", {"eks.amazonaws.com/compute-type": "fargate"}),
            machine("c", {"type": "virtual-kubelet"}),
        ],
        {},
    ),
}


@pytest.mark.parametrize(("objects", "expected"), GROUPS.values(), ids=GROUPS)
def test_groups(objects, expected):
    assert {found.name: (found.max, *found.nodes) for found in settings(objects).autoscaler.groups} == expected


@given(
    st.sampled_from([objects for objects, _ in GROUPS.values()]).flatmap(
        lambda o: st.tuples(st.just(o), st.permutations(o))
    )
)
def test_the_order_of_objects_is_immaterial(orders):
    assert settings(orders[0]) == settings(orders[1])


def test_a_count_that_disagrees_makes_the_group_an_assumption():
    (found,) = settings(node("a"), status(status_of("general", 3))).autoscaler.groups
    assert found.provenance.assumed


def test_the_status_fills_in_a_stated_group():
    backed_off = status_of("general", 1, scale_up="Backoff", errorCode="QUOTA", errorMessage="no CPUs")
    stated = {"name": "mine", "selector": {POOL: "general"}, "min": 0}
    (found,) = settings(node("a"), node("b", pool="other"), status(backed_off), nodeGroups=[stated]).autoscaler.groups
    assert (found.name, found.id, found.nodes) == ("mine", "general", ("a",))
    assert (found.min, found.max, found.backoff) == (0, 9, "QUOTA: no CPUs")


def test_a_node_is_in_the_first_group_that_selects_it():
    groups = settings(node("a"), nodeGroups=[group(), {"name": "all", "selector": {}}]).autoscaler.groups
    assert {found.name: found.nodes for found in groups} == {"all": (), "general": ("a",)}


SCALED = event("ConfigMap", "s", "ScaledUpGroup", "Scale-up: group general size set to 4 instead of 3 (max: 5)", 200)
ACTIVITY = {
    "starting is no scale-up": ([status()], "last_scale_up", None),
    "the status dates a scale-up's end": ([status(changed=100)], "last_scale_up", AT - 100),
    "an Event dates its start": ([status(changed=100), SCALED], "last_scale_up", AT - 200),
    "one in progress": ([status(scale_up="InProgress")], "scale_up_in_progress", True),
    "not according to a stale status": ([status(scale_up="InProgress", ago=9000)], "scale_up_in_progress", False),
    "a failure to taint": (
        [event("Node", "a", "ScaleDownFailed", "failed to mark the node")],
        "last_scale_down_failure",
        AT,
    ),
    "a failed drain": ([event("Node", "a", "ScaleDownFailed", "failed to drain")], "last_scale_down_failure", None),
    "another's Event": ([event("Node", "a", "ScaleDown", "", component="keda")], "last_scale_down", None),
}


@pytest.mark.parametrize(("objects", "field", "value"), ACTIVITY.values(), ids=ACTIVITY)
def test_activity(objects, field, value):
    assert getattr(settings(objects).autoscaler.activity, field) == value


def test_an_event_dates_its_groups_scale_up():
    groups = settings(node("a"), node("b", pool="other"), SCALED).autoscaler.groups
    assert [found.last_scale_up for found in groups] == [AT - 200, None]
