"""The plan for the cluster as it would be after the changes that unpin pods."""

from typing import NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.defrag.holds import cautious_rules
from whyscale.defrag.plan import Plan, plan_defrag
from whyscale.defrag.problem import Limits
from whyscale.explain.karpenter import node_pools
from whyscale.paper import Changes, apply
from whyscale.paper.cures import Cure
from whyscale.paper.unpinning import patches_of, unpinning_cures
from whyscale.progress import Progress


class Unpinned(NamedTuple):
    cluster: Cluster
    plan: Plan
    cures: list[Cure]


def _cures(cluster: Cluster) -> list[Cure]:
    """Each is for a rule that applies on a node where the workload runs."""
    pooled = {name for names in node_pools(cluster).values() for name in names}
    cures: dict[Cure, None] = {}
    for under_karpenter in sorted({node.name in pooled for node in cluster.nodes}):
        there = {pod.workload for pod in cluster.pods if (pod.node in pooled) == under_karpenter}
        found = unpinning_cures(cluster, cautious_rules(cluster, under_karpenter=under_karpenter))
        cures |= {cure: None for cure in found if there.intersection(cure.workloads)}
    return list(cures)


def plan_unpinned(cluster: Cluster, without: Plan, limits: Limits, progress: Progress) -> Unpinned:
    """With no cures if they would free nothing more than the plan `without` them."""

    def attempt(cures: list[Cure]) -> Unpinned:
        if not cures:
            return Unpinned(cluster, without, [])
        changed = apply(cluster, Changes(patches=patches_of(cures)))
        return Unpinned(changed, plan_defrag(changed, limits, progress), cures)

    def merit(found: Unpinned) -> tuple[bool, float, int]:
        """A rollout that leaves pods pending frees nodes only by losing them."""
        plan = found.plan
        worth = [1 if plan.most_savings is None else node.price or 0 for node in plan.nodes if not node.holds]
        return len(found.cluster.pending) <= len(cluster.pending), round(sum(worth), 9), -len(found.cures)

    every = attempt(_cures(cluster))
    attempts = [attempt([]), every]
    # A rollout moves pods too, so the cures that seem idle are dropped only if a new plan confirms it.
    emptied = {node.name for node in every.plan.drain}
    moved = {move.pod.workload for move in every.plan.moves}
    moved |= {pod.workload for name in emptied for pod in cluster.pods_on[name]}
    if len(used := [cure for cure in every.cures if moved.intersection(cure.workloads)]) < len(every.cures):
        attempts.append(attempt(used))
    return max(attempts, key=merit)
