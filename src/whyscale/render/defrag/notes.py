"""What to know before applying a plan, and what to change so that it lasts."""

from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.defrag.plan import Move, Plan
from whyscale.kube.names import POD_DELETION_COST
from whyscale.render.defrag.document import Note
from whyscale.render.defrag.removal import removal_notes
from whyscale.render.words import agree, count, listed, percent


def warnings(cluster: Cluster, plan: Plan) -> Iterator[Note]:
    names = [node.name for node in plan.drain]
    if names and not cluster.knows("PodDisruptionBudget"):
        message = "PDBs were not read, and may forbid some of these evictions."
        yield Note(code="budgets-unknown", nodes=names, message=message)
    yield from removal_notes(cluster, plan)
    if plan.most_savings is None and names and cluster.settings.config.instance_types:
        unpriced = [outcome.node.name for outcome in plan.nodes if outcome.price is None]
        message = f"Nodes were chosen by count, because instanceTypes gives no price for {listed(unpriced)}."
        yield from [Note(code="prices-missing", nodes=unpriced, message=message)] * bool(unpriced)
    yield from _about_pods(cluster, plan)


def _about_pods(cluster: Cluster, plan: Plan) -> Iterator[Note]:
    if launching := set(plan.launching):
        fate = "will be pending until the evicted pod has ended, and Karpenter would launch a node meanwhile"
        yield _about([move for move in plan.moves if move.pod in launching], "launches-node", "replacement", fate)
    if jobs := [move for move in plan.moves if move.pod.workload.kind in ("Job", "CronJob")]:
        yield _about(jobs, "jobs-restart", "Job pod", "will start again, which counts against backoffLimit")
    if bare := [move for move in plan.moves if move.pod.shape.controller is None]:
        yield _about(bare, "not-recreated", "bare pod", "marked safe-to-evict will not come back")
    moved = {move.pod.workload for move in plan.moves if move.pod.workload.kind not in ("Job", "CronJob", "Pod")}
    serving = {
        workload: sum(pod.ready and not pod.shape.terminating for pod in cluster.pods_of[workload])
        for workload in moved
    }
    if single := [move for move in plan.moves if move.pod.ready and serving.get(move.pod.workload) == 1]:
        fate = "with one ready replica will be down until the replacement is ready"
        yield _about(single, "single-replica", "workload", fate)


def _about(moves: list[Move], code: str, noun: str, fate: str) -> Note:
    examples = listed(sorted({move.pod.workload.key for move in moves}), most=2)
    nodes = sorted({move.source.name for move in moves})
    return Note(code=code, nodes=nodes, message=f"{count(len(moves), noun)} {fate} ({examples}).")


def advice(cluster: Cluster, plan: Plan) -> Iterator[Note]:
    relapse, settings = plan.relapse, cluster.settings
    on_gke = settings.autoscaler.profile.startswith("gke")
    if relapse.scheduler_spreads:
        cure = "The optimize-utilization profile packs" if on_gke else "A MostAllocated scheduler profile packs"
        message = f"The scheduler prefers the emptiest node, so every rollout spreads pods out again. {cure} instead."
        yield Note(code="scoring-profile", nodes=[], message=message)
    if above := relapse.above_threshold:
        threshold = settings.autoscaler.flags.scale_down_utilization_threshold
        cure = (
            "On GKE only the autoscaling profile changes it"
            if on_gke
            else "Raise scale-down-utilization-threshold and it will try them"
        )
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
