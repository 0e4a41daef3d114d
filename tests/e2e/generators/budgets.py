"""One or two budgets in a namespace of their own, over pods with every kind of owner."""

from tests.e2e.generators import thing
from tests.support.builders import YESTERDAY, flatten, pod, workload

KIND = "PodDisruptionBudget"


def case(dice, namespace):
    objects = list(flatten([_owned(dice, name, namespace) for name in dice.some(["api", "db"])]))
    if dice.odds(0.2):
        objects.append(pod("bare", "node", namespace, {"app": "api"}))
    for found in objects:
        if found["kind"] == "Pod" and dice.odds(0.25):
            _trouble(dice, found)
    return objects + [_budget(dice, f"budget-{i}", namespace) for i in range(dice.one(1, 1, 1, 2))]


def _owned(dice, name, namespace):
    kind = dice.one(*["Deployment"] * 6, *["StatefulSet", "ReplicaSet"] * 2, "DaemonSet", "Job")
    owner, *rest = workload(name, ["node"] * dice.randint(1, 6), kind, namespace)
    if "replicas" in owner["spec"]:
        owner["spec"]["replicas"] += dice.one(0, 0, 0, -1, 2)
    return [owner, *rest]


def _trouble(dice, found):
    found["status"]["phase"] = dice.one("Running", "Running", "Running", "Pending", "Succeeded", "Failed")
    if found["status"]["phase"] == "Running" and dice.odds(0.3):
        found["metadata"]["deletionTimestamp"] = YESTERDAY
    else:
        found["status"]["conditions"][0]["status"] = "False"


def _budget(dice, name, namespace):
    by_app = [{"selector": {"matchLabels": {"app": app}}} for app in ("api", "db")]
    amount = dice.one(0, 1, 1, 2, 5, "0%", "1%", "30%", "50%", "80%", "100%")
    spec = dice.one(*by_app * 3, {"selector": {}}, {"selector": {}}, {})
    spec |= dice.one(*[{"minAvailable": amount}, {"maxUnavailable": amount}] * 8, {})
    spec |= dice.fields(0.3, unhealthyPodEvictionPolicy=lambda: dice.one("AlwaysAllow", "IfHealthyBudget"))
    return thing("policy/v1", KIND, name, namespace, spec=spec)
