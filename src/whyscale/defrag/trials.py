"""Finds an order of evictions for a set of nodes, and tests it under several tie-breaks."""

import math
from collections import Counter
from random import Random
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.defrag.problem import Problem
from whyscale.defrag.rehearsal import Prospects, Rehearsal, prospects, rehearse
from whyscale.progress import Progress
from whyscale.scheduler.node_table import Mask

_FEWEST_TIE_BREAKS, _MOST_TIE_BREAKS = 3, 20
_PLACEMENTS_PER_PROOF = 10_000
_OVERHEAD = 10
"""What a rehearsal costs beside its pods, counted as pods."""
_HEAD_START = 8
"""How many times harder to place a pod is taken to be after each failure."""


class Proven(NamedTuple):
    drained: Mask
    destinations: dict[Pod, int]
    """In the order of eviction, under the fixed tie-break."""
    tie_breaks: int


class Trials:
    def __init__(self, problem: Problem, budget: float, progress: Progress) -> None:
        self._problem = problem
        self._progress = progress
        self.budget = budget
        self.spent = 0
        self.failures: Counter[Shape] = Counter()
        """Pods that have been at risk before go earlier in every later order."""
        self._outlook: tuple[bytes, dict[Shape, Prospects]] = b"", {}

    @property
    def exhausted(self) -> bool:
        return self.spent >= self.budget

    def outlook(self, drained: Mask) -> dict[Shape, Prospects]:
        if self._outlook[0] != drained.tobytes():
            self._outlook = drained.tobytes(), prospects(self._problem, drained)
            self.spent += len(self._outlook[1]) // 2
        return self._outlook[1]

    def looks_possible(self, drained: Mask) -> bool:
        """One rehearsal, where a proof takes several."""
        return not self._rehearse(drained, self._by_ease(drained), fixed=False).risks

    def hardest_first(self, drained: Mask) -> Proven | Rehearsal:
        """The plan, or else the first rehearsal that failed."""
        outcome = self._prove(drained, self._by_ease(drained))
        if not isinstance(outcome, Proven):
            self.failures.update({risk.pod.shape for risk in outcome.risks})
        return outcome

    def node_by_node(self, drained: Mask) -> Proven | Rehearsal:
        """It needs more room to spare, but a run that is cut short has then emptied whole nodes."""
        evictions, node_of = self._problem.evictions, self._problem.placement.node_of
        order = sorted(self._by_ease(drained), key=lambda pod: (evictions[node_of[pod]], node_of[pod]))
        return self._prove(drained, order)

    def _by_ease(self, drained: Mask) -> list[Pod]:
        ease = {shape: self._ease(shape, found) for shape, found in self.outlook(drained).items()}
        return sorted(self._problem.pods_leaving(drained), key=lambda pod: ease[pod.shape])

    def _ease(self, shape: Shape, found: Prospects) -> float:
        """A pod with no seat yet goes last: only another pod's move can give it one."""
        if not found.seats:
            return math.inf
        # Which nodes a spread constraint allows changes with each replica, so it needs room everywhere.
        return float(found.seats * found.nodes / _HEAD_START ** (self.failures[shape] + bool(shape.spread)))

    def _prove(self, drained: Mask, order: list[Pod]) -> Proven | Rehearsal:
        tie_breaks = min(max(_PLACEMENTS_PER_PROOF // (len(order) + 1), _FEWEST_TIE_BREAKS), _MOST_TIE_BREAKS)
        shown: dict[Pod, int] = {}
        for attempt in range(tie_breaks):
            rehearsal = self._rehearse(drained, order, fixed=not attempt)
            if rehearsal.risks:
                return rehearsal
            shown = shown or rehearsal.destinations
        return Proven(drained, shown, tie_breaks)

    def _rehearse(self, drained: Mask, order: list[Pod], *, fixed: bool) -> Rehearsal:
        self._progress("Rehearsing evictions", self.spent)
        self.spent += len(order) + _OVERHEAD
        # Seeds are never reused, so that no order is fitted to the luck of a few.
        return rehearse(self._problem, drained, order, self.outlook(drained), None if fixed else Random(self.spent))
