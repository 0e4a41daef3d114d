"""Fresh random templates and budgets before the real API server and controllers."""

from tests.e2e.generators import Dice, batches, budgets, pods, thing
from tests.e2e.lab import ApiError
from tests.support.builders import node
from whyscale.cluster.budgets import Allowance, EvictionRefusal
from whyscale.kube.objects.scheduling import Taint

TEMPLATES_IN_A_BATCH, BUDGETS_IN_A_BATCH = 50, 25
CONDITIONS = "not-ready unreachable disk-pressure memory-pressure pid-pressure unschedulable network-unavailable"
TAINTS = [Taint(**taint) for taint in pods.TAINTS] + [
    Taint(f"node.kubernetes.io/{condition}", effect=effect)
    for condition in CONDITIONS.split()
    for effect in ("NoSchedule", "NoExecute")
]


def replica_set(dice, name):
    namespace, labels = dice.choice(list(pods.NAMESPACES)), pods.labels(dice) | {"owner": name}
    template = {"metadata": {"labels": labels}, "spec": pods.spec(dice, namespace, ["node"], rules=0.4)}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    return thing("apps/v1", "ReplicaSet", name, namespace, spec=spec)


def daemon_set(dice, name):
    made = replica_set(dice, name) | {"kind": "DaemonSet"}
    for field in ("nodeSelector", "affinity"):  # So that the one node gets a pod.
        made["spec"]["template"]["spec"].pop(field, None)
    return made


def facts(pod):
    """What the filters read. The DaemonSet controller adds the name of a node, which no template could tell."""
    shape, rules = pod.shape, pod.shape.node_rules
    return {
        "requests": shape.requests,
        "priority": shape.priority,
        "host ports": shape.host_ports,
        "pod rules": (shape.affinity, shape.anti_affinity, shape.spread),
        "node rules": (rules.selector, None if pod.is_daemon else rules.required),
        "tolerated": [taint for taint in TAINTS if tolerates(shape.spec, taint)],
    }


def tolerates(spec, taint):
    return any(toleration.tolerates(taint) for toleration in spec.tolerations)


def test_a_new_pod_is_what_the_api_server_stores(lab):
    for seed in batches(100, TEMPLATES_IN_A_BATCH):
        dice = Dice(seed)
        owners = [dice.one(*[replica_set] * 3, daemon_set)(dice, f"app-{i}") for i in range(TEMPLATES_IN_A_BATCH)]
        lab.create(pods.policies(dice), node("node"), owners)
        lab.start_controllers("replicaset", "daemonset")
        lab.wait(lambda: len(lab.list("Pod")) >= TEMPLATES_IN_A_BATCH, "a pod of each template")
        cluster = lab.read()
        for stored in cluster.pods:
            ours = cluster.new_pod(cluster.workloads.get(stored.workload), stored.name, 0)
            assert facts(ours) == facts(stored), (seed, stored.key)
        lab.wipe()


def reported(status):
    fields = ("disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods")
    return Allowance(*(status[field] for field in fields))


def eviction_refusal(lab, pod):
    eviction = thing("policy/v1", "Eviction", pod.name, pod.namespace)
    try:
        lab.api.call("POST", lab.api.path("Pod", f"{pod.name}/eviction", pod.namespace), eviction, dryRun="All")
    except ApiError as error:
        return {429: EvictionRefusal.BUDGET_SPENT, 500: EvictionRefusal.SEVERAL_BUDGETS}[error.status]
    return None


def test_budgets_without_a_status_allow_what_the_controller_and_the_eviction_api_do(lab):
    def statuses():
        found = {f"{pdb['metadata']['namespace']}/{pdb['metadata']['name']}": pdb for pdb in lab.list(budgets.KIND)}
        return {key: pdb["status"] for key, pdb in found.items()}

    for seed in batches(50, BUDGETS_IN_A_BATCH):
        dice = Dice(seed)
        lab.create([budgets.case(dice, f"case-{i}") for i in range(BUDGETS_IN_A_BATCH)])
        cluster = lab.read()
        lab.start_controllers("disruption")
        lab.wait(lambda: all(status.get("conditions") for status in statuses().values()), "every budget's status")
        for key, status in statuses().items():
            [ours] = [budget.allowance for budget in cluster.budgets if budget.ref.key == key]
            if status["conditions"][0]["reason"] == "SyncFailed":  # The controller then writes no other number.
                assert ours.disruptions == 0, (seed, key, status)
            else:
                assert ours == reported(status), (seed, key)
        for pod in cluster.pods:
            assert cluster.budgets.eviction_refusal(pod) == eviction_refusal(lab, pod), (seed, pod.key)
        lab.wipe()
