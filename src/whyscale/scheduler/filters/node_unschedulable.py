"""Upstream: NodeUnschedulable."""

from whyscale.cluster.shape import NodeRules, Shape
from whyscale.kube.names import UNSCHEDULABLE_TAINT
from whyscale.kube.objects.scheduling import Taint
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Fixed, Refusal

CORDON = Taint(UNSCHEDULABLE_TAINT, effect="NoSchedule")


def checks(placement: Placement, shape: Shape) -> list[Check]:
    return _checks(placement, shape.node_rules)


@remembered
def _checks(placement: Placement, rules: NodeRules) -> list[Check]:
    if rules.tolerates(CORDON):
        return []
    return [
        Fixed(Refusal("NodeUnschedulable", Cause.CORDONED, "node(s) were unschedulable"), ~placement.table.cordoned)
    ]
