"""Replaces a workload's pods in the order that its controller would, with the scheduler placing each new one."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster.scale_in import ordinal
from whyscale.cluster.shape import Shape
from whyscale.kube.objects.workloads import Strategy, Workload
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.scoring import choose_node


class Pace(NamedTuple):
    surge: int
    unavailable: int


def strategy_of(workload: Workload) -> Strategy:
    return workload.spec.strategy or workload.spec.update_strategy or Strategy()


def rolls_out(workload: Workload) -> bool:
    """Whether a new template reaches the pods that are running."""
    replaces = workload.kind in ("Deployment", "StatefulSet", "DaemonSet")
    return replaces and not workload.spec.paused and strategy_of(workload).type != "OnDelete"


def is_held_back(workload: Workload, pod: Pod) -> bool:
    return workload.kind == "StatefulSet" and 0 <= ordinal(pod) < strategy_of(workload).rolling_update.partition


def pace_of(workload: Workload) -> Pace:
    """Upstream: ResolveFenceposts. The surge rounds up, and what may be unavailable down."""
    strategy, replicas = strategy_of(workload), workload.replicas
    if workload.kind != "Deployment":
        return Pace(0, 1)
    if strategy.type == "Recreate":
        return Pace(0, replicas)
    surge, unavailable = strategy.rolling_update.max_surge, strategy.rolling_update.max_unavailable
    surge = surge if isinstance(surge, int) else -(-int(surge[:-1]) * replicas // 100)
    unavailable = unavailable if isinstance(unavailable, int) else int(unavailable[:-1]) * replicas // 100
    return Pace(surge, unavailable if surge or unavailable else 1)


def roll(placement: Placement, pairs: Sequence[tuple[Pod, Pod]], pace: Pace) -> bool:
    """Takes each old pod with its replacement. False if the rollout had to wait for a node that is not there.

    It is then carried on as if that node had come and gone.
    """
    old, unmade = deque(pair[0] for pair in pairs), deque(pair[1] for pair in pairs)
    waiting: list[Pod] = []
    smooth = True
    while old or unmade:
        while unmade and len(old) - len(unmade) < pace.surge:
            waiting.append(unmade.popleft())
        waiting = schedule(placement, waiting)
        spare = len(old) - len(unmade) - len(waiting) + pace.unavailable
        if old and spare < 1:
            smooth = smooth and old[0] not in placement.node_of
        for _ in range(min(len(old), max(spare, 1))):
            take_off(placement, old.popleft())
    schedule(placement, waiting)
    return smooth


def schedule(placement: Placement, pods: Iterable[Pod]) -> list[Pod]:
    """Returns those that no node takes."""
    left: list[Pod] = []
    hopeless: set[Shape] = set()
    for pod in pods:
        spec = pod.shape.spec
        if spec.node_name:
            at = placement.table.index.get(spec.node_name)
            at = at if at is not None and placement.present[at] else None
        else:
            at = None if pod.shape in hopeless or spec.scheduling_gates else choose_node(placement, pod.shape)
        if at is None:
            hopeless.add(pod.shape)
            left.append(pod)
        else:
            placement.add(pod, at)
    return left


def take_off(placement: Placement, pod: Pod) -> None:
    if pod in placement.node_of:
        placement.remove(pod)
