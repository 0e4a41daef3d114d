"""A mixed-integer program whose variables have names, solved by HiGHS."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import highspy
import numpy as np

N = TypeVar("N", bound=Hashable)

_TOLERANCE = 1e-5
_BRANCHES = 200
"""A limit on work, unlike one on time, gives the same answer on every machine."""


class Program:
    """A mixed-integer program whose variables have names."""

    def __init__(self) -> None:
        self._index: dict[Hashable, int] = {}
        self._variables: list[tuple[float, float, bool]] = []
        self._bounds: list[tuple[float, float]] = []
        self._starts, self._columns, self._weights = [0], list[int](), list[float]()

    def variable(self, name: Hashable, *, upper: float = np.inf, value: float = 0, whole: bool = False) -> None:
        self._index[name] = len(self._variables)
        self._variables.append((upper, value, whole))

    def row(self, terms: Mapping[Hashable, float], limit: float, *, exactly: bool = False) -> None:
        for column, weight in sorted([(self._index[name], weight) for name, weight in terms.items() if weight]):
            self._columns.append(column)
            self._weights.append(weight)
        self._starts.append(len(self._columns))
        self._bounds.append((limit if exactly else -np.inf, limit))

    def ceiling(self) -> float:
        """A proven limit on the objective."""
        solver = self._solver()
        solver.run()
        trivial = sum(upper * value for upper, value, _ in self._variables if value)
        solved = solver.getModelStatus() in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kSolutionLimit)
        return min(trivial, solver.getInfo().mip_dual_bound) if solved else trivial

    def choose(self, names: Sequence[N]) -> list[N]:
        """Which of these variables, each from 0 to 1, to set to 1.

        Few come out as fractions. Those at 1 are fixed, and only then must the rest be whole.
        """
        solver, columns = self._solver(), np.array([self._index[name] for name in names], np.int32)
        solver.run()
        shares = np.take(solver.getSolution().col_value, columns)
        if (abs(shares - shares.round()) > _TOLERANCE).any():
            settled = columns[shares > 1 - _TOLERANCE]
            solver.changeColsBounds(len(settled), settled, np.ones(len(settled)), np.ones(len(settled)))
            solver.changeColsIntegrality(len(columns), columns, np.ones(len(columns), np.uint8))
            solver.run()
            if solver.getSolution().value_valid:
                shares = np.take(solver.getSolution().col_value, columns)
        return [name for name, share in zip(names, shares, strict=True) if share > 1 - _TOLERANCE]

    def _solver(self) -> highspy.Highs:
        model = highspy.HighsLp()
        model.sense_ = highspy.ObjSense.kMaximize
        model.num_col_, model.num_row_ = len(self._variables), len(self._bounds)
        model.col_upper_, model.col_cost_, whole = map(list, zip(*self._variables, strict=True))
        model.col_lower_ = [0.0] * len(self._variables)
        model.integrality_ = [highspy.HighsVarType(int(found)) for found in whole]
        model.row_lower_, model.row_upper_ = map(list, zip(*self._bounds, strict=True))
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = self._starts, self._columns, self._weights
        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in {"output_flag": False, "threads": 1, "mip_max_nodes": _BRANCHES}.items():
            solver.setOptionValue(option, value)
        solver.passModel(model)
        return solver
