"""The scheduler's verdict on pods that have no node."""

from itertools import groupby
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.scheduler.fit import failure_message, feasible, refusals
from whyscale.scheduler.node_table import positions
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
    verdicts: dict[Pod, Scheduling] = {}
    with placement.trial():
        for _, equals in groupby(sorted(pods, key=lambda pod: -pod.shape.priority), lambda pod: pod.shape.priority):
            verdicts |= _judge_equals(placement, list(equals))
    stuck = [pod for pod in pods if not verdicts[pod].fits and pod.shape.spec.preemption_policy != "Never"]
    preemptible = _preemptible(placement, {pod.shape for pod in stuck})
    return verdicts | {pod: verdicts[pod]._replace(preemptible=preemptible.get(pod.shape)) for pod in stuck}


def _judge_equals(placement: Placement, pods: list[Pod]) -> dict[Pod, Scheduling]:
    for pod in pods:
        if (nominated := placement.table.index.get(pod.source.status.nominated_node_name)) is not None:
            placement.add(pod, nominated)
    by_shape: dict[Shape, Scheduling] = {}
    verdicts = {}
    for pod in pods:
        if pod in placement.node_of:
            with placement.trial():
                placement.remove(pod)
                verdicts[pod] = _judge(placement, pod.shape)
        else:
            verdicts[pod] = by_shape[pod.shape] = by_shape.get(pod.shape) or _judge(placement, pod.shape)
    return verdicts


def _judge(placement: Placement, shape: Shape) -> Scheduling:
    fits = [placement.table.nodes[at].name for at in positions(feasible(placement, shape))]
    refused = tuple(refusals(placement, shape))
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
