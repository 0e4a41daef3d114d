"""Who else writes an object, and would undo a patch to it."""

from typing import Literal, NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.kube.objects.meta import Object, Ref
from whyscale.kube.objects.workloads import Workload

_MANAGED_BY = "app.kubernetes.io/managed-by"
_ADD_ON_LABELS = ("addonmanager.kubernetes.io/mode", "kubernetes.azure.com/managedby", "eks.amazonaws.com/component")
_ADD_ON_NAMESPACES = ("gke-managed-", "gke-gmp-system", "gmp-system")


class Manager(NamedTuple):
    tool: Literal["operator", "Flux", "Argo CD", "Helm"]
    name: str
    """The owning object, application or release, where it is known."""


def manager_of(found: Object) -> Manager | None:
    """Flux and Argo CD come before Helm, since they may be what runs it."""
    metadata = found.metadata
    labels, annotations = metadata.labels, metadata.annotations
    writers = {entry.manager for entry in found.metadata.managed_fields} if isinstance(found, Workload) else set()
    if (owner := metadata.controller) and found.kind != "Pod":
        return Manager("operator", f"{owner.kind} {owner.name}")
    if name := labels.get("helm.toolkit.fluxcd.io/name") or labels.get("kustomize.toolkit.fluxcd.io/name"):
        return Manager("Flux", name)
    name = annotations.get("argocd.argoproj.io/tracking-id") or labels.get("argocd.argoproj.io/instance", "")
    if name or "argocd-controller" in writers:
        return Manager("Argo CD", name.partition(":")[0])
    if (name := annotations.get("meta.helm.sh/release-name", "")) or labels.get(_MANAGED_BY) == "Helm":
        return Manager("Helm", name)
    return None


def is_add_on(cluster: Cluster, ref: Ref) -> bool:
    """On a managed cluster, whatever is in kube-system is the provider's unless a user's tool has signed it."""
    found = cluster.inventory.get(ref)
    labels = found.metadata.labels if found else {}
    if ref.namespace.startswith(_ADD_ON_NAMESPACES) or labels.get(_MANAGED_BY) in ("EKS", "eks"):
        return True
    if any(label in labels for label in _ADD_ON_LABELS):
        return True
    manager = manager_of(found) if found else None
    signed = manager is not None and manager.tool != "operator"
    return ref.namespace == "kube-system" and cluster.settings.provider in ("gke", "aks", "eks") and not signed
