"""Runs the node autoscalers until they have done all that they will."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from whyscale.cluster.budgets import Budget, Budgets
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.drain import DrainRules
from whyscale.cluster_autoscaler.eligibility import candidate
from whyscale.cluster_autoscaler.forecast import grow, shrink
from whyscale.cluster_autoscaler.scale_down import (
    blockers_after_placement,
    blockers_before_placement,
    pods_to_move,
    refused_evictions,
)
from whyscale.explain.analysis import sees_everything
from whyscale.explain.autoscalers import Autoscalers
from whyscale.karpenter import candidates as disruption
from whyscale.karpenter import forecast as karpenter
from whyscale.karpenter.blockers import Blocker
from whyscale.karpenter.pods import PodRules, local_claims
from whyscale.karpenter.verdicts import rule_blockers
from whyscale.kube.names import KARPENTER_POOL
from whyscale.kube.objects.meta import Ref
from whyscale.paper.sizes import Size, Tariff
from whyscale.scheduler.node_table import positions
from whyscale.scheduler.placement import Placement

_MOST_SWEEPS = 3


def irreplaceable(cluster: Cluster) -> Iterator[tuple[int, Pod]]:
    """The bare pods on Karpenter's nodes, and those with a local volume, each with its node."""
    return (
        (at, pod)
        for at, node in enumerate(cluster.nodes)
        if KARPENTER_POOL in node.labels
        for pod in cluster.pods_on[node.name]
        if not (pod.is_daemon or pod.is_mirror or pod.shape.terminating)
        and (pod.shape.controller is None or any(local_claims(cluster.storage, pod)))
    )


class Rest:
    """A cluster's nodes at rest: the state that `explain` forecasts."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._tariff = cluster, Tariff(cluster.settings)
        self.placement = Placement(cluster)
        autoscalers = Autoscalers(self.placement) if sees_everything(cluster) else None
        self.pending = autoscalers.run_to_rest().still_pending if autoscalers else []
        self._fleet = autoscalers.fleet if autoscalers else None
        self._karpenter = autoscalers.karpenter.fleet_at_rest if autoscalers and autoscalers.karpenter else None

    def __len__(self) -> int:
        return int(self.placement.present.sum())

    @property
    def nodes(self) -> list[Node]:
        nodes = self.placement.table.nodes
        return [nodes[at] for at in positions(self.placement.present)]

    @property
    def size(self) -> Size:
        return self._tariff.size_of(self.nodes, len(self.pending), self.lost)

    @property
    def weight(self) -> float:
        """What a fix has to lower."""
        return self._tariff.weight_of(self.nodes) if self._tariff.decides else len(self)

    @property
    def lost(self) -> frozenset[Ref]:
        """Bare pods, and workloads with a local volume, whose node Karpenter has removed."""
        return frozenset(workload for at, workload in self._irreplaceable if not self.placement.present[at])

    @cached_property
    def _irreplaceable(self) -> list[tuple[int, Ref]]:
        return [(at, pod.workload) for at, pod in irreplaceable(self._cluster)] if self._karpenter else []

    def pinning(self, at: int) -> set[Ref] | None:
        """The workloads whose pods Cluster Autoscaler may not evict. None if something else keeps the node anyway."""
        if not self._fleet or KARPENTER_POOL in self._fleet.node(at).labels:
            return None
        found, pinning = candidate(self._fleet, at, cluster_unhealthy=False), set()
        for blocker in blockers_before_placement(found):
            if blocker.pod is None:
                return None
            pinning.add(blocker.pod.workload)
        if any(blockers_after_placement(found)):
            return None
        return pinning | {pod.workload for pod, _ in refused_evictions(self._fleet, pods_to_move(found))}

    def karpenter_blockers(self, at: int) -> list[Blocker] | None:
        """The rules that keep Karpenter from considering the node. None if it is not Karpenter's."""
        if not (fleet := self._karpenter) or at not in fleet.members:
            return None
        return list(rule_blockers(fleet, disruption.candidate(fleet, at)))

    def exhaust(self) -> None:
        """Karpenter's forecast retries only the emptiest nodes. This takes the few gains that it leaves."""
        for _ in range(_MOST_SWEEPS):
            if not (self._karpenter and karpenter.shrink(self._karpenter)):
                return

    def lacks_only_room(self, at: int) -> bool:
        return self.pinning(at) == set() or self.karpenter_blockers(at) == []

    def resume(self, unplaced: Sequence[Pod], candidates: Sequence[int], budgets: Iterable[Budget]) -> list[Pod]:
        """They go on after a change to pods or budgets. Returns the pods that still have no node."""
        left, changed = list(unplaced), {budget.ref: budget for budget in budgets}

        def amended(old: Budgets) -> Budgets:
            return Budgets(({budget.ref: budget for budget in old} | changed).values())

        if fleet := self._fleet:
            if changed:
                self.placement.on_undo(setattr, fleet, "drain", drain := fleet.drain)
                fleet.drain = DrainRules(self._cluster, drain.flags, drain.now, amended(drain.budgets))
            left = grow(fleet, left)[1] if left else []
            shrink(fleet, candidates)
        if own := self._karpenter:
            if changed:
                self.placement.on_undo(setattr, own, "rules", rules := own.rules)
                own.rules = PodRules(self._cluster, own.version, rules.now, amended(rules.budgets))
            left = karpenter.grow(own, left) if left else []
            karpenter.shrink_among(own, candidates)
        return left
