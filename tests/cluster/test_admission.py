"""Tolerations that a template's pods get by default, as a real API server gives them."""

import pytest

from tests.support.builders import cluster_of, node, workload
from whyscale.kube.objects.workloads import Workload
from whyscale.scheduler.fit import feasible
from whyscale.scheduler.placement import Placement

NOT_READY = {"key": "node.kubernetes.io/not-ready", "effect": "NoExecute"}
OTHER_VALUE = NOT_READY | {"value": "other"}
CASES = {
    "a pod tolerates an unready node for a while": ("Deployment", [], True),
    "a toleration of that key prevents the default, though it matches nothing": ("Deployment", [OTHER_VALUE], False),
    "one for another effect does not": ("Deployment", [OTHER_VALUE | {"effect": "NoSchedule"}], True),
    "a daemon gets its own regardless": ("DaemonSet", [OTHER_VALUE], True),
}


@pytest.mark.parametrize(("kind", "tolerations", "fits"), CASES.values(), ids=CASES)
def test_default_tolerations(kind, tolerations, fits):
    cluster = cluster_of(node("a", taints=[NOT_READY]), workload("web", [], kind, tolerations=tolerations)[0])
    [owner] = cluster.inventory.of(Workload)
    assert feasible(Placement(cluster), cluster.new_pod(owner, "new", 0).shape).tolist() == [fits]
