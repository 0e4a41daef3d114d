"""Upstream: TaintToleration."""

from functools import lru_cache

from whyscale.cluster.shape import NodeRules, Shape
from whyscale.cluster.versions import Kubernetes
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.version import Version
from whyscale.scheduler.node_table import Mask, is_hard
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Fixed, Refusal


def checks(placement: Placement, shape: Shape) -> list[Check]:
    return taint_checks(placement, shape.node_rules)


@remembered
def taint_checks(placement: Placement, rules: NodeRules) -> list[Check]:
    refusing: dict[Taint, Mask] = {}
    for taints, carriers in placement.table.by_hard_taints.items():
        if first := next((taint for taint in taints if not rules.tolerates(taint)), None):
            refusing[first] = refusing[first] | carriers if first in refusing else carriers
    version = placement.cluster.settings.kubernetes
    fixed = (Fixed(_refusal(taint, version), ~carriers) for taint, carriers in refusing.items())
    return [*fixed, AddedTaints(placement, rules)]


class AddedTaints(Check):
    """Taints put on nodes on paper, as when one is being drained."""

    about = Refusal("TaintToleration", Cause.TAINT, "node(s) had untolerated taint(s)")

    def __init__(self, placement: Placement, rules: NodeRules) -> None:
        self._placement = placement
        self._rules = rules

    def narrow(self, nodes: Mask) -> None:
        for taint, without in self._placement.without_taint.items():
            if _repels(taint, self._rules):
                nodes &= without

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        node, added = int(refusing.argmax()), self._placement.without_taint
        taint = next(taint for taint in added if not added[taint][node] and _repels(taint, self._rules))
        return node, _refusal(taint, self._placement.cluster.settings.kubernetes)


@lru_cache(maxsize=4096)
def _repels(taint: Taint, rules: NodeRules) -> bool:
    return is_hard(taint) and not rules.tolerates(taint)


def _refusal(taint: Taint, version: Version) -> Refusal:
    if version in Kubernetes.TAINT_MESSAGE_HIDES_TAINT:
        reason = AddedTaints.about.reason
    elif version in Kubernetes.TAINT_MESSAGE_SAYS_UNTOLERATED:
        reason = f"node(s) had untolerated taint {{{taint.key}: {taint.value}}}"
    else:
        reason = f"node(s) had taint {{{taint.key}: {taint.value}}}, that the pod didn't tolerate"
    return Refusal("TaintToleration", Cause.TAINT, reason, str(taint))
