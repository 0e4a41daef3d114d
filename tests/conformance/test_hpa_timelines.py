"""The real controller's replicas and conditions over 18 syncs, as an external metric follows a trace."""

from tests.support.recorded import cluster_of_case, each_case
from whyscale.hpa.calculator import Scale, propose
from whyscale.hpa.controller import Controller
from whyscale.hpa.memory import Memory
from whyscale.hpa.plan import plan_of
from whyscale.hpa.reconcile import reconcile
from whyscale.hpa.verdict import Failure, Fault, Load
from whyscale.kube.quantity import milli


@each_case("hpa-timelines")
def test_every_sync_agrees(case):
    cluster = cluster_of_case(case)
    (hpa,), (workload,) = cluster.hpas, cluster.workloads
    plan = plan_of(hpa.spec, Controller.of(cluster.settings.kubernetes, cluster.settings.hpa))
    replicas, conditions = workload.replicas, {}
    memory = Memory(replicas, now=0)

    for sync in case["expected"]["timeline"]:
        now, scale = sync["at"], Scale(replicas, replicas)
        value = [step["value"] for step in case["config"]["trace"] if step["at"] <= now][-1]
        if value is None:
            outcome = Failure(Fault.NO_SAMPLES)
        else:
            outcome = propose(plan, plan.metrics[0], Load(milli(value), replicas), scale)
        decision = reconcile(plan, scale, [outcome], memory, now)
        replicas = decision.desired
        conditions |= decision.conditions(plan)
        assert (now, replicas, conditions) == (now, sync["replicas"], sync["conditions"])
