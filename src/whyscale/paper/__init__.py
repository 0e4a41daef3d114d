"""Changes a cluster on paper: `apply(cluster, Changes(...))` is the cluster once its controllers have reacted.

The HPAs, the workload controllers and the scheduler act here. The node autoscaler does not: `rest` runs it.
"""

from whyscale.paper.applying import Applied, apply, apply_with_effects
from whyscale.paper.changes import Changes, Patch

__all__ = ["Applied", "Changes", "Patch", "apply", "apply_with_effects"]
