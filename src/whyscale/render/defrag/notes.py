"""What to know before applying a plan, and what to change so that it lasts."""

from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.defrag.plan import Move, Plan
from whyscale.kube.names import POD_DELETION_COST
from whyscale.render.defrag.document import Note
from whyscale.render.words import agree, count, listed, percent, resource_name


def warnings(cluster: Cluster, plan: Plan) -> Iterator[Note]:
    names = [node.name for node in plan.drain]
    if names and cluster.settings.autoscaler.presence != "found":
        message = "No autoscaler was found. Without one, the empty nodes stay until you delete them."
        yield Note(code="no-autoscaler", nodes=names, message=message)
    if names and not cluster.knows("PodDisruptionBudget"):
        message = "PDBs were not read, and may forbid some of these evictions."
        yield Note(code="budgets-unknown", nodes=names, message=message)
    yield from _not_removed(plan)
    if unsized := [name for name in names if cluster.group_of[name].min is None]:
        groups = listed(sorted({cluster.group_of[name].name for name in unsized}))
        message = f"The minimum size of {groups} is not known, and may keep emptied nodes. State it in nodeGroups."
        yield Note(code="minimum-unknown", nodes=unsized, message=message)
    if plan.most_savings is None and names and cluster.settings.config.instance_types:
        unpriced = [outcome.node.name for outcome in plan.nodes if outcome.price is None]
        message = f"Nodes were chosen by count, because instanceTypes gives no price for {listed(unpriced)}."
        yield from [Note(code="prices-missing", nodes=unpriced, message=message)] * bool(unpriced)
    if jobs := [move for move in plan.moves if move.pod.workload.kind in ("Job", "CronJob")]:
        yield _about(jobs, "jobs-restart", "Job pod", "will start again, which counts against backoffLimit")
    if bare := [move for move in plan.moves if move.pod.shape.controller is None]:
        yield _about(bare, "not-recreated", "bare pod", "marked safe-to-evict will not come back")
    alone = [move for move in plan.moves if len(cluster.pods_of[move.pod.workload]) == 1]
    if single := [move for move in alone if move.pod.workload.kind not in ("Job", "CronJob", "Pod")]:
        yield _about(
            single, "single-replica", "workload", "with one replica will be down until the replacement is ready"
        )


def _about(moves: list[Move], code: str, noun: str, fate: str) -> Note:
    examples = listed(sorted({move.pod.workload.key for move in moves}), most=2)
    nodes = sorted({move.source.name for move in moves})
    return Note(code=code, nodes=nodes, message=f"{count(len(moves), noun)} {fate} ({examples}).")


def _not_removed(plan: Plan) -> Iterator[Note]:
    kept: dict[Reason, tuple[Blocker, list[str]]] = {}
    for outcome in plan.nodes:
        if blocker := outcome.not_removed:
            kept.setdefault(blocker.reason, (blocker, []))[1].append(outcome.node.name)
    for blocker, names in kept.values():
        message = f"The autoscaler will not remove {listed(names)} even when empty: {_why_not(blocker)}."
        yield Note(code="not-removed", nodes=names, message=message)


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


def advice(cluster: Cluster, plan: Plan) -> Iterator[Note]:
    relapse, settings = plan.relapse, cluster.settings
    on_gke = settings.autoscaler.profile.startswith("gke")
    if relapse.scheduler_spreads:
        cure = "The optimize-utilization profile packs" if on_gke else "A MostAllocated scheduler profile packs"
        message = f"The scheduler prefers the emptiest node, so every rollout spreads pods out again. {cure} instead."
        yield Note(code="scoring-profile", nodes=[], message=message)
    if above := relapse.above_threshold:
        threshold = settings.autoscaler.flags.scale_down_utilization_threshold
        cure = "GKE's profile sets it" if on_gke else "Raise scale-down-utilization-threshold and it will try them"
        message = (
            f"{above:,} of these nodes {agree(above, 'is', 'are')} above the autoscaler's threshold of "
            f"{percent(threshold)}, where it never looks. {cure}."
        )
        yield Note(code="threshold", nodes=[], message=message)
    if scaled := relapse.scaled_in_blindly:
        message = (
            f"Scale-in of {listed([ref.key for ref in scaled], most=2)} thins nodes out without emptying them. "
            f"A low {POD_DELETION_COST} on the pods of the emptiest nodes makes those go first."
        )
        yield Note(code="pod-deletion-cost", nodes=[], message=message)
