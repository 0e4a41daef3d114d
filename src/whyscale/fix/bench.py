"""Where cures are tried: a small cluster is replayed for each, and a large one is changed at rest and undone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.budgets import Budget
from whyscale.cluster.cluster import Cluster
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.policy import BudgetStatus, PodDisruptionBudget
from whyscale.paper import Changes, apply_with_effects
from whyscale.paper.changes import Effect, Happening
from whyscale.paper.controllers import Controllers
from whyscale.paper.cures import Cure
from whyscale.paper.rest import Rest
from whyscale.paper.unpinning import patches_of
from whyscale.scheduler.node_table import positions

_MOST_PODS_REPLAYED = 400
_WORK = 500_000
"""Pods that the search may handle in all. A count and not a clock, so that the same input gives the same plan."""
_CROWDED_RETRIED = 12
_KARPENTER_NODE = 150
"""The work of one of its simulations, which plans new nodes too."""


class Outcome(NamedTuple):
    freed: int
    stranded: int
    """How many more pods are left pending."""
    effects: list[Effect]
    lighter: float
    """In nodes, or in money where Karpenter has prices."""
    lost: frozenset[Ref]

    @property
    def stalled(self) -> set[Ref]:
        return {effect.subject for effect in self.effects if effect.what is Happening.ROLLOUT_STALLS}

    @property
    def gain(self) -> float:
        return 0 if self.stranded > 0 or self.stalled or self.lost else round(self.lighter, 6)


class Bench:
    """Replays the cluster from the start. Answers are relative to the cures kept so far."""

    exact = True
    """Its answers are what `what-if` would give."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.rest = Rest(cluster)
        self.baseline = self.rest.size
        self.kept: list[Cure] = []
        self.work = 0
        self._last: tuple[tuple[Cure, ...], Rest, list[Effect]] | None = None

    @property
    def spent(self) -> float:
        return self.work / _WORK

    def run(self, cures: Sequence[Cure], *, keep: bool = False) -> Outcome:
        every = (*self.kept, *cures)
        if self._last is None or self._last[0] != every:  # What is kept has often just been tried.
            self.work += 2 * len(self.cluster.pods) + (10 * _KARPENTER_NODE if self.cluster.settings.karpenter else 200)
            changed, effects = apply_with_effects(self.cluster, Changes(patches=patches_of(every)))
            self._last = every, self._rest_of(changed), effects
        _, rest, effects = self._last
        about = {ref for cure in cures for ref in (cure.subject, *cure.workloads)}
        outcome = Outcome(
            len(self.rest) - len(rest),
            len(rest.pending) - len(self.rest.pending),
            [effect for effect in effects if effect.subject in about],
            self.rest.weight - rest.weight,
            rest.lost - self.rest.lost,
        )
        if keep:
            self.rest = rest
            self.kept += cures
        return outcome

    def _rest_of(self, cluster: Cluster) -> Rest:
        return Rest(cluster)


def bench_for(cluster: Cluster) -> Bench:
    return Bench(cluster) if len(cluster.pods) <= _MOST_PODS_REPLAYED else AtRest(cluster)


class AtRest(Bench):
    """Looks again only at the nodes that a cure touches, so its answers are estimates."""

    exact = False

    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster)
        self.rest.exhaust()  # Or a cure would get the credit for nodes that go anyway once they are tried again.
        self._settle()

    def _rest_of(self, cluster: Cluster) -> Rest:
        rest = Rest(cluster)
        rest.exhaust()
        return rest

    def _settle(self) -> None:
        self._controllers = Controllers(self.rest.placement)
        self._crowded = [at for at in positions(self.rest.placement.present) if self.rest.lacks_only_room(at)]

    def run(self, cures: Sequence[Cure], *, keep: bool = False) -> Outcome:
        if any(cure.subject.kind == "NodePool" for cure in cures):  # It touches every node, and there are few.
            outcome = super().run(cures, keep=keep)
            if keep:
                self._settle()
            return outcome
        rest, controllers, placement = self.rest, self._controllers, self.rest.placement
        workloads = sorted({ref for cure in cures for ref in cure.workloads})
        before = [pod for ref in workloads for pod in controllers.pods(ref)]
        touched = {placement.node_of[pod] for pod in before if pod in placement.node_of}
        nodes, waiting = len(rest), sum(pod not in placement.node_of for pod in before)
        weight, lost = rest.weight, rest.lost
        crowded = [at for at in self._crowded if placement.present[at]][:_CROWDED_RETRIED]
        with placement.trial() as trial:
            effects = controllers.apply(patches_of(cures))
            unplaced = [pod for ref in workloads for pod in controllers.pods(ref) if pod not in placement.node_of]
            left = rest.resume(unplaced, sorted(touched.union(crowded)), self._budgets(cures))
            outcome = Outcome(nodes - len(rest), len(left) - waiting, effects, weight - rest.weight, rest.lost - lost)
            if keep:
                trial.keep()
                self.kept += cures
        self.work += _KARPENTER_NODE * len(touched.union(crowded)) if self.cluster.settings.karpenter else 0
        self.work += 4 * len(before) + 10 * len(crowded) + 30 * max(outcome.freed, 0) + 20
        return outcome

    def _budgets(self, cures: Sequence[Cure]) -> Iterable[Budget]:
        for cure in cures:
            if isinstance(source := self._controllers.get(cure.subject), PodDisruptionBudget):
                yield self.cluster.budget(replace(source, status=BudgetStatus()))
