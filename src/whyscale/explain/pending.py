"""The scheduler's verdict on pods that have no node."""

from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.scheduler.fit import failure_message, feasible
from whyscale.scheduler.node_table import positions
from whyscale.scheduler.nominated import filter_beside
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.refusal import Refusal


class Scheduling(NamedTuple):
    fits: list[str]
    refusals: tuple[Refusal, ...]
    message: str | None
    """The scheduler's own, when no node fits."""
    preemptible: str | None = None
    """A node that would take the pod if its pods of lower priority were evicted."""


def judge_pending(placement: Placement, pods: list[Pod]) -> dict[Pod, Scheduling]:
    """Each pod on its own. Room that a pod of at least its priority was nominated for counts as taken."""
    nominees = [pod for pod in pods if pod.source.status.nominated_node_name in placement.table.index]
    alike: dict[Pod | Shape, Scheduling] = {pod: _judge(placement, pod, nominees) for pod in nominees}
    for pod in pods:
        if pod not in alike and pod.shape not in alike:
            alike[pod.shape] = _judge(placement, pod, nominees)
    verdicts = {pod: alike.get(pod) or alike[pod.shape] for pod in pods}
    stuck = [pod for pod in pods if not verdicts[pod].fits and pod.shape.spec.preemption_policy != "Never"]
    preemptible = _preemptible(placement, {pod.shape for pod in stuck})
    return verdicts | {pod: verdicts[pod]._replace(preemptible=preemptible.get(pod.shape)) for pod in stuck}


def _judge(placement: Placement, pod: Pod, nominees: list[Pod]) -> Scheduling:
    ahead: dict[int, list[Pod]] = {}
    for other in nominees:
        if other is not pod and other.shape.priority >= pod.shape.priority:
            ahead.setdefault(placement.table.index[other.source.status.nominated_node_name], []).append(other)
    passing, found = filter_beside(placement, pod.shape, ahead)
    fits, refused = [placement.table.nodes[at].name for at in positions(passing)], tuple(found)
    return Scheduling(fits, refused, None if fits else failure_message(len(placement.table), refused))


def _preemptible(placement: Placement, shapes: set[Shape]) -> dict[Shape, str]:
    if not shapes:
        return {}
    highest = max(shape.priority for shape in shapes)
    victims = sorted(
        (pod for pod in placement.node_of if pod.shape.priority < highest), key=lambda p: -p.shape.priority
    )
    found: dict[Shape, str] = {}
    with placement.trial():
        evicted = False
        for shape in sorted(shapes, key=lambda shape: shape.priority):
            while victims and victims[-1].shape.priority < shape.priority:
                placement.remove(victims.pop())
                evicted = True
            if evicted and (nodes := feasible(placement, shape)).any():
                found[shape] = placement.table.nodes[int(nodes.argmax())].name
    return found
