"""Whether anything will remove the nodes that a plan empties."""

from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.defrag.plan import NodeOutcome, Plan
from whyscale.defrag.under_karpenter import is_a_wait
from whyscale.karpenter import blockers as karpenter
from whyscale.kube.times import rfc3339
from whyscale.render.defrag.document import Note
from whyscale.render.words import duration, listed, percent, resource_name

_KEPT, _LATER, _UNKNOWN = "not-removed", "removed-later", "removal-unknown"


def is_kept(outcome: NodeOutcome) -> bool:
    return outcome.not_removed is not None and _code(outcome.not_removed) == _KEPT


def removal_notes(cluster: Cluster, plan: Plan) -> Iterator[Note]:
    emptied, settings = [outcome for outcome in plan.nodes if not outcome.holds], cluster.settings
    grouped = [outcome.node.name for outcome in emptied if not outcome.under_karpenter]
    pooled = [outcome.node.name for outcome in emptied if outcome.under_karpenter]
    if grouped and settings.autoscaler.presence != "found":
        message = "No autoscaler was found. Without one, the empty nodes stay until you delete them."
        yield Note(code="no-autoscaler", nodes=grouped, message=message)
    if pooled and settings.karpenter and (stopped := settings.karpenter.stopped):
        message = f"{stopped} is scaled to 0, so the empty nodes stay until Karpenter runs again."
        yield Note(code="no-autoscaler", nodes=pooled, message=message)
    alike: dict[tuple[str, str | None, str], tuple[NodeOutcome, Blocker | karpenter.Blocker, list[str]]] = {}
    for outcome in emptied:
        if blocker := outcome.not_removed:
            key = _code(blocker), outcome.group if outcome.under_karpenter else None, blocker.reason
            alike.setdefault(key, (outcome, blocker, []))[2].append(outcome.node.name)
    for first, blocker, names in alike.values():
        yield Note(
            code=_code(blocker), nodes=names, message=_message(blocker, f"NodePool {first.group}", listed(names))
        )
    if unsized := [name for name in grouped if cluster.group_of[name].min is None]:
        groups = listed(sorted({cluster.group_of[name].name for name in unsized}))
        message = f"The minimum size of {groups} is not known, and may keep emptied nodes. State it in nodeGroups."
        yield Note(code="minimum-unknown", nodes=unsized, message=message)


def _code(blocker: Blocker | karpenter.Blocker) -> str:
    if isinstance(blocker, Blocker):
        return _KEPT
    return _UNKNOWN if blocker.reason in karpenter.UNKNOWN else _LATER if is_a_wait(blocker) else _KEPT


def _message(blocker: Blocker | karpenter.Blocker, pool: str, nodes: str) -> str:
    if isinstance(blocker, Blocker):
        return f"The autoscaler will not remove {nodes} even when empty: {_why_not(blocker)}."
    if blocker.reason is karpenter.Reason.POOL_UNKNOWN:
        return f"{pool} was not read, so whether Karpenter removes {nodes} is not known."
    if blocker.reason is karpenter.Reason.NOT_YET:
        wait = duration(blocker.limit or 0)
        return f"Karpenter will wait before it removes {nodes}: the consolidateAfter of {pool} is {wait}."
    when = "even when empty" if blocker.until is None else f"before {rfc3339(blocker.until)}"
    return f"Karpenter will not remove {nodes} {when}: {_why_karpenter_will_not(blocker, pool)}."


def _why_karpenter_will_not(blocker: karpenter.Blocker, pool: str) -> str:
    names = listed(blocker.names)
    match blocker.reason:
        case karpenter.Reason.DISABLED:
            return f"{pool} has consolidateAfter: Never"
        case karpenter.Reason.BUDGET if blocker.names:
            return f"the disruption budget of {pool} is used up by {names}"
        case karpenter.Reason.BUDGET:
            return f"a disruption budget of {pool} {'allows 0 nodes' if blocker.limit == 0 else 'has a bad schedule'}"
        case karpenter.Reason.POOL_NOT_FOUND:
            return f"{pool} does not exist"
        case karpenter.Reason.NOT_SYNCED:
            return f"it does nothing until NodeClaim {names} has launched"
        case karpenter.Reason.PDB | karpenter.Reason.SEVERAL_PDBS if blocker.pod:
            return f"PDB {names} protects pod {blocker.pod.key}"
    return f"its reason is {blocker.reason}"


def _why_not(blocker: Blocker) -> str:
    match blocker.reason:
        case Reason.NOT_UNDERUTILIZED:
            share, threshold = percent(blocker.actual or 0, blocker.limit), percent(blocker.limit or 0)
            resource = resource_name(blocker.names[0])
            return f"DaemonSet and static pods request {share} of {resource}, against a threshold of {threshold}"
        case Reason.CLUSTER_MINIMUM:
            return f"the cluster would fall below its minimum total of {resource_name(blocker.names[0])}"
        case Reason.SCALE_DOWN_OFF:
            return "scale-down is switched off"
        case Reason.CLUSTER_UNHEALTHY:
            return "too many nodes are unready"
    return f"its reason is {blocker.pod_reason or blocker.reason}"
