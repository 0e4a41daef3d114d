"""For each kind of cure, a cluster in which it is the one thing to do."""

from typing import NamedTuple

from tests.support.builders import HOSTNAME, apart, budget, flatten, group, hpa, node, spread, usage, workload

SCRATCH = [{"name": "scratch", "emptyDir": {}}]
OPT_OUT = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}
THREE = ["n1", "n2", "n3"]


class Case(NamedTuple):
    objects: list
    codes: list[str]
    nodes_after: int
    autoscaler: str = "1.34"

    @property
    def settings(self):
        return {"nodeGroups": [group(low=1)], "clusterAutoscaler": {"version": self.autoscaler}}


def on_three(*objects):
    return list(flatten([*map(node, THREE), *objects]))


def measured(objects, **used):
    return [objects, usage(objects, **used)]


def dns(on):
    objects = workload("dns", on)
    ports = [{"containerPort": 53, "hostPort": 53, "protocol": protocol} for protocol in ("TCP", "UDP")]
    for found in objects:
        found["spec"].get("template", found)["spec"]["containers"][0]["ports"] = ports
    return objects


def on_update(objects, strategy):
    objects[0]["spec"]["updateStrategy"] = {"type": strategy}
    return objects


def by_memory_too():
    found = hpa("web")
    found["spec"]["metrics"] += hpa("web", resource="memory", target=80)["spec"]["metrics"]
    return found


def aimed_at(kind, api_version):
    return hpa("web", scaleTargetRef={"kind": kind, "apiVersion": api_version, "name": "web"})


CASES = {
    "a scratch volume": Case(on_three(workload("web", THREE, volumes=SCRATCH)), ["local-storage"], 1),
    "a scratch volume under an old autoscaler": Case(
        on_three(workload("web", THREE, volumes=SCRATCH)), ["local-storage"], 1, "1.23"
    ),
    "a StatefulSet that never rolls": Case(
        on_three(on_update(workload("db", THREE, "StatefulSet", volumes=SCRATCH), "OnDelete")), ["local-storage"], 1
    ),
    "an opt-out": Case(on_three(workload("web", THREE, annotations=OPT_OUT)), ["safe-to-evict-false"], 1),
    "a host port and a volume": Case(
        on_three(workload("web", THREE, host_port=80, volumes=SCRATCH)), ["host-port-floor", "local-storage"], 1
    ),
    "one port number for TCP and UDP": Case(on_three(dns(THREE)), ["host-port-floor"], 1),
    "a budget that allows nothing": Case(
        on_three(workload("web", THREE), budget("web", minAvailable="100%")), ["pdb-allows-zero"], 1
    ),
    "a system pod": Case(
        on_three(workload("dns", THREE, namespace="kube-system")), ["system-pod-without-pdb"], 1, "1.32"
    ),
    "anti-affinity": Case(on_three(workload("web", THREE, affinity=apart("web"))), ["anti-affinity-floor"], 1),
    "a spread with a least number of domains": Case(
        on_three(workload("web", THREE, topologySpreadConstraints=spread("web", HOSTNAME, minDomains=3))),
        ["topology-spread-floor"],
        1,
    ),
    "a high minimum": Case(
        on_three(measured(workload("web", THREE, cpu="2500m"), cpu="2000m"), hpa("web", low=3, target=200)),
        ["hpa-at-minimum"],
        2,
    ),
    "a memory metric": Case(
        on_three(measured(workload("web", THREE, memory="9Gi"), memory="7300Mi", cpu="1m"), by_memory_too()),
        ["memory-baseline-pins-hpa"],
        1,
    ),
    "requests under an HPA": Case(
        on_three(measured(workload("web", THREE, cpu="2500m"), cpu="500m"), hpa("web", target=20)),
        ["requests-not-usage"],
        1,
    ),
    "a missing request": Case(
        [node("n1"), measured(workload("web", ["n1"], cpu=None), cpu="100m"), hpa("web")], ["hpa-missing-request"], 1
    ),
    "a target in the wrong group": Case(
        [node("n1"), measured(workload("web", ["n1"]), cpu="50m"), aimed_at("Deployment", "extensions/v1beta1")],
        ["hpa-bad-target"],
        1,
    ),
    "a hold within tolerance": Case(
        [node("n1"), measured(workload("web", ["n1"]), cpu="52m"), hpa("web")], ["hpa-tolerance"], 1
    ),
}
