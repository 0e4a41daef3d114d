"""Chooses the nodes: from the relaxation's optimum down to a set that survives rehearsal, then up again."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from whyscale.defrag.problem import PerNode, Problem
from whyscale.defrag.rehearsal import Rehearsal, Risk
from whyscale.defrag.relaxation import Relaxation
from whyscale.defrag.trials import Proven, Trials
from whyscale.defrag.under_karpenter import never_consolidated
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.fit import ever_feasible
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.scoring.node_resources import allocatable

_MANY_PODS = 8
"""With more than this at risk, a new order or a like node will not do."""
_CLOSE_ENOUGH = 2
"""In nodes. Fewer are regained one at a time."""
_OVERFLOW = 0.1
"""With this share of the pods short of room, the nodes count as having been filled."""
_FIRST_MARGIN = 0.1
"""In nodes. It doubles each time that the same nodes prove too full."""
_SOLVE_COST = 500
"""What solving the relaxation costs at least, counted as pods placed."""


class _Attempt(NamedTuple):
    margins: PerNode
    drained: Mask


class Search:
    def __init__(self, problem: Problem, relaxation: Relaxation, trials: Trials, ceiling: float) -> None:
        self._problem = problem
        self._relaxation = relaxation
        self._trials = trials
        self._ceiling = ceiling
        self._sizes = {resource: allocatable(problem.placement, resource) for resource in (CPU, MEMORY)}
        self._margins: PerNode = np.zeros((len(self._sizes), len(problem.values)))
        """For each resource, the share of each node that the scheduler is found not to fill."""
        self._setbacks = np.zeros(len(problem.values))
        # Worth comes first, then the number of nodes, then few evictions.
        worth = problem.values / problem.values.max() + 0.001
        self._merits = worth - problem.evictions * worth[problem.candidates].min() / (2 * problem.evictions.sum() + 1)
        self._merits[never_consolidated(problem.owners)] /= 2  # Those that go by themselves once empty come first.

    def run(self) -> Proven:
        best = self._grow(self._shrink())
        for at in positions(best.drained):
            if self._done(best):
                break
            best = self._exchange(best, at)
        affordable = len(best.destinations) < self._trials.budget / 10
        tidier = self._trials.node_by_node(best.drained) if affordable else None
        return tidier if isinstance(tidier, Proven) else best

    def _done(self, best: Proven) -> bool:
        return self._trials.exhausted or self._worth(best.drained) >= self._ceiling * (1 - 1e-6)

    def _worth(self, drained: Mask) -> float:
        return float(self._problem.values[drained].sum())

    def _shrink(self) -> Proven:
        """Ends whatever the budget, since past it every failure gives up nodes for good."""
        allowed = self._problem.candidates.copy()
        failed: _Attempt | None = None
        while True:
            drained = self._suggestion(allowed, self._margins)
            outcome = self._trials.hardest_first(drained)
            if isinstance(outcome, Proven):
                return self._bisect(allowed, failed, outcome) if failed else outcome
            failed = _Attempt(self._margins.copy(), drained)
            if self._trials.spent > self._trials.budget / 2:
                allowed &= drained
            allowed[self._nodes_to_give_up(drained, outcome.risks)] = False
            self._widen_margins(drained, outcome)

    def _bisect(self, allowed: Mask, failed: _Attempt, best: Proven) -> Proven:
        """The last widening may have cost many more nodes than it had to."""
        passed = [_Attempt(self._margins, best.drained)]
        while failed.drained.sum() - passed[-1].drained.sum() > _CLOSE_ENOUGH and not self._trials.exhausted:
            margins = (failed.margins + passed[-1].margins) / 2
            between = _Attempt(margins, self._suggestion(allowed, margins))
            if not self._worth(passed[-1].drained) < self._worth(between.drained) < self._worth(failed.drained):
                break
            if self._trials.looks_possible(between.drained):
                passed.append(between)
            else:
                failed = between
        outcomes = (self._trials.hardest_first(attempt.drained) for attempt in reversed(passed[1:]))
        return next((outcome for outcome in outcomes if isinstance(outcome, Proven)), best)

    def _suggestion(self, allowed: Mask, margins: PerNode) -> Mask:
        self._trials.spent += _SOLVE_COST
        waste = {name: shares * sizes for shares, (name, sizes) in zip(margins, self._sizes.items(), strict=True)}
        drained = self._relaxation.best(self._merits, allowed, waste)
        for _, weights, limit in self._problem.quotas:  # The solver meets them only to within its tolerance.
            while weights[drained].sum() > limit:
                drained[(weights * drained).argmax()] = False
        return drained

    def _nodes_to_give_up(self, drained: Mask, risks: list[Risk]) -> list[int]:
        """Half of those whose pods no order will help: each node that stays is also room for the others.

        A pod is first moved up the order once, or twice where room was short.
        """
        trials, outlook = self._trials, self._trials.outlook(drained)
        crowded = any(cramped for _, cramped in risks)
        troubles = Counter(
            self._problem.placement.node_of[pod]
            for pod, _ in risks
            if trials.exhausted or not outlook[pod.shape].seats or trials.failures[pod.shape] > 1 + crowded
        )
        return [at for at, _ in troubles.most_common((len(troubles) + 1) // 2)]

    def _widen_margins(self, drained: Mask, rehearsal: Rehearsal) -> None:
        """Where the pods that were short of room could go, takes more of each node to be unfillable."""
        problem, staying = self._problem, self._problem.destinations & ~drained
        cramped = Counter(pod.shape for pod, short in rehearsal.risks if short)
        troubled = np.zeros(len(drained), np.bool_)
        needed = np.zeros_like(self._margins)
        for shape, count in cramped.items():
            if self._trials.outlook(drained)[shape].seats:
                reach = ever_feasible(problem.placement, shape) & problem.destinations
                troubled |= reach
                for shares, (resource, sizes) in zip(needed, self._sizes.items(), strict=True):
                    room = max(1, int(sizes[reach & staying].sum()))
                    shares += reach * (count * shape.requests.get(resource, 0) / room)
        widened = self._margins + needed.max(axis=0)
        if cramped.total() > _OVERFLOW * len(rehearsal.destinations):
            # The nodes were filled as far as the scheduler ever will, so what each kind had left is its waste.
            over_kinds = self._relaxation.over_kinds
            offered = [np.maximum(over_kinds(sizes * staying), 1) for sizes in self._sizes.values()]
            left = [over_kinds(free * staying) for free in rehearsal.left]
            widened = np.maximum(self._margins, troubled * np.divide(left, offered))
        self._margins = widened + troubled * _FIRST_MARGIN * 2**self._setbacks / max(1, int(staying.sum()))
        self._setbacks += troubled

    def _grow(self, best: Proven, without: int | None = None) -> Proven:
        """Adds a node of each kind in turn, until each kind has run out of nodes or of room."""
        queues: list[list[int]] = [
            sorted((at for at in members if not best.drained[at] and at != without), key=lambda at: self._merits[at])
            for members in self._relaxation.members
        ]
        room_per_merit = (self._sizes[CPU] / self._merits).tolist()
        while queues := [queue for queue in queues if queue]:
            for queue in sorted(queues, key=lambda queue: room_per_merit[queue[-1]]):
                if self._done(best):
                    return best
                outcome = self._with(best.drained, queue.pop())
                if isinstance(outcome, Proven):
                    best = outcome
                elif sum(cramped for _, cramped in outcome) > _MANY_PODS:
                    queue.clear()
        return best

    def _exchange(self, best: Proven, at: int) -> Proven:
        """Keeps one node, in case that lets more than one go."""
        fewer = best.drained.copy()
        fewer[at] = False
        grown = self._grow(best._replace(drained=fewer), without=at)
        return grown if self._worth(grown.drained) > self._worth(best.drained) * (1 + 1e-9) else best

    def _with(self, drained: Mask, at: int) -> Proven | list[Risk]:
        more = drained.copy()
        more[at] = True
        self._trials.spent += len(self._problem.quotas) + len(more) // 20 + 1
        limited = any(forbidden[at] for forbidden in self._problem.limits_on_more(drained).values())
        if limited or not self._relaxation.keeps_apart(more):
            return []
        learnt = self._trials.failures.copy()
        outcome = self._trials.hardest_first(more)
        if not isinstance(outcome, Proven) and len(outcome.risks) <= _MANY_PODS and not self._trials.exhausted:
            outcome = self._trials.hardest_first(more)
        if isinstance(outcome, Proven):
            return outcome
        self._trials.failures = learnt  # What a hopeless set teaches about the order is misleading.
        return outcome.risks
