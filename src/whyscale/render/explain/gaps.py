"""What is missing from the input, what that weakens, and the command that captures it."""

from collections.abc import Sequence

from whyscale.explain.gaps import Gap
from whyscale.kube.kinds import KINDS
from whyscale.render.explain.document import GapReport
from whyscale.render.words import listed

_VOLUMES = "pods with volumes may be less free to move than shown"
_WEAKENS = {
    "Node": "no node or pending pod is judged",
    "Pod": "no node or pending pod is judged",
    "PodDisruptionBudget": "a budget may hold any node",
    "HorizontalPodAutoscaler": "no HPA is judged",
    "ScaledObject": "KEDA's steps to and from zero are not explained",
    "VerticalPodAutoscaler": "a VPA may be working against an HPA",
    "PodMetrics": "HPAs are judged from their own status",
    "MetricValue": "HPAs on custom metrics are judged from their own status",
    "ExternalMetricValue": "HPAs on external metrics are judged from their own status",
    "ConfigMap": "node groups are guessed from labels",
    "NodePool": "Karpenter's policies, budgets and replacements are not judged",
    "NodeClaim": "labels stand for Karpenter's claims, and drift and consolidateAfter are not seen",
    "Namespace": "affinity terms that select namespaces by label may be misjudged",
    "CSINode": "attach limits are not checked",
    "PersistentVolumeClaim": _VOLUMES,
    "PersistentVolume": _VOLUMES,
    "StorageClass": _VOLUMES,
}
_OF_CONTROLLERS = "pods' controllers are taken to exist"
_OWN_COMMANDS = {
    "PodMetrics": "kubectl get --raw /apis/metrics.k8s.io/v1beta1/pods > pod-metrics.json",
    "ConfigMap": "kubectl get configmap cluster-autoscaler-status -n kube-system -o json > status.json",
    "MetricValue": "whyscale snapshot cluster.json.gz",
    "ExternalMetricValue": "whyscale snapshot cluster.json.gz",
}


def gap_reports(gaps: Sequence[Gap], *, live: bool) -> list[GapReport]:
    """Kinds that one `kubectl get` can capture share that command."""
    plurals = ",".join({_resource(gap.kind): None for gap in gaps if gap.kind not in _OWN_COMMANDS})
    together = f"kubectl get {plurals} -A -o json > more.json"
    return [
        GapReport(
            kind=gap.kind,
            cause=gap.cause,
            detail=gap.detail or None,
            message=f"{what_is_missing([gap.kind], gap.cause, gap.detail)}, so {weakened_by(gap.kind)}.",
            command=None if live else _OWN_COMMANDS.get(gap.kind, together),
        )
        for gap in gaps
    ]


def weakened_by(kind: str) -> str:
    return _WEAKENS.get(kind, _OF_CONTROLLERS)


def what_is_missing(kinds: Sequence[str], cause: str, detail: str | None) -> str:
    if cause == "absent":
        return f"No {listed(kinds, most=8, joiner='or')} objects"
    fate = {"forbidden": "may not be read", "unavailable": "could not be read", "partial": "were read only in part"}
    return f"{listed(kinds, most=8)} objects {fate[cause]} ({detail})"


def _resource(kind: str) -> str:
    """A custom resource needs its group, since other projects use the same plurals."""
    known = KINDS[kind]
    return (
        f"{known.plural}.{known.group}" if "." in known.group and not known.group.endswith("k8s.io") else known.plural
    )
