"""Each of Karpenter's findings, where it is true and where it nearly is."""

import pytest

from tests.karpenter.builders import (
    PROTECTED,
    TYPES,
    instance_type,
    local_volume,
    machine,
    mounting,
    pool,
    rather_apart,
    report_on,
)
from tests.support.builders import apart, budget, explained, group, hpa, metadata, node, pod, usage, workload

UNSAFE = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}
A, B = machine("a"), machine("b")
TWO = [pool(), A, B]
APP = workload("app", ["a"])
FULL = workload("app", ["a", "b"], cpu="1500m")
SPOT = pool(kinds=["spot"])
UNLAUNCHED = {"apiVersion": "karpenter.sh/v1", "kind": "NodeClaim", "metadata": metadata("new")}
HALVES = [workload(name, ["a"], cpu="1500m") for name in ("left", "right")]
GPU = {"key": "gpu", "effect": "NoSchedule"}
BLIND = [{"maxSkew": 1, "topologyKey": "kubernetes.io/hostname", "whenUnsatisfiable": "DoNotSchedule"}]
DEDICATED = [
    pool(),
    pool("db"),
    machine("b", pool="db"),
    workload("db", ["b"], cpu="1500m", nodeSelector={"karpenter.sh/nodepool": "db"}),
]


def only(*sizes):
    return [{"key": "node.kubernetes.io/instance-type", "operator": "In", "values": list(sizes)}]


def not_ready(name):
    made, claim = machine(name)
    made["status"]["conditions"][0]["status"] = "False"
    return [made, claim]


def churn(after):
    young = [machine(name) for name in "abc"]
    for made, _ in young:
        made["metadata"]["creationTimestamp"] = "2026-03-02T11:50:00Z"
    events = [
        {
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": metadata(name, "default"),
            "involvedObject": {"kind": "Node", "name": name},
            "source": {"component": "karpenter"},
            "reason": "DisruptionTerminating",
            "message": "Disrupting Node: Underutilized",
            "lastTimestamp": "2026-03-02T11:45:00Z",
        }
        for name in "xyz"
    ]
    return [pool(consolidateAfter=after), young, events]


