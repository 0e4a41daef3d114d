"""Runs the node autoscaler until it has done all that it will."""

from collections.abc import Iterable, Sequence

from whyscale.cluster.budgets import Budget, Budgets
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.drain import DrainRules
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.forecast import grow, run_to_rest, shrink
from whyscale.cluster_autoscaler.triage import begin_loop
from whyscale.scheduler.node_table import positions
from whyscale.scheduler.placement import Placement


class Rest:
    """A cluster's nodes at rest: the state that `explain` forecasts."""

    def __init__(self, cluster: Cluster) -> None:
        self.placement = Placement(cluster)
        self.fleet = Fleet(self.placement)
        self.pending = run_to_rest(self.fleet, begin_loop(self.fleet, cluster.pending)).still_pending

    def __len__(self) -> int:
        return int(self.placement.present.sum())

    @property
    def nodes(self) -> list[Node]:
        return [self.fleet.node(at) for at in positions(self.placement.present)]

    def resume(self, unplaced: Sequence[Pod], candidates: Iterable[int], budgets: Sequence[Budget] = ()) -> list[Pod]:
        """After a change to the placement or to these budgets. Returns the pods that still have no node."""
        fleet = self.fleet
        if budgets:
            drain, changed = fleet.drain, {budget.ref: budget for budget in budgets}
            self.placement.on_undo(setattr, fleet, "drain", drain)
            in_force = Budgets(({budget.ref: budget for budget in drain.budgets} | changed).values())
            fleet.drain = DrainRules(fleet.cluster, drain.flags, drain.now, in_force)
        left = grow(fleet, unplaced)[1] if unplaced else []
        shrink(fleet, candidates)
        return left
