"""Nodes that the autoscaler is told to leave alone."""

from collections.abc import Iterator

from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.explain.findings.silencing import silences
from whyscale.explain.subjects import POOL
from whyscale.kube.objects.meta import Ref

_CONTROL_PLANE_LABELS = {"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}


class Deliberate(Finding, frozen=True, kw_only=True):
    """Someone chose this, so it holds nodes without being a fault."""

    @property
    def severity(self) -> Severity:
        return Severity.INFO


class GroupAtMinimum(Deliberate, frozen=True, kw_only=True):
    code = "group-at-minimum"
    minimum: int


def group_at_minimum(analysis: Analysis) -> Iterator[Finding]:
    held: dict[tuple[str, int], list[str]] = {}
    for verdict, blocker in analysis.blocked_by(Reason.MIN_SIZE):
        if _idle(verdict):
            held.setdefault((blocker.names[0], int(blocker.limit or 0)), []).append(verdict.node.name)
    for (name, minimum), nodes in sorted(held.items()):
        yield GroupAtMinimum(subjects=(Ref(POOL, "", name),), nodes=tuple(nodes), minimum=minimum)


class NodeNotInAnyGroup(Deliberate, frozen=True, kw_only=True):
    code = "node-not-in-any-group"


def node_not_in_any_group(analysis: Analysis) -> Iterator[Finding]:
    verdicts = [verdict for verdict, _ in analysis.blocked_by(Reason.NOT_AUTOSCALED)]
    workers = [verdict for verdict in verdicts if not _CONTROL_PLANE_LABELS & verdict.node.labels.keys()]
    if nodes := _idle_nodes(analysis, NodeNotInAnyGroup.code, workers):
        yield NodeNotInAnyGroup(subjects=tuple(Ref("Node", "", name) for name in nodes), nodes=nodes)


class ScaleDownDisabled(Deliberate, frozen=True, kw_only=True):
    code = "scale-down-disabled"
    by_flag: bool


def scale_down_disabled(analysis: Analysis) -> Iterator[Finding]:
    for reason in (Reason.SCALE_DOWN_OFF, Reason.DISABLED_ANNOTATION):
        if nodes := _idle_nodes(analysis, ScaleDownDisabled.code, [v for v, _ in analysis.blocked_by(reason)]):
            subjects = tuple(Ref("Node", "", name) for name in nodes)
            yield ScaleDownDisabled(subjects=subjects, nodes=nodes, by_flag=reason is Reason.SCALE_DOWN_OFF)


def _idle_nodes(analysis: Analysis, code: str, verdicts: list[NodeVerdict]) -> tuple[str, ...]:
    names = (verdict.node.name for verdict in verdicts if _idle(verdict))
    return tuple(name for name in names if not silences(analysis.cluster, code, Ref("Node", "", name)))


def _idle(verdict: NodeVerdict) -> bool:
    return verdict.utilization is not None and not verdict.utilization.too_high
