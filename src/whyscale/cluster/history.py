"""What containers have used over time."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from whyscale.kube.objects.meta import Ref


class Use(NamedTuple):
    amount: int
    """In the scheduler's units, for the replica that used the most: peak memory, or a high percentile of CPU."""
    seconds: float = 0
    """How long a time it covers. Zero for a single sample."""


History: TypeAlias = Callable[[Ref, list[str], str], dict[str, Use]]
"""From a workload, the names of its pods and a resource, to each container's use."""
