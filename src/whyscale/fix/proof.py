"""Holds a plan to what `what-if` will say of it, by applying its patches to the cluster as it was read."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.fix.karpenter import protections
from whyscale.fix.search import Step
from whyscale.paper import Changes, apply_with_effects
from whyscale.paper.changes import Effect
from whyscale.paper.cures import Action
from whyscale.paper.rest import Rest
from whyscale.paper.sizes import Capacity, Size
from whyscale.paper.unpinning import patches_of

_PODS_REPLAYED = 200_000
_FEWEST_REPLAYS = 3
_KARPENTER_EFFORT = 4
"""How much longer it takes to come to rest."""
_LEAST_GAIN = 0.5 / 730
"""A saving below this would be shown as 0 a month."""


class Fix(NamedTuple):
    step: Step
    freed: Capacity
    effects: list[Effect]
    exact: bool
    """False: it was replayed together with its neighbours, and `freed` is its share of what they free."""


class Proof:
    def __init__(self, cluster: Cluster, baseline: Size) -> None:
        self._cluster = cluster
        self._effort = max(len(cluster.pods), 1) * (_KARPENTER_EFFORT if cluster.settings.karpenter else 1)
        self.baseline = self.size = baseline
        self.fixes: list[Fix] = []
        self.refuted: list[Step] = []
        self.destructive: list[Step] = []
        self._effects: list[Effect] = []

    def add_gains(self, steps: Sequence[Step]) -> None:
        """One replay for each step while that is affordable, and otherwise for each run of similar steps.

        Cuts are proved apart from the rest. They restart many pods for little room, so they are the likeliest to fail.
        """
        replays = max(_FEWEST_REPLAYS, _PODS_REPLAYED // self._effort)
        total = sum(step.freed for step in steps)
        for _, alike in groupby(steps, key=lambda step: step.cures[0].action is Action.CUT_REQUEST):
            runs: dict[int, list[Step]] = {}
            earlier = 0
            for step in alike:
                runs.setdefault(earlier if len(steps) <= replays else earlier * replays // total, []).append(step)
                earlier += step.freed
            self._add_runs(runs.values())

    def _add_runs(self, runs: Iterable[list[Step]]) -> None:
        """A run that gains nothing yet may be what the next one needs, so it waits for that."""
        waiting: list[Step] = []
        for run in runs:
            waiting += run
            steps, size = self._protected(waiting)
            if size.lost - self.baseline.lost:
                self.destructive += run
                del waiting[-len(run) :]
            elif size.weight < self.size.weight - _LEAST_GAIN and size.pending <= self.size.pending:
                self._accept(steps, size)
                waiting = []
        self.refuted += waiting

    def _protected(self, steps: list[Step]) -> tuple[list[Step], Size]:
        """Replays the steps. If a bare pod is lost, the first also protects all those that would have survived.

        Any change reorders Karpenter's work across a large cluster, so protecting one pod would only expose another.
        """
        earlier = [fix.step for fix in self.fixes]
        size = self._replay([*earlier, *steps])
        if lost := size.lost - self.baseline.lost:
            safe = self.baseline.lost.union(cure.subject for step in earlier for cure in step.cures)
            cures = [cure for cure in protections(self._cluster) if cure.subject not in safe]
            if lost.intersection(cure.subject for cure in cures):
                steps = [steps[0]._replace(cures=(*cures, *steps[0].cures)), *steps[1:]]
                size = self._replay([*earlier, *steps])
        return steps, size

    def add_repairs(self, steps: Sequence[Step]) -> None:
        """An HPA that wakes may well need more nodes, and then its fix frees fewer than none."""
        affordable = len(steps) * self._effort <= _PODS_REPLAYED // 2
        for run in [[step] for step in steps] if affordable else [list(steps)]:
            self._accept(run, self._replay([*(fix.step for fix in self.fixes), *run]))

    def add_if_harmless(self, step: Step) -> None:
        size = self._replay([*(fix.step for fix in self.fixes), step])
        if size.capacity == self.size.capacity and size.is_as_safe_as(self.size):
            self._accept([step], size)
        elif size.weight < self.size.weight and size.is_as_safe_as(self.size):
            self._accept([step._replace(freed=1)], size)
        else:
            self.refuted.append(step)

    def alone(self, step: Step) -> Fix:
        return Fix(step, self.baseline.beyond(self._replay([step])), self._effects_of(step), exact=True)

    def gainful_alone(self, step: Step) -> Fix | None:
        size = self._replay([step])
        gains = size.weight < self.baseline.weight and size.is_as_safe_as(self.baseline)
        return Fix(step, self.baseline.beyond(size), self._effects_of(step), exact=True) if gains else None

    def _replay(self, steps: Sequence[Step]) -> Size:
        patches = patches_of(cure for step in steps for cure in step.cures)
        changed, self._effects = apply_with_effects(self._cluster, Changes(patches=patches))
        return Rest(changed).size

    def _effects_of(self, step: Step) -> list[Effect]:
        """In the last replay."""
        about = {ref for cure in step.cures for ref in cure.workloads}
        return [effect for effect in self._effects if effect.subject in about]

    def _accept(self, steps: list[Step], size: Size) -> None:
        freed, self.size = self.size.beyond(size), size
        weights = [max(step.freed, 1) for step in steps]
        nodes = _shares(freed.nodes, weights)
        if not self._cluster.settings.karpenter:  # Under it, a step that frees no node may still make one cheaper.
            weights = [abs(count) for count in nodes] if freed.nodes else [1] * len(steps)
        for step, count, weight, cpu, memory in zip(
            steps, nodes, weights, _shares(freed.millicores, weights), _shares(freed.memory, weights), strict=True
        ):
            price = None if freed.hourly_price is None else freed.hourly_price * weight / sum(weights)
            self.fixes.append(
                Fix(step, Capacity(count, cpu, memory, price), self._effects_of(step), exact=len(steps) == 1)
            )


def _shares(total: int, weights: list[int]) -> list[int]:
    """Whole numbers in proportion, which add up to the total."""
    whole = sum(weights)
    marks = [round(total * reached / whole) for reached in accumulate(weights, initial=0)]
    return [high - low for low, high in pairwise(marks)]