CASES = {
    "a NodeClaim that has not launched": ("karpenter-stalled", [TWO, UNLAUNCHED], TWO, "every NodeClaim"),
    "no ready pool": (
        "karpenter-stalled",
        [pool(ready="False"), A],
        [pool("old", ready="False"), TWO],
        "No NodePool is ready",
    ),
    "a zero budget": (
        "karpenter-budget-exhausted",
        [pool(budgets=[{"nodes": "0"}]), A],
        [pool(budgets=[{"nodes": "0", "reasons": ["Drifted"]}]), A],
        "allows no disruption (nodes: 0)",
    ),
    "a budget in its window": (
        "karpenter-budget-exhausted",
        [pool(budgets=[{"nodes": "0", "schedule": "0 9 * * *", "duration": "8h"}]), A],
        [pool(budgets=[{"nodes": "0", "schedule": "0 9 * * *", "duration": "3h"}]), A],
        "It opens at 2026-03-02T17:00:00Z",
    ),
    "a budget that one node uses up": (
        "karpenter-budget-exhausted",
        [pool(budgets=[{"nodes": "10%"}]), A, not_ready("b")],
        [pool(budgets=[{"nodes": "2"}]), A, not_ready("b")],
        "used up by b",
    ),
    "consolidateAfter: Never": (
        "karpenter-consolidation-disabled",
        [pool(consolidateAfter="Never"), A],
        [pool(consolidateAfter="Never"), A, APP],
        "Never",
    ),
    "WhenEmpty with room to spare": (
        "karpenter-when-empty",
        [pool(consolidationPolicy="WhenEmpty"), A, B, workload("app", ["a", "b"])],
        [pool(consolidationPolicy="WhenEmpty"), A, B, workload("app", ["a", "b"], cpu="1500m")],
        "2 nodes could be deleted",
    ),
    "a spot node that is too large": (
        "karpenter-spot-to-spot",
        [SPOT, machine("a", "large", kind="spot"), APP],
        [SPOT, machine("a", kind="spot"), APP],
        "at most 2 cheaper types",
    ),
    "a limit that the smallest fitting type would pass": (
        "karpenter-limits",
        [pool(limits={"cpu": "5"}), A, pod("new", cpu="3")],
        [pool(limits={"cpu": "6"}), A, pod("new", cpu="3")],
        "leaves 3000m, and medium has 4000m",
    ),
    "the limit of a pool that the pod could not use anyway": (
        "karpenter-limits",
        [pool(limits={"cpu": "0"}), pod("new")],
        [pool(limits={"cpu": "0"}, taints=[GPU]), pod("new")],
        "1 pod stays pending",
    ),
    "a pod too large for a pool that is also full": (
        "karpenter-no-pool-fits",
        [pool(limits={"cpu": "0"}), pod("new", cpu="9")],
        [pool(limits={"cpu": "0"}), pod("new", cpu="8")],
        "large, has 8000m",
    ),
    "a label that AKS sets on every node": (
        "karpenter-no-pool-fits",
        [pool(), pod("new", nodeSelector={"kubernetes.azure.com/team": "x"})],
        [pool(), pod("new", nodeSelector={"kubernetes.azure.com/mode": "user"})],
        "a label that the pool does not set",
    ),
    "a selector, where another node has room": (
        "karpenter-no-place-to-move",
        [DEDICATED, machine("a", "large"), workload("app", ["a"], cpu="5")],
        [DEDICATED, A, workload("app", ["a"], cpu="1500m")],
        "does not match karpenter.sh/nodepool=db",
    ),
    "a spread without a selector counts the whole namespace": (
        "topology-spread-floor",
        [TWO, workload("app", ["a"], topologySpreadConstraints=BLIND), workload("other", ["b", "b"])],
        [TWO, workload("app", ["a"] * 3, topologySpreadConstraints=BLIND), workload("other", ["b"])],
        "by 2 or more",
    ),
    "a pool above its limit": (
        "karpenter-limits",
        [pool(limits={"cpu": "4"}), machine("a", "large"), APP],
        [pool(limits={"cpu": "8"}), machine("a", "large"), APP],
        "4000m over its limit",
    ),
    "churn": ("karpenter-eager-consolidation", churn("0s"), churn("10m"), "consolidated 3"),
    "a protected pod": (
        "karpenter-do-not-disrupt",
        [TWO, workload("app", ["a"], annotations=PROTECTED)],
        [TWO, workload("app", ["a"], annotations={"karpenter.sh/do-not-disrupt": "1h"})],
        "keeps its whole node",
    ),
    "a protected node": (
        "karpenter-do-not-disrupt",
        [pool(), machine("a", annotations=PROTECTED)],
        [pool(), machine("a", annotations=PROTECTED), APP],
        "It is annotated",
    ),
    "two PDBs": (
        "pod-under-two-pdbs",
        [TWO, APP, budget("app", maxUnavailable=1), budget("again", "app", maxUnavailable=1)],
        [TWO, APP, budget("app", maxUnavailable=1)],
        "again and app",
    ),
    "a spent PDB": (
        "pdb-allows-zero",
        [TWO, APP, budget("app", maxUnavailable=0)],
        [TWO, APP, budget("app", maxUnavailable=1)],
        "default/app",
    ),
    "a spent PDB on a DaemonSet": (
        "pdb-allows-zero",
        [TWO, workload("agent", ["a"], "DaemonSet"), budget("agent", minAvailable=1)],
        [
            TWO,
            workload("agent", ["a"], "DaemonSet", tolerations=[{"operator": "Exists"}]),
            budget("agent", minAvailable=1),
        ],
        "default/agent",
    ),
    "a pod that no type holds": (
        "karpenter-no-pool-fits",
        [TWO, pod("new", cpu="9")],
        [TWO, pod("new", cpu="8")],
        "large, has 8000m",
    ),
    "requests far above use": (
        "requests-not-usage",
        [TWO, FULL, usage(FULL)],
        [TWO, FULL, usage(FULL, cpu="1")],
        "75% of their CPU is requested, though",
    ),
    "a preference": (
        "karpenter-preferences-as-rules",
        [TWO, workload("app", ["a", "b"], affinity=rather_apart("app"))],
        [TWO, workload("app", ["a", "b"], cpu="1500m", affinity=rather_apart("app"))],
        "anti-affinity to app=app",
    ),
    "a host port": (
        "host-port-floor",
        [TWO, workload("app", ["a", "b"], host_port=80)],
        [TWO, workload("app", ["a"], host_port=80)],
        "80",
    ),
    "required anti-affinity": (
        "anti-affinity-floor",
        [TWO, workload("app", ["a", "b"], affinity=apart("app"))],
        [TWO, workload("app", ["a", "b"], affinity=rather_apart("app"))],
        "app=app",
    ),
    "pods that need two new nodes": (
        "karpenter-one-into-two",
        [pool(requirements=only("small")), machine("a", "large"), HALVES],
        [pool(requirements=only("small", "medium")), machine("a", "large"), HALVES],
        "takes 2 new nodes",
    ),
    "a label that no pool sets": (
        "karpenter-no-place-to-move",
        [TWO, workload("app", ["a"], nodeSelector={"team": "x"})],
        [TWO, workload("app", ["a", "b"], cpu="1500m")],
        "team=x, a label that the pool does not set",
    ),
    "a volume's zone": (
        "karpenter-no-place-to-move",
        [
            pool(),
            A,
            machine("b", zone="b"),
            local_volume("data", "a", local=False),
            workload("db", ["a"], volumes=mounting("data")),
        ],
        [TWO, local_volume("data", "a", local=False), workload("db", ["a"], volumes=mounting("data"))],
        "cannot reach its volume",
    ),
    "a bare pod": (
        "karpenter-loses-bare-pod",
        [TWO, pod("bare", "a")],
        [TWO, pod("bare", "a", annotations=PROTECTED)],
        "gone for good",
    ),
    "a local volume": (
        "karpenter-loses-local-volume",
        [TWO, local_volume("data", "a"), workload("db", ["a"], volumes=mounting("data"))],
        [TWO, local_volume("data", "a", local=False), workload("db", ["a"], volumes=mounting("data"))],
        "would remove a",
    ),
    "safe-to-evict": (
        "annotation-ignored",
        [TWO, workload("app", ["a"], annotations=UNSAFE)],
        [TWO, workload("app", ["a"], annotations=UNSAFE | PROTECTED)],
        "Karpenter manages its nodes",
    ),
    "a duration in days": (
        "annotation-ignored",
        [TWO, workload("app", ["a"], annotations={"karpenter.sh/do-not-disrupt": "1d"})],
        [TWO, workload("app", ["a"], annotations={"karpenter.sh/do-not-disrupt": "1h"})],
        "does not accept that value",
    ),
}


