"""Clusters in which one scoring plugin decides where a new pod goes. The real scheduler is held to them too."""

from typing import NamedTuple

from tests.support.builders import HOSTNAME, POOL, ZONE, node, pod, spread, workload

PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
SOFT_TAINT = {"key": "leaving", "effect": "PreferNoSchedule"}


class Case(NamedTuple):
    objects: list
    new: dict
    winner: str


def prefers(kind, app, key=HOSTNAME, weight=100):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}
    return {kind: {PREFERRED: [{"weight": weight, "podAffinityTerm": term}]}}


def prefers_pool(pool, weight=1):
    expression = {"key": POOL, "operator": "In", "values": [pool]}
    return {"nodeAffinity": {PREFERRED: [{"weight": weight, "preference": {"matchExpressions": [expression]}}]}}


def with_image(found, name, megabytes):
    found["status"]["images"] = [{"names": [name], "sizeBytes": megabytes * 2**20}]
    return found


def service(app):
    spec = {"selector": {"app": app}, "ports": [{"port": 80}]}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": app, "namespace": "default"}, "spec": spec}


def load(on, name="load", cpu="1", memory="4Gi", **fields):
    return pod(name, on, cpu=cpu, memory=memory, **fields)


A, B, NEW, WEB = node("a"), node("b", zone="b"), pod("new"), {"app": "web"}
_REPLICAS = workload("web", ["a", "a", None], cpu="10m", memory="10Mi")

CASES = {
    "the emptier node wins": Case([A, B, load("a")], NEW, "b"),
    "of two equally full nodes, the one that the pod balances wins": Case(
        [A, B, load("a", cpu="1", memory="0"), load("b", "other", cpu="0", memory="4Gi")],
        pod("new", cpu="1", memory="0"),
        "b",
    ),
    "a container without requests weighs on its node": Case(
        [A, B, [load("a", f"bare-{i}", None, None) for i in range(6)], load("b", cpu="100m", memory="400Mi")], NEW, "b"
    ),
    "a request of zero does not": Case(
        [A, B, [load("a", f"zero-{i}", "0", "0") for i in range(6)], load("b", cpu="200m", memory="800Mi")], NEW, "a"
    ),
    "a soft taint outweighs any load": Case([node("a", taints=[SOFT_TAINT]), B, load("b", cpu="3")], NEW, "b"),
    "unless the pod tolerates it": Case(
        [node("a", taints=[SOFT_TAINT]), B, load("b")], pod("new", tolerations=[SOFT_TAINT]), "a"
    ),
    "a preferred pool outweighs load": Case(
        [A, node("b", pool="fast"), load("b")], pod("new", affinity=prefers_pool("fast")), "b"
    ),
    "replicas of a ReplicaSet spread by default": Case([A, B, _REPLICAS[:-1], load("b")], _REPLICAS[-1], "b"),
    "so do the pods of a Service": Case(
        [A, B, service("web"), [load("a", f"web-{i}", "10m", "10Mi", labels=WEB) for i in range(2)], load("b")],
        pod("new", labels=WEB),
        "b",
    ),
    "bare pods with like labels do not": Case(
        [A, B, [load("a", f"web-{i}", "10m", "10Mi", labels=WEB) for i in range(2)], load("b")],
        pod("new", labels=WEB),
        "a",
    ),
    "a soft constraint counts the whole zone": Case(
        [A, B, node("c"), load("c", "peer", labels=WEB), load("b")],
        pod("new", labels=WEB, topologySpreadConstraints=spread("web", ZONE, whenUnsatisfiable="ScheduleAnyway")),
        "b",
    ),
    "a node without the key of a soft constraint scores nothing": Case(
        [A, node("b", labels={"rack": "1"}), load("b")],
        pod("new", labels=WEB, topologySpreadConstraints=spread("web", "rack", whenUnsatisfiable="ScheduleAnyway")),
        "b",
    ),
    "preferred affinity draws a pod to its partner": Case(
        [A, B, load("b", labels=WEB)], pod("new", affinity=prefers("podAffinity", "web")), "b"
    ),
    "another pod's preferred anti-affinity drives it away": Case(
        [A, B, load("a", "shy", "10m", "10Mi", affinity=prefers("podAntiAffinity", "web")), load("b")],
        pod("new", labels=WEB),
        "b",
    ),
    "a large image that is already there tips the balance": Case(
        [A, with_image(node("b"), "app:1", 900), load("b")], NEW, "b"
    ),
    "a small one does not": Case([A, with_image(node("b"), "app:1", 20), load("b")], NEW, "a"),
}
