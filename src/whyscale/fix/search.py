"""What the parts of the search share."""

from collections.abc import Sequence
from typing import NamedTuple

from whyscale.explain.analysis import Analysis
from whyscale.explain.focus import Focus
from whyscale.fix.bench import Bench, bench_for
from whyscale.kube.objects.meta import Ref
from whyscale.paper.cures import Action, Cure, Risk
from whyscale.progress import Progress


class Step(NamedTuple):
    """Cures that go together, and what the bench made of them."""

    cures: tuple[Cure, ...]
    freed: int = 0
    """At least one if they gain anything, be it only a cheaper node."""

    @property
    def risk(self) -> Risk:
        return max(cure.risk for cure in self.cures)


class Search:
    def __init__(self, analysis: Analysis, focus: Focus, namespace: str | None, progress: Progress) -> None:
        self.analysis = analysis
        self.cluster = analysis.cluster
        self.focus = focus
        self.bench: Bench = bench_for(analysis.cluster)
        self.steps: list[Step] = []
        self.cut_short = False
        self.stalled: set[Ref] = set()
        """Workloads whose rollout could not finish."""
        self.destructive: set[Cure] = set()
        """Those after which Karpenter would remove a node with something that cannot be made again."""
        self._namespace = namespace
        self._progress = progress
        self._workloads = {pod.workload for pod in focus.pods}
        if focus.is_about_nodes:
            self._workloads = {pod.workload for name in focus.nodes for pod in self.cluster.pods_on[name]}

    def is_about(self, workload: Ref) -> bool:
        return workload in self._workloads if self.focus.subject else self._namespace in (None, workload.namespace)

    @property
    def is_about_every_workload(self) -> bool:
        return self.focus.is_about_nodes or not (self.focus.subject or self._namespace)

    def may_go_on(self, share: float = 1) -> bool:
        """Whether less than this share of the work allowed is done."""
        self._progress("Trying fixes", len(self.steps), None)
        self.cut_short |= self.bench.spent >= share
        return self.bench.spent < share

    def gain(self, cures: Sequence[Cure]) -> float:
        outcome = self.bench.run(cures)
        self.stalled |= outcome.stalled
        self.destructive.update(cures if outcome.lost else ())
        return outcome.gain

    def keep(self, cures: Sequence[Cure]) -> None:
        outcome = self.bench.run(cures, keep=True)
        self.steps.append(Step(tuple(cures), max(outcome.freed, 1)))

    def narrowest(self, cures: Sequence[Cure], gain: float) -> list[Cure]:
        """Leaves out each cure, the riskiest first, that the others can do without."""
        needed = list(cures)
        for cure in sorted(cures, key=lambda cure: -cure.risk):
            others = [other for other in needed if other is not cure]
            if cure.action is Action.DROP_OPT_OUT and any(o.action is Action.EVICT_DESPITE_VOLUMES for o in others):
                continue  # That one overwrites the same annotation, and the risk of doing so must still be told.
            if others and self.may_go_on() and (without := self.gain(others)) >= gain:
                needed, gain = others, without
        return needed
