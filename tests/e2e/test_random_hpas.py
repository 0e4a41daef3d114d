"""Fresh random HPAs before the real controller. A case is the first reconcile of one HPA."""

import json
import time
from collections import Counter
from math import isfinite

from tests.e2e.generators import Dice, batches, hpas
from whyscale.hpa import judge_hpas
from whyscale.kube.quantity import milli

HPAS_IN_A_BATCH = 100
KIND = "HorizontalPodAutoscaler"


def controller_flags(dice):
    flags = {
        "sync-period": "5s",
        "downscale-stabilization": "0s",
        "cpu-initialization-period": f"{hpas.WARM_UP_SECONDS}s",
        "initial-readiness-delay": dice.one("30s", "60s"),
        "tolerance": dice.one("0.1", "0.1", "0.05", "0.2"),
    }
    gates = {"feature-gates": f"HPAConfigurableTolerance={dice.one('true', 'true', 'true', 'false')}"}
    return {f"horizontal-pod-autoscaler-{name}": value for name, value in flags.items()} | gates


def ours(verdict):
    """The status that the controller should write. It publishes no metric unless it gets as far as a count."""
    counted = verdict.conditions.get("ScalingActive") == "ValidMetricFound"
    proposals = [metric.proposal for metric in verdict.metrics]
    values = [found.current if found and isfinite(found.ratio) else None for found in proposals]
    return verdict.desired, verdict.conditions, values if counted else None


def real(status):
    def value(metric):
        current = next((source["current"] for source in metric.values() if isinstance(source, dict)), None)
        if current is None or "averageUtilization" in current:
            return current and current["averageUtilization"]
        amount = milli(current.get("averageValue") or current["value"])
        return amount if abs(amount) < 2**62 else None  # An average over no replicas overflows.

    conditions = {found["type"]: found["reason"] for found in status["conditions"]}
    counted = conditions.get("ScalingActive") == "ValidMetricFound"
    counts = {"FailedGetScale": None, "SucceededRescale": status["desiredReplicas"]}
    desired = counts.get(conditions["AbleToScale"], status.get("currentReplicas", 0))
    return desired, conditions, [value(metric) for metric in status["currentMetrics"]] if counted else None


def first_statuses(lab, flags):
    """From a replay of the changes, since later reconciles start from the count that the first one set."""
    path = lab.api.path(KIND)
    since = lab.api.call("GET", path)["metadata"]["resourceVersion"]
    lab.start_controllers("horizontalpodautoscaling", **flags)
    lab.wait(lambda: all(found["status"].get("conditions") for found in lab.list(KIND)), "every HPA's status", 300)
    lab.processes.stop("kube-controller-manager")

    def replay():
        lines = lab.kubectl("get", "--raw", f"{path}?watch=true&resourceVersion={since}&timeoutSeconds=1").splitlines()
        changed = [json.loads(line)["object"] for line in reversed(lines)]
        first = {found["metadata"]["namespace"]: found["status"] for found in changed}
        return len(first) == len(lab.list(KIND)) and first

    return lab.wait(replay, "the replay")


def our_verdicts(lab, flags):
    """With no status to go by, an adapter's silence counts as a failure only if the input is stated to be complete."""
    usual, complete = (
        judge_hpas(lab.read(controllerManager={"flags": flags}, completeInput=stated)) for stated in (False, True)
    )
    verdicts = {}
    for verdict, fallback in zip(usual, complete, strict=True):
        if any(metric.basis == "unknown" for metric in verdict.metrics):
            assert verdict.desired in (None, fallback.desired), verdict.ref
            verdict = fallback
        verdicts[verdict.ref.namespace] = verdict
    return verdicts


def compare(lab, seed, names):
    flags, now = controller_flags(Dice(seed)), int(time.time())
    lab.create([hpas.case(Dice(f"{seed}/{name}"), name, now) for name in names])
    verdicts = our_verdicts(lab, flags)
    statuses = first_statuses(lab, flags)
    lab.wipe()
    pairs = {name: (ours(verdicts[name]), real(statuses[name])) for name in names}
    return verdicts, {name: f"\n  ours {a}\n  real {b}" for name, (a, b) in pairs.items() if a != b}


def test_the_first_reconcile_gives_the_same_count_conditions_and_values(lab):
    differences, reached = [], Counter()
    for seed in batches(200, HPAS_IN_A_BATCH):
        verdicts, suspects = compare(lab, seed, [f"case-{i}" for i in range(HPAS_IN_A_BATCH)])
        if suspects:
            print(f"{seed}: asking again about {len(suspects)} HPAs")
            differences += [f"{seed} {name}{both}" for name, both in compare(lab, seed, list(suspects))[1].items()]
        for verdict in verdicts.values():
            reached.update({verdict.why, *(f"{found.spec.type} {found.spec.target_type}" for found in verdict.metrics)})
            reached.update({found.failure.fault for found in verdict.metrics if found.failure})
    print(*(f"{count:6} {what}" for what, count in reached.most_common()), sep="\n")
    assert not differences, "\n".join(differences)
