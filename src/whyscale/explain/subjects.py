"""What a person names on the command line: `node/N`, `pool/P`, `hpa/H`, `pod/P`, `deploy/D`, `sts/S`."""

from whyscale.cluster.cluster import Cluster
from whyscale.errors import UsageError, did_you_mean, there_are
from whyscale.explain.karpenter import node_pools
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import ScaledObject

POOL = "NodeGroup"

ALIASES = {
    "Node": ("node", "no", "nodes"),
    POOL: ("pool", "pools", "nodepool", "nodepools", "nodegroup", "nodegroups", "group"),
    "HorizontalPodAutoscaler": ("hpa", "horizontalpodautoscaler", "horizontalpodautoscalers"),
    "ScaledObject": ("scaledobject", "so", "scaledobjects"),
    "Pod": ("pod", "po", "pods"),
    "Deployment": ("deploy", "deployment", "deployments"),
    "StatefulSet": ("sts", "statefulset", "statefulsets"),
    "DaemonSet": ("ds", "daemonset", "daemonsets"),
    "ReplicaSet": ("rs", "replicaset", "replicasets"),
    "ReplicationController": ("rc", "replicationcontroller", "replicationcontrollers"),
    "Job": ("job", "jobs"),
    "CronJob": ("cj", "cronjob", "cronjobs"),
    "PodDisruptionBudget": ("pdb", "poddisruptionbudget", "poddisruptionbudgets"),
}
"""kubectl's names for each kind; the first is the one that we print."""

_KIND_CALLED = {alias: kind for kind, aliases in ALIASES.items() for alias in aliases}


def subject_text(ref: Ref) -> str:
    """The form that `find_subject` reads back."""
    return f"{ALIASES.get(ref.kind, (ref.kind.lower(),))[0]}/{ref.key}"


def find_subject(cluster: Cluster, text: str, namespace: str | None = None) -> Ref:
    """`KIND/NAME` or `KIND/NAMESPACE/NAME`. With no namespace, a name that is unique in the cluster is enough."""
    called, _, name = text.partition("/")
    custom = {ref.kind.lower(): ref.kind for ref in cluster.pods_of}
    # kubectl prints kinds with their group, as in `deployment.apps/web`.
    kind = (custom | _KIND_CALLED).get(called.lower().partition(".")[0])
    if kind is None or not name:
        hint = did_you_mean(called, _KIND_CALLED) if name else ""
        raise UsageError(
            f"{text!r} is not a subject; write KIND/NAME, such as node/N, pool/P, hpa/H or deploy/D.{hint}"
        )
    known = _known(cluster, kind)
    in_scope = [ref for ref in known if "/" in name or not namespace or ref.namespace in ("", namespace)]
    found = [ref for ref in in_scope if name in (ref.name, ref.key)]
    if not found and kind == "Node":
        found = [ref for ref in in_scope if ref.name.partition(".")[0] == name]
    if len(found) > 1:
        choices = ", ".join(map(subject_text, found[:5]))
        raise UsageError(f"{len(found)} objects are called {text}; choose one with -n, or write it in full: {choices}.")
    if not found:
        raise UsageError(_not_found(kind, name, namespace, known))
    return found[0]


def _known(cluster: Cluster, kind: str) -> list[Ref]:
    refs: set[Ref]
    match kind:
        case "Node":
            refs = {Ref(kind, "", node.name) for node in cluster.nodes}
        case "NodeGroup":
            refs = {
                Ref(kind, "", name) for g in cluster.settings.autoscaler.groups for name in (g.name, g.pool) if name
            }
            refs |= {Ref(kind, "", name) for name in node_pools(cluster)}
        case "HorizontalPodAutoscaler":
            refs = {hpa.ref for hpa in cluster.hpas}
        case "ScaledObject":
            refs = {scaled.ref for scaled in cluster.inventory.of(ScaledObject)}
        case "Pod":
            refs = {pod.source.ref for pod in cluster.pods}
        case "PodDisruptionBudget":
            refs = {budget.ref for budget in cluster.budgets}
        case _:
            refs = {ref for ref in (*cluster.pods_of, *(found.ref for found in cluster.workloads)) if ref.kind == kind}
    return sorted(refs)


def _not_found(kind: str, name: str, namespace: str | None, known: list[Ref]) -> str:
    alias, bare = ALIASES.get(kind, (kind,))[0], name.rpartition("/")[2]
    if not known:
        return f"There is no {alias} {name!r}: the input holds none of that kind."
    where = f" in namespace {namespace!r}" if namespace and known[0].namespace and "/" not in name else ""
    if elsewhere := [subject_text(ref) for ref in known if ref.name == bare]:
        return f"There is no {alias} {name!r}{where}. Did you mean {' or '.join(elsewhere[:3])}?"
    # Comparing with 150,000 pod names would take longer than the whole analysis.
    names = [ref.name for ref in known if len(known) < 5000 or ref.name[:3] == bare[:3]][:5000]
    hint = did_you_mean(bare, set(names)) or there_are(ref.name for ref in known)
    return f"There is no {alias} {name!r}{where}.{hint}"
