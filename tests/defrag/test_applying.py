"""What needs an exact moment. The rest of `--apply` is tested against a real control plane."""

import msgspec
import pytest
from msgspec.structs import replace

from tests.karpenter.builders import PROTECTED, machine, settings
from tests.support.builders import cluster_of, group, node, workload
from whyscale.api import ClusterView
from whyscale.api.defrag import require_applicable
from whyscale.defrag.steps import Happening
from whyscale.errors import ClusterError
from whyscale.eviction.client import LiveNode
from whyscale.eviction.run import Run
from whyscale.kube.objects.workloads import Workload
from whyscale.progress import silent

NAMES = ["n0", "n1"]


class EmptyNodes:
    """Stands for the client. The next `interrupts` requests are cut short by Ctrl-C."""

    def __init__(self, cluster):
        self.objects, self.interrupts = {found.name: found.source for found in cluster.nodes}, 0

    def node(self, name):
        if self.interrupts:
            self.interrupts -= 1
            raise KeyboardInterrupt
        return LiveNode(self.objects[name], set())

    def nodes(self):
        return list(map(self.node, self.objects))

    def pods_on(self, name):
        return []

    def patch_node(self, node, *, unschedulable, annotations):
        metadata = replace(node.metadata, annotations={key: value for key, value in annotations.items() if value})
        spec = node.spec if unschedulable is None else replace(node.spec, unschedulable=unschedulable)
        self.objects[node.metadata.name] = replace(node, metadata=metadata, spec=spec)
        return True


def carry_out(nodes, once_cordoned=lambda client: None):
    cluster = cluster_of(nodes, nodeGroups=[group()])
    client = EmptyNodes(cluster)
    tell = lambda event: event[:2] == (Happening.CORDONED, NAMES[-1]) and once_cordoned(client)  # noqa: E731
    return Run(client, lambda: cluster, NAMES, 1, tell).carry_out([]), client.objects


@pytest.mark.parametrize(("interrupts", "emptied", "unchecked"), [(3, NAMES, []), (4, [], NAMES)])
def test_backing_out_outlasts_more_interrupts_or_names_what_it_left(interrupts, emptied, unchecked):
    outcome, _ = carry_out(list(map(node, NAMES)), lambda client: setattr(client, "interrupts", interrupts))
    assert (outcome.interrupted, outcome.emptied, outcome.still_cordoned) == (True, emptied, unchecked)


def test_a_node_that_someone_uncordoned_is_not_said_to_be_cordoned():
    def uncordon_and_interrupt(client):
        found = client.objects["n0"]
        client.patch_node(found, unschedulable=False, annotations=found.metadata.annotations)
        client.interrupts = 1

    outcome, nodes = carry_out(list(map(node, NAMES)), uncordon_and_interrupt)
    assert (outcome.emptied, nodes["n0"].metadata.annotations) == (["n1"], {})


def test_an_empty_node_that_has_since_been_told_to_stay_is_not_cordoned():
    outcome, nodes = carry_out([node("n0"), node("n1", annotations=PROTECTED)])
    assert "Node n1 must now stay" in outcome.stopped_by
    assert not any(found.spec.unschedulable for found in nodes.values())


def test_a_plan_that_did_not_see_the_node_pools_is_not_applied():
    objects = machine("n0"), machine("n1"), workload("web", NAMES)
    plan = ClusterView(cluster_of(*objects, **settings(completeInput=False)), silent).defrag()
    with pytest.raises(ClusterError, match="NodePool"):
        require_applicable(replace(plan, cluster=replace(plan.cluster, server="https://cluster.invalid")))


def on_disruption(action):
    rule = {"action": action, "onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]}
    return {"podFailurePolicy": {"rules": [rule]}}


JOBS = {
    "two retries are enough for two evictions": ({"backoffLimit": 2}, 0, True),
    "unless one is spent": ({"backoffLimit": 2}, 1, False),
    "disruptions may be ignored": ({"backoffLimit": 0} | on_disruption("Ignore"), 0, True),
    "or counted": ({"backoffLimit": 0} | on_disruption("Count"), 0, False),
    "or fatal": (on_disruption("FailJob"), 0, False),
    "an index may have no retry": ({"backoffLimit": 2**31 - 1, "backoffLimitPerIndex": 0}, 0, False),
}


@pytest.mark.parametrize(("spec", "failed", "survives"), JOBS.values(), ids=JOBS)
def test_which_jobs_survive_two_evictions(spec, failed, survives):
    (job,) = workload("batch", [], "Job")
    job |= {"spec": job["spec"] | spec, "status": {"failed": failed}}
    assert msgspec.convert(job, Workload).survives_evictions(2) == survives
