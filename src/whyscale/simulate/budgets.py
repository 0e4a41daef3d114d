"""PodDisruptionBudgets whose allowances follow the pods as they come and go."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from whyscale.cluster.budgets import Budget, Budgets, allowance
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape


class LiveBudgets(Budgets):
    def __init__(self, budgets: Iterable[Budget]) -> None:
        super().__init__(budgets)
        self._current: dict[Budget, Budget] = {}
        self._promised: Counter[Budget] = Counter()

    def covering(self, shape: Shape) -> tuple[Budget, ...]:
        return tuple([self._remaining(budget) for budget in super().covering(shape)])

    def change(self, shape: Shape, *, healthy: int = 0, expected: int = 0) -> bool:
        """Whether any budget covers the shape."""
        covering = super().covering(shape)
        for budget in covering:
            was = self._current.get(budget, budget).allowance
            now = allowance(budget.source.spec, was.expected + expected, was.healthy + healthy)
            self._current[budget] = replace(budget, allowance=now)
        return bool(covering)

    def promise(self, pods: Iterable[Pod]) -> bool:
        """Upstream: RemainingPdbTracker, by which one plan spends a budget once. Whether any is now spent."""
        touched = [budget for pod in pods for budget in Budgets.covering(self, pod.shape)]
        self._promised.update(touched)
        return any(self._remaining(budget).allowance.disruptions < 1 for budget in touched)

    def forget_promises(self) -> None:
        self._promised.clear()

    def _remaining(self, budget: Budget) -> Budget:
        current = self._current.get(budget, budget)
        if not (promised := self._promised.get(budget)):
            return current
        left = current.allowance.disruptions - promised
        return replace(current, allowance=current.allowance._replace(disruptions=left))
