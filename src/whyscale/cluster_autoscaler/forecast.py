"""Where the cluster ends up. Nodes that are removable alone are not all removable together.

The autoscaler is run to rest: it adds nodes until it can help no more pods, then drains one node at a time, judging
each on what the drains before it left. Timers count as passed, and budgets as recovering between drains.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.eligibility import candidate
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.readiness import Readiness, is_being_deleted
from whyscale.cluster_autoscaler.removal import move_pods
from whyscale.cluster_autoscaler.scale_down import passes_rules, pods_to_move, refused_evictions
from whyscale.cluster_autoscaler.scale_up import plan_scale_up
from whyscale.cluster_autoscaler.triage import Outcome, Triage, place_where_they_fit
from whyscale.kube.names import DELETION_CANDIDATE_TAINT
from whyscale.progress import Progress, silent
from whyscale.scheduler.node_table import positions


class Forecast(NamedTuple):
    nodes_after: int
    added: dict[str, int]
    """By group, nodes already on their way not included."""
    removed: list[str]
    """In order."""
    still_pending: list[Pod]


def run_to_rest(fleet: Fleet, triage: Triage, progress: Progress = silent) -> Forecast:
    """Changes the fleet, from the snapshot that `begin_loop` made to the state at rest."""
    waiting = triage.to_help + [pod for pod, outcome in triage.set_aside.items() if _only_early(pod, outcome)]
    removed, evicted = _finish_deletions(fleet)
    added, still_pending = grow(fleet, waiting + evicted)
    removed += [fleet.node(at).name for at in shrink(fleet, positions(fleet.placement.present), progress)]
    return Forecast(int(fleet.placement.present.sum()), added, removed, still_pending)


def grow(fleet: Fleet, pods: Sequence[Pod]) -> tuple[dict[str, int], list[Pod]]:
    """Adds nodes until no more of the pods can be helped. Returns the nodes added by group, and the pods left."""
    for at in [at for at in fleet.not_destinations if fleet.readiness.get(at) is Readiness.NOT_STARTED]:
        fleet.finish_starting(at)
    added: dict[str, int] = {}
    left = place_where_they_fit(fleet, pods)
    while (plan := plan_scale_up(fleet, left)).added:
        for name, count in plan.added.items():
            fleet.resize(fleet.groups[name], count)
            added[name] = added.get(name, 0) + count
            for at in fleet.reserve(fleet.groups[name], count):
                fleet.start(at)
        before, left = len(left), place_where_they_fit(fleet, left)
        if len(left) == before:
            break
    return added, left


def shrink(fleet: Fleet, candidates: Iterable[int], progress: Progress = silent) -> list[int]:
    """Removes those of the nodes that can go, empty ones first, until none can. Returns them in order."""
    if fleet.is_unhealthy():
        return []
    removed: list[int] = []
    cursor = 0

    def movable_pods(at: int) -> list[Pod] | None:
        found = candidate(fleet, at, cluster_unhealthy=False)
        if not passes_rules(found):
            return None
        pods = pods_to_move(found)
        return None if any(refused_evictions(fleet, pods)) else pods

    # A node that fails the rules now fails them for good: drains only add pods to it and shrink its group.
    hopeful = {at: pods for at in candidates if fleet.placement.present[at] and (pods := movable_pods(at)) is not None}
    queue = sorted(hopeful, key=lambda at: (bool(hopeful[at]), _unneeded_since(fleet, at)))
    while queue:
        crowded = []
        for done, at in enumerate(queue):
            progress("Forecasting", done, len(queue))
            if (pods := movable_pods(at)) is None:
                continue
            if (moves := move_pods(fleet, at, pods, cursor)) is None:
                crowded.append(at)
                continue
            cursor = moves[-1][1] + 1 if moves else cursor
            _delete(fleet, at)
            removed.append(at)
        # Spread and affinity can admit a pod once other nodes have gone, so those that failed get another turn.
        queue = crowded if removed and removed[-1] in queue else []
    return removed


def _unneeded_since(fleet: Fleet, at: int) -> float:
    """Nodes that the autoscaler has already marked are tried first, and their timers run out first."""
    return fleet.node(at).tainted_at(DELETION_CANDIDATE_TAINT) or float("inf")


def _only_early(pod: Pod, outcome: Outcome) -> bool:
    """The autoscaler leaves it alone for now, but it will want room once the scheduler has tried it."""
    untried = outcome is Outcome.NOT_CONSIDERED and not (pod.shape.terminating or pod.shape.spec.scheduling_gates)
    return outcome is Outcome.TOO_NEW or (untried and not pod.is_daemon)


def _finish_deletions(fleet: Fleet) -> tuple[list[str], list[Pod]]:
    deleted, evicted = [], []
    for at in list(fleet.not_destinations):
        if fleet.placement.present[at] and is_being_deleted(fleet.node(at), fleet.now):
            pods = pods_to_move(candidate(fleet, at, cluster_unhealthy=False))
            evicted += [pod for pod in pods if pod.shape.controller and not pod.shape.terminating]
            deleted.append(fleet.node(at).name)
            _delete(fleet, at)
    return deleted, evicted


def _delete(fleet: Fleet, at: int) -> None:
    fleet.stop(at)
    if group := fleet.group_of(at):
        fleet.resize(group, -1)
