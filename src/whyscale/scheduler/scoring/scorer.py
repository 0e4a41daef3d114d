"""The form that every scoring plugin takes."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

MAX_SCORE = 100

Nodes: TypeAlias = NDArray[np.intp]
"""Positions in a table: the feasible nodes that the scheduler has found."""
Scores: TypeAlias = NDArray[np.int64]
Scorer: TypeAlias = Callable[[Nodes], Scores | None]
"""One plugin, prepared for a shape. None: it has nothing to tell these nodes apart by."""


def scaled_to_highest(raw: Scores) -> Scores | None:
    """Upstream: helper.DefaultNormalizeScore."""
    highest = int(raw.max())
    return MAX_SCORE * raw // highest if highest else None
