"""A cluster with pods on its nodes, wherever their rules would have put them, and pods for the scheduler to judge."""

from tests.e2e.generators import pods, thing
from tests.e2e.generators.storage import Storage
from tests.support.builders import YESTERDAY, ZONE, node


def cluster(dice, pending):
    nodes = [_node(dice, f"node-{i}") for i in range(dice.randint(2, 12))]
    names = [found["metadata"]["name"] for found in nodes]
    policies, storage = pods.policies(dice), Storage(dice, names)
    residents = [_resident(dice, f"resident-{i}", storage) for i in range(dice.randint(len(nodes), 3 * len(nodes)))]
    nominees = dice.one(0, 0, 2, 4)
    waiting = [_pod(dice, f"pending-{i}", storage, running=False) for i in range(pending)]
    for nominee in waiting[:nominees]:
        nominee["status"] = {"nominatedNodeName": dice.choice(names)}
    if nominees:
        _avoid_what_is_not_modelled(waiting)
    return [*policies, *nodes, *storage.objects, *residents, *waiting]


def _avoid_what_is_not_modelled(waiting):
    """Two slips of the scheduler around nominated pods.

    An empty spread selector counts them, though it counts no other pod. And when one that names its nodes fails on
    its nominated node, that plugin's name joins NodeAffinity's in the message about the other nodes.
    """
    for found in waiting:
        for constraint in found["spec"].get("topologySpreadConstraints", []):
            if constraint.get("labelSelector") == {}:
                constraint["labelSelector"] = {"matchExpressions": [{"key": "app", "operator": "Exists"}]}
        if "status" in found and "matchFields" in str(found["spec"]["affinity"]):
            del found["spec"]["affinity"]["nodeAffinity"]


def _node(dice, name):
    extra = {"pods": dice.one("3", *["110"] * 7), "ephemeral-storage": "10Gi"}
    extra |= {pods.GPU: "2"} if dice.odds(0.4) else {}
    labels = {pods.RACK: dice.one("1", "2", "3", "spare")} if dice.odds(0.8) else {}
    made = node(
        name,
        cpu=dice.one("2", "3920m", "4", "8", "16"),
        memory=dice.one("4Gi", "8Gi", "15.5G", "32Gi"),
        pool=dice.choice(pods.POOLS),
        zone=dice.choice(pods.ZONES),
        labels=labels | dice.fields(0.7, sandbox=lambda: "yes"),
        extra=extra,
        unschedulable=dice.odds(0.07),
        taints=dice.some(pods.TAINTS) if dice.odds(0.2) else [],
    )
    if dice.odds(0.1):
        del made["metadata"]["labels"][ZONE]
    return made


def _pod(dice, name, storage, running):
    namespace = dice.one("shop", "shop", "shop", "mail", "data")
    chances = {"rules": 0.08, "large": 0.05} if running else {"rules": 0.25}
    spec = pods.spec(dice, namespace, storage.nodes, **chances)
    spec |= dice.fields(0.4, volumes=lambda: storage.volumes(namespace, running))
    return thing("v1", "Pod", name, namespace, {"labels": pods.labels(dice)}, spec=spec)


def _resident(dice, name, storage):
    made = _pod(dice, name, storage, running=True)
    made["spec"]["nodeName"] = dice.choice(storage.nodes)
    made["status"] = {"phase": dice.one(*["Running"] * 12, "Pending", "Succeeded", "Failed")}
    if dice.odds(0.2):
        made["status"] |= _resizing(dice, made["spec"])
    if made["status"]["phase"] == "Running" and dice.odds(0.1):
        made["metadata"]["deletionTimestamp"] = YESTERDAY
    return made


def _resizing(dice, spec):
    def amounts():
        return {"cpu": dice.one("10m", "1", "2"), "memory": dice.one("10Mi", "1Gi", "3Gi")}

    def statuses(containers):
        granted = {"resources": lambda: {"requests": amounts()}, "allocatedResources": amounts}
        return [{"name": found["name"], "image": "app:1"} | dice.fields(0.8, **granted) for found in containers]

    return {
        "containerStatuses": statuses(spec["containers"]),
        "initContainerStatuses": statuses(spec.get("initContainers", [])),
        "conditions": [{"type": "PodResizePending", "status": "True", "reason": dice.one("Deferred", "Infeasible")}],
    }
