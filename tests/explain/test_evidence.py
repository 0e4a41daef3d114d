"""Every blocker is listed, with its numbers and the pod or rule responsible."""

import pytest

from tests.support.builders import ZONE, apart, budget, explained, group, metadata, node, pod, spread, workload


def claim(name, volume="", **spec):
    bound = {"status": {"phase": "Bound"}} if volume else {}
    return (
        {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata(name, "default")}
        | bound
        | {"spec": {"volumeName": volume, "resources": {"requests": {"storage": "10Gi"}}} | spec}
    )


def storage(kind, name, **fields):
    return {
        "apiVersion": "v1" if kind == "PersistentVolume" else "storage.k8s.io/v1",
        "kind": kind,
        "metadata": metadata(name),
    } | fields


def mounts(*claims):
    return [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in claims]


IN_ZONE_B = {
    "required": {"nodeSelectorTerms": [{"matchExpressions": [{"key": ZONE, "operator": "In", "values": ["b"]}]}]}
}
WAITING = storage("StorageClass", "fast", provisioner="disks.example.com", volumeBindingMode="WaitForFirstConsumer")
LOCAL = WAITING | {"provisioner": "kubernetes.io/no-provisioner"}
ONE_FREE_VOLUME = storage(
    "PersistentVolume",
    "free",
    spec={"storageClassName": "fast", "capacity": {"storage": "20Gi"}},
    status={"phase": "Available"},
)

REFUSALS = {
    "memory": ([pod("there", "a", memory="15Gi")], {"memory": "1421Mi"}, "1 node lacks memory; it is 397Mi short"),
    "a host port": (
        [pod("there", "a", host_port=80)],
        {"host_port": 80},
        "1 node has host port 80 taken (default/there)",
    ),
    "a selector": ([], {"nodeSelector": {"disk": "ssd"}}, "1 node does not match disk=ssd"),
    "its own anti-affinity": (
        [pod("there", "a", labels={"app": "db"})],
        {"affinity": apart("db", ZONE)},
        f"1 node is ruled out by its anti-affinity to app=db per {ZONE} (default/there)",
    ),
    "another's anti-affinity": (
        [pod("there", "a", affinity=apart("web"))],
        {"labels": {"app": "web"}},
        "1 node is ruled out by another pod's anti-affinity to app=web per kubernetes.io/hostname (default/there)",
    ),
    "spread": (
        [pod("there", "a", labels={"app": "web"})],
        {"labels": {"app": "web"}, "topologySpreadConstraints": spread("web", minDomains=2)},
        f"1 node would skew its spread over {ZONE} by 2 or more (maxSkew 1)",
    ),
    "a volume in another zone": (
        [claim("data", "disk"), storage("PersistentVolume", "disk", spec={"nodeAffinity": IN_ZONE_B})],
        {"volumes": mounts("data")},
        f"1 node cannot reach its volume, which needs {ZONE}=b",
    ),
    "an inline disk in use": (
        [pod("there", "a", volumes=[{"name": "d", "gcePersistentDisk": {"pdName": "one", "readOnly": True}}])],
        {"volumes": [{"name": "d", "gcePersistentDisk": {"pdName": "one"}}]},
        "1 node has GCE disk one in use (default/there)",
    ),
    "two claims and one free volume": (
        [LOCAL, ONE_FREE_VOLUME, claim("x", storageClassName="fast"), claim("y", storageClassName="fast")],
        {"volumes": mounts("x", "y")},
        "1 node can get no volume for claim x, y",
    ),
    "too little published capacity": (
        [
            WAITING,
            claim("data", storageClassName="fast"),
            storage("CSIDriver", "disks.example.com", spec={"storageCapacity": True}),
            storage("CSIStorageCapacity", "room", storageClassName="fast", nodeTopology={}, capacity="5Gi"),
        ],
        {"volumes": mounts("data")},
        "1 node can get no volume for claim data",
    ),
}


@pytest.mark.parametrize(("others", "spec", "said"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_names_what_is_in_the_way(others, spec, said):
    (report,) = explained(node("a"), others, pod("waiting", **spec)).pending_pods
    assert [refusal.message for refusal in report.refusals] == [said]


def test_two_readers_may_share_a_disk():
    volumes = [{"name": "d", "gcePersistentDisk": {"pdName": "one", "readOnly": True}}]
    assert explained(node("a"), pod("there", "a", volumes=volumes), pod("waiting", volumes=volumes)).pending_pods[
        0
    ].fits == ["a"]


def test_every_blocker_follows_the_first():
    scratch = [{"name": "scratch", "emptyDir": {}}]
    objects = (
        node("a"),
        node("b"),
        workload("app", ["a", "b"], cpu="3", volumes=scratch),
        budget("app", maxUnavailable=0),
    )
    blockers = explained(*objects, pod("bare", "a"), nodeGroups=[group(low=2)]).nodes[0].blockers
    assert [(blocker.pod_reason or blocker.reason, blocker.pod) for blocker in blockers] == [
        ("NodeGroupMinSizeReached", None),
        ("NotUnderutilized", None),
        ("LocalStorageRequested", "default/app-0"),
        ("NotEnoughPdb", "default/app-0"),
        ("NotReplicated", "default/bare"),
        ("NoPlaceToMovePods", "default/app-0"),
    ]


def test_pods_that_fit_alone_but_not_together_are_told_apart():
    objects = node("a"), node("b"), workload("small", ["a", "a"], cpu="900m"), workload("big", ["b"], cpu="3")
    (blocker,) = explained(*objects, nodeGroups=[group()]).nodes[0].blockers
    assert blocker.message.endswith("once its neighbours have moved: 1 node lacks CPU; it is 800m short.")


def test_the_closest_group_is_the_one_that_misses_by_least():
    nodes = (
        node("a", cpu="2"),
        node("b", cpu="7", pool="large"),
        node("c", cpu="32", pool="gpu", taints=[{"key": "gpu", "effect": "NoSchedule"}]),
    )
    (report,) = explained(*nodes, pod("big", cpu="8"), nodeGroups=[group(), group("large"), group("gpu")]).pending_pods
    assert report.summary.endswith("Group large comes closest: a new node lacks CPU; it is 1000m short.")
    assert report.group_details["gpu"] == "a new node has the taint gpu:NoSchedule"


def test_a_full_group_that_the_pod_could_never_use_says_both():
    (report,) = explained(node("a"), pod("big", cpu="8"), nodeGroups=[group(high=1)]).pending_pods
    assert report.groups == {"general": "max node group size reached"}
    assert (
        report.group_details["general"] == "it is at its maximum size; besides, a new node lacks CPU; it is 4000m short"
    )


def test_room_that_a_pod_was_nominated_for_is_taken():
    nominated = pod("first", cpu="3", priority=10)
    nominated["status"]["nominatedNodeName"] = "a"
    first, second = explained(node("a"), nominated, pod("second", cpu="3")).pending_pods
    assert (first.fits, second.fits) == (["a"], [])
