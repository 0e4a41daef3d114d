"""For each cure under Karpenter or KEDA, a cluster in which it is the one thing to do."""

from typing import NamedTuple

from tests.karpenter.builders import PROTECTED, machine, pool, rather_apart, settings
from tests.support.builders import HOSTNAME, apart, budget, flatten, group, hpa, spread, workload
from tests.support.cures import THREE, measured, on_three
from tests.support.scalers import CPU, KAFKA, keda_hpa, scaled_object

FOUR = ["n1", "n2", "n3", "n4"]
ON_GROUPS = {"nodeGroups": [group(low=1)]}


class CustomCase(NamedTuple):
    objects: list
    codes: list[str]
    nodes_after: int
    settings: dict = settings()


def on_four(*objects, **disruption):
    return list(flatten([pool(**disruption), *map(machine, FOUR), *objects]))


def web(**spec):
    return workload("web", FOUR, **spec)


def scaled_on_cpu(target):
    """KEDA lists the HPA's metrics by type, whatever the order of the triggers."""
    made, value = keda_hpa("web", 1)
    made["spec"]["metrics"] += hpa("web", target=target)["spec"]["metrics"]
    return [scaled_object("web", True, triggers=[CPU | {"metadata": {"value": str(target)}}, KAFKA]), made, value]


def drawn_to(zone):
    term = {"matchExpressions": [{"key": "topology.kubernetes.io/zone", "operator": "In", "values": [zone]}]}
    return {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "preference": term}]}}


PREFERENCES = ["karpenter-preferences-as-rules"]
CUSTOM_CASES = {
    "do-not-disrupt": CustomCase(on_four(web(annotations=PROTECTED)), ["karpenter-do-not-disrupt"], 1),
    "a PDB under Karpenter": CustomCase(on_four(web(), budget("web", maxUnavailable=0)), ["pdb-allows-zero"], 1),
    "preferred anti-affinity": CustomCase(on_four(web(affinity=rather_apart("web"))), PREFERENCES, 2),
    "required anti-affinity under Karpenter": CustomCase(
        on_four(web(affinity=apart("web"))), ["anti-affinity-floor"], 2
    ),
    "a preferred spread": CustomCase(
        on_four(web(topologySpreadConstraints=spread("web", HOSTNAME, whenUnsatisfiable="ScheduleAnyway"))),
        PREFERENCES,
        2,
    ),
    "a required spread under Karpenter": CustomCase(
        on_four(web(topologySpreadConstraints=spread("web", HOSTNAME))), ["topology-spread-floor"], 2
    ),
    "a preferred zone": CustomCase(
        [
            *(pool(), machine("n1"), machine("n2", zone="b")),
            workload("web", ["n1"], affinity=drawn_to("a")),
            workload("api", ["n2"], nodeSelector={"topology.kubernetes.io/zone": "b"}),
        ],
        PREFERENCES,
        1,
    ),
    "WhenEmpty": CustomCase(on_four(web(), consolidationPolicy="WhenEmpty"), ["karpenter-when-empty"], 1),
    "Never": CustomCase(on_four(web(), consolidateAfter="Never"), ["karpenter-consolidation-disabled"], 1),
    "a budget of no nodes": CustomCase(on_four(web(), budgets=[{"nodes": "0"}]), ["karpenter-budget-exhausted"], 1),
    "requests that need a large node": CustomCase(
        [pool(), machine("n1", "large"), measured(workload("web", ["n1"], cpu="6"), cpu="500m")],
        ["requests-not-usage"],
        1,
    ),
    "KEDA's minimum": CustomCase(
        on_three(
            workload("web", THREE, cpu="2500m"),
            scaled_object("web", True, minReplicaCount=3),
            keda_hpa("web", 5, low=3),
        ),
        ["hpa-at-minimum"],
        2,
        ON_GROUPS,
    ),
    "requests under KEDA's CPU trigger": CustomCase(
        on_three(measured(workload("web", THREE, cpu="2500m"), cpu="500m"), scaled_on_cpu(20)),
        ["requests-not-usage"],
        1,
        ON_GROUPS,
    ),
    "a cooldown above zero": CustomCase(
        on_three(
            workload("web", THREE),
            scaled_object("web", True, minReplicaCount=1, cooldownPeriod=7200),
            keda_hpa("web", 30),
        ),
        ["keda-cooldown-only-to-zero"],
        1,
        ON_GROUPS,
    ),
}
