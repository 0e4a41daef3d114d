"""Runs the node autoscaler until it has done all that it will."""

from collections.abc import Iterable, Sequence

from whyscale.cluster.budgets import Budget, Budgets
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.drain import DrainRules
from whyscale.cluster_autoscaler.eligibility import candidate
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.forecast import grow, run_to_rest, shrink
from whyscale.cluster_autoscaler.scale_down import (
    blockers_after_placement,
    blockers_before_placement,
    pods_to_move,
    refused_evictions,
)
from whyscale.cluster_autoscaler.triage import begin_loop
from whyscale.explain.analysis import sees_everything
from whyscale.explain.karpenter import KarpenterAnalysis, has_cluster_autoscaler
from whyscale.kube.names import KARPENTER_POOL
from whyscale.kube.objects.meta import Ref
from whyscale.scheduler.node_table import positions
from whyscale.scheduler.placement import Placement


class Rest:
    """A cluster's nodes at rest: the state that `explain` forecasts."""

    def __init__(self, cluster: Cluster) -> None:
        self.placement = placement = Placement(cluster)
        judged = sees_everything(cluster)
        self._has_cluster_autoscaler = shared = judged and has_cluster_autoscaler(cluster.settings)
        self.fleet = Fleet(placement)
        forecast = run_to_rest(self.fleet, begin_loop(self.fleet, cluster.pending)) if shared else None
        if judged and cluster.settings.karpenter:
            forecast = KarpenterAnalysis(Placement(cluster) if shared else placement).forecast(placement, forecast)
        self.pending = forecast.still_pending if forecast else []

    def __len__(self) -> int:
        return int(self.placement.present.sum())

    @property
    def nodes(self) -> list[Node]:
        return [self.fleet.node(at) for at in positions(self.placement.present)]

    def pinning(self, at: int) -> set[Ref] | None:
        """The workloads whose pods may not be evicted from this node. None if something else keeps it anyway."""
        if not self._has_cluster_autoscaler or KARPENTER_POOL in self.fleet.node(at).labels:
            return None
        found, pinning = candidate(self.fleet, at, cluster_unhealthy=False), set()
        for blocker in blockers_before_placement(found):
            if blocker.pod is None:
                return None
            pinning.add(blocker.pod.workload)
        if any(blockers_after_placement(found)):
            return None
        return pinning | {pod.workload for pod, _ in refused_evictions(self.fleet, pods_to_move(found))}

    def lacks_only_room(self, at: int) -> bool:
        return self.pinning(at) == set()

    def resume(self, unplaced: Sequence[Pod], candidates: Iterable[int], budgets: Sequence[Budget] = ()) -> list[Pod]:
        """Cluster Autoscaler goes on after a change to pods or budgets. Returns the pods that still have no node."""
        fleet = self.fleet
        if not self._has_cluster_autoscaler:
            return list(unplaced)
        if budgets:
            drain, changed = fleet.drain, {budget.ref: budget for budget in budgets}
            self.placement.on_undo(setattr, fleet, "drain", drain)
            in_force = Budgets(({budget.ref: budget for budget in drain.budgets} | changed).values())
            fleet.drain = DrainRules(fleet.cluster, drain.flags, drain.now, in_force)
        left = grow(fleet, unplaced)[1] if unplaced else []
        shrink(fleet, candidates)
        return left
