"""Something else has a hand in what an HPA measures or sets."""

from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding
from whyscale.explain.findings.hpa_holds import HpaWarning, about
from whyscale.hpa.verdict import HpaVerdict
from whyscale.kube.objects.evidence import Event
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import Vpa
from whyscale.kube.objects.workloads import Workload

_DEPLOYERS = ("argocd", "helm", "kustomize-controller", "kubectl-client-side-apply")
_RESETS_IN_A_PATTERN = 3


class HpaSelectorOverlap(HpaWarning, frozen=True, kw_only=True):
    code = "hpa-selector-overlap"
    owners: tuple[Ref, ...]


def hpa_selector_overlap(analysis: Analysis) -> Iterator[Finding]:
    workloads = analysis.cluster.workloads
    for verdict in analysis.hpas:
        if any(metric.spec.per_pod for metric in verdict.metrics):
            owners = {pod.workload for pod in verdict.foreign_pods if pod.phase != "Failed"}
            # A ReplicaSet that the input lacks may well be the target's own.
            if others := sorted(ref for ref in owners if ref.kind != "ReplicaSet" or workloads.get(ref)):
                yield HpaSelectorOverlap(**about(verdict, *others), owners=tuple(others))


class HpaVpaConflict(HpaWarning, frozen=True, kw_only=True):
    code = "hpa-vpa-conflict"
    vpa: Ref
    resources: tuple[str, ...]


def hpa_vpa_conflict(analysis: Analysis) -> Iterator[Finding]:
    for vpa in analysis.cluster.inventory.of(Vpa):
        named = vpa.spec.target_ref
        if verdict := analysis.hpa_of.get(Ref(named.kind, vpa.metadata.namespace, named.name)):
            containers = _containers(analysis.cluster, verdict)
            shared = {
                spec.name
                for spec in (metric.spec for metric in verdict.metrics if metric.spec.of_resource)
                if any(vpa.spec.controls(name, spec.name) for name in containers if spec.container in ("", name))
            }
            if shared:
                yield HpaVpaConflict(**about(verdict, vpa.ref), vpa=vpa.ref, resources=tuple(sorted(shared)))


def _containers(cluster: Cluster, verdict: HpaVerdict) -> list[str]:
    workload = cluster.workloads.get(verdict.target)
    spec = verdict.pods[0].shape.spec if verdict.pods else workload.template.spec if workload else None
    return [container.name for container in spec.containers] if spec else ["*"]


class GitOpsResetsReplicas(HpaWarning, frozen=True, kw_only=True):
    code = "gitops-resets-replicas"
    manager: str | None
    """Of `spec.replicas`; empty when a manifest is all there is. None: only Events show it."""
    resets: int


def gitops_resets_replicas(analysis: Analysis) -> Iterator[Finding]:
    resets: dict[Ref, int] = {}
    for event in analysis.cluster.inventory.of(Event):
        # The HPA never leaves its own bounds, so each return to them follows someone else's write.
        if event.reason == "SuccessfulRescale" and "Current number of replicas" in event.text:
            hpa = Ref(event.about.kind, event.about.namespace, event.about.name)
            resets[hpa] = resets.get(hpa, 0) + event.times
    for verdict in analysis.hpa_of.values():
        workload, times = analysis.cluster.workloads.get(verdict.target), resets.get(verdict.ref, 0)
        manager = _sets_replicas(workload) if workload else None
        if manager is not None or times >= _RESETS_IN_A_PATTERN:
            yield GitOpsResetsReplicas(**about(verdict), manager=manager, resets=times)


def _sets_replicas(workload: Workload) -> str | None:
    """A manager that updates, rather than applies, also owns the default of 1 that it never wrote."""
    for entry in workload.metadata.managed_fields:
        if entry.fields_v1 and entry.fields_v1.spec and entry.fields_v1.spec.replicas and not entry.subresource:
            wrote_it = entry.manager.startswith(_DEPLOYERS) and workload.replicas != 1
            if entry.operation == "Apply" or wrote_it:
                return entry.manager
    return None
