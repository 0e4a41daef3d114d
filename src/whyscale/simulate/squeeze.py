"""How much smaller a workload's pods would have to be for one more to fit."""

from collections import Counter
from collections.abc import Iterable, Sequence

from whyscale.cluster.pod import Pod
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.fit import ever_feasible
from whyscale.scheduler.node_table import positions
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.refusal import Cause, Refusal


def fitting_request(
    placement: Placement, pod: Pod, siblings: Iterable[Pod], refused: Sequence[Refusal]
) -> tuple[str, int] | None:
    """Its siblings shrink with it, which makes room on their nodes."""
    short = [refusal for refusal in refused if refusal.cause is Cause.RESOURCE and refusal.rule in (CPU, MEMORY)]
    if not short:
        return None
    resource = max(short, key=lambda refusal: refusal.count).rule
    request, free = pod.shape.requests[resource], placement.free(resource)
    beside = Counter(placement.node_of.get(sibling) for sibling in siblings)
    nodes = positions(ever_feasible(placement, pod.shape) & placement.present & (free < request))
    fitting = max(((int(free[at]) + beside[at] * request) // (beside[at] + 1) for at in nodes), default=0)
    return (resource, fitting) if fitting > 0 else None