def messages(report, code):
    return [finding.message for finding in report.findings if finding.code == code]


@pytest.mark.parametrize(("code", "true", "near", "said"), CASES.values(), ids=CASES)
def test_found_and_not_found(code, true, near, said):
    (message,) = messages(report_on(true), code)
    assert said in message
    assert messages(report_on(near), code) == []


LAUNCHES = {
    "just begun": (["2026-03-02T11:59:55Z"], "info"),
    "stuck for minutes": (["2026-03-02T11:55:00Z"], "warning"),
    "one stuck and one just begun": (["2026-03-02T11:55:00Z", "2026-03-02T11:59:55Z"], "warning"),
    "of unknown age": ([None], "warning"),
}


@pytest.mark.parametrize(("created", "severity"), LAUNCHES.values(), ids=LAUNCHES)
def test_only_a_launch_that_drags_on_is_a_warning(created, severity):
    claims = [UNLAUNCHED | {"metadata": metadata(f"new-{n}", creationTimestamp=at)} for n, at in enumerate(created)]
    found = [found.severity for found in report_on(TWO, claims).findings if found.code == "karpenter-stalled"]
    assert found == [severity]


HELD_BY_A_PREFERENCE = {
    "nothing else keeps them": ([TWO], ["a", "b"]),
    "a larger pod has no room elsewhere": ([TWO, FULL], []),
    "the pool never moves pods": ([pool(consolidationPolicy="WhenEmpty"), A, B], []),
}


@pytest.mark.parametrize(("objects", "held"), HELD_BY_A_PREFERENCE.values(), ids=HELD_BY_A_PREFERENCE)
def test_a_rule_holds_only_nodes_that_could_otherwise_go(objects, held):
    report = report_on(objects, workload("web", ["a", "b"], affinity=rather_apart("web")))
    (finding,) = [found for found in report.findings if found.code == "karpenter-preferences-as-rules"]
    assert (finding.nodes, finding.severity) == (held, "warning" if held else "info")


def test_a_node_that_is_needed_for_its_gpu_is_not_held_by_requests():
    gpu, asked = {"nvidia.com/gpu": "1"}, {"cpu": "1500m", "nvidia.com/gpu": "1"}
    model = workload("model", ["a"], containers=[{"name": "app", "resources": {"requests": asked}}])
    report = report_on(pool(), machine("a", extra=gpu), B, model, usage(model), instanceTypes=None)
    assert messages(report, "requests-not-usage") == messages(report, "karpenter-no-place-to-move") == []


BESIDE_A_GROUP = {
    "no NodePool is open to the pod": (pool(taints=[GPU]), 1, {"group-at-maximum", "hpa-max-does-not-fit"}),
    "a NodePool takes it": (pool(), 1, set()),
    "a NodePool is at its limit too": (pool(limits={"cpu": "0"}), 1, {"karpenter-limits"}),
    "the group grows for it": (pool(limits={"cpu": "0"}), 9, set()),
}


@pytest.mark.parametrize(("node_pool", "most", "codes"), BESIDE_A_GROUP.values(), ids=BESIDE_A_GROUP)
def test_a_pending_pod_under_both_autoscalers(node_pool, most, codes):
    both = {"clusterAutoscaler": {"version": "1.34"}, "nodeGroups": [group(high=most)]}
    app = workload("app", ["c", None], cpu="3")
    report = report_on(node_pool, node("c"), app, hpa("app", low=2, high=4), usage(app, cpu="1500m"), **both)
    assert {found.code for found in report.findings if found.severity != "info"} == codes


@pytest.mark.parametrize(("cheaper", "found"), [(14, 1), (15, 0)])
def test_spot_to_spot_with_the_gate_on(cheaper, found):
    types = [TYPES[2], *(instance_type(f"type{i}", 2, 0.1) for i in range(cheaper))]
    flags = {"feature-gates": "SpotToSpotConsolidation=true"}
    report = report_on(SPOT, machine("a", "large", kind="spot"), APP, instanceTypes=types, flags=flags)
    assert len(messages(report, "karpenter-spot-to-spot")) == found


@pytest.mark.parametrize(("annotations", "found"), [(PROTECTED, 1), (PROTECTED | UNSAFE, 0)])
def test_do_not_disrupt_under_cluster_autoscaler(annotations, found):
    report = explained(node("a"), workload("app", ["a"], annotations=annotations), nodeGroups=[group()])
    assert len(messages(report, "annotation-ignored")) == found
