"""Where the cluster ends up. Nodes that can go alone cannot all go together.

Karpenter is run to rest: it launches nodes for pending pods, then disrupts until no method finds anything.
`consolidateAfter` and scheduled budgets count as waited out, and budgets as recovering between commands. Pods are
taken to land where Karpenter planned them, and each launch to become its cheapest offering.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.karpenter.candidates import Candidate, candidate, may_consolidate
from whyscale.karpenter.consolidation import Command, over_limit
from whyscale.karpenter.disruption import (
    MOST_AT_ONCE,
    by_drift,
    candidates,
    drift,
    emptiness,
    in_turns,
    multi_node,
    single_node,
)
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.provisioning import Launch, forget_pending, machine_for, provision, start
from whyscale.karpenter.requirements import of_labels
from whyscale.karpenter.topology import Planned
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.progress import Progress, silent

_MOST_ROUNDS = 50
STARTING_SECONDS = 900
_NODES_RETRIED = 100
"""After the first round, only this many of the emptiest nodes are tried alone again. The others seldom change."""


class Forecast(NamedTuple):
    nodes_after: int
    added: dict[str, int]
    """By pool, the new nodes that are left at the end, replacements included."""
    removed: list[str]
    """In order, the nodes that were there at the start, replaced ones included."""
    still_pending: list[Pod]


def run_to_rest(fleet: Fleet, pending: Iterable[Pod], progress: Progress = silent) -> Forecast:
    """Changes the fleet to the state at rest."""
    placement, first_new = fleet.placement, len(fleet.placement.table)
    placement.on_undo(setattr, fleet, "patient", fleet.patient)
    fleet.patient = True
    _finish_starting(fleet)
    removed = _finish_deletions(fleet)
    still_pending = grow(fleet, [*pending, *(pod for pods in removed.values() for pod in pods)])
    gone = [*removed, *shrink(fleet, progress)]
    added = Counter(member.pool for at, member in sorted(fleet.members.items()) if at >= first_new)
    names = [fleet.node(at).name for at in gone if at < first_new]
    return Forecast(int(placement.present.sum()), dict(sorted(added.items())), names, still_pending)


def grow(fleet: Fleet, pending: Iterable[Pod]) -> list[Pod]:
    """Launches nodes until no more of the pods can be helped, and returns those that are left."""
    left = list(pending)
    while True:
        provisioning = provision(fleet, left)
        for pod, at in provisioning.moves.items():
            _lift(fleet, pod)
            fleet.placement.add(pod, at)
        for pod in (pod for launch in provisioning.launches for pod in launch.pods):
            _lift(fleet, pod)
        start(fleet, [(machine_for(fleet, launch), launch) for launch in provisioning.launches])
        forget_pending(fleet)
        left = [pod for pod in left if pod not in fleet.placement.node_of]
        # A launch is charged to its pool's limits at its largest type, so the next pass may find more room.
        if not provisioning.launches or not left:
            return left


def shrink(fleet: Fleet, progress: Progress = silent) -> list[int]:
    """Disrupts until nothing more can go, and returns the nodes that went, in order."""
    rollout = Rollout(fleet)
    for done in range(_MOST_ROUNDS):
        before = len(rollout.removed)
        for command in _round(fleet, rollout, _NODES_RETRIED if done else len(fleet.members), progress):
            if command and not over_limit(fleet, command):
                rollout.carry_out(command)
        rollout.finish()
        if len(rollout.removed) == before:
            break
    return rollout.removed


def shrink_among(fleet: Fleet, nodes: Iterable[int]) -> None:
    """Tries each of these nodes once, alone."""
    rollout = Rollout(fleet)
    for at in nodes:
        if at in fleet.members and may_consolidate(fleet, found := candidate(fleet, at)):
            command = emptiness(fleet, [found]) if found.empty else single_node(fleet, found, rollout.underway)
            if command and not over_limit(fleet, command):
                rollout.carry_out(command)
    rollout.finish()


class Rollout:
    """Carries out commands. As in a real cluster, several can be under way before their replacements take pods."""

    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._machines: list[tuple[Node, Launch]] = []
        self.underway = Planned()
        self.removed: list[int] = []

    def carry_out(self, command: Command) -> None:
        fleet = self._fleet
        if any(not launch.types for launch in command.launches):
            return  # Without a catalogue, there is no saying what would be launched.
        for at in command.nodes:
            fleet.stop(at)
        self.removed += command.nodes
        for pod, at in command.moves.items():
            _lift(fleet, pod)
            fleet.placement.add(pod, at)
        for launch in command.launches:
            node = machine_for(fleet, launch)
            self._machines.append((node, launch))
            fleet.charge(launch.pool, node.capacity, 1)
            labels = of_labels(node.labels)
            for pod in launch.pods:
                _lift(fleet, pod)
                self.underway.record(pod.shape, labels, node.taints)
        if 10 * len(self._machines) > len(fleet.members):
            self.finish()

    def finish(self) -> None:
        """Starts the replacements."""
        for node, launch in self._machines:
            self._fleet.charge(launch.pool, node.capacity, -1)
        start(self._fleet, self._machines)
        self._machines, self.underway = [], Planned()


def _round(fleet: Fleet, rollout: Rollout, singles: int, progress: Progress) -> Iterator[Command | None]:
    """Each method in the loop's order. Unlike the loop, it goes on down its list after a command."""
    present = fleet.members
    everyone = candidates(fleet)
    ready = [found for found in everyone if may_consolidate(fleet, found)]
    while command := emptiness(fleet, [found for found in ready if found.at in present]):
        yield command
    for found in by_drift(everyone):
        if found.at in present:
            yield drift(fleet, candidate(fleet, found.at), rollout.underway)
    most = MOST_AT_ONCE
    while command := multi_node(fleet, _still(fleet, ready), most, rollout.underway):
        yield command
        if command.nodes[0] in present:
            return
        most = min(MOST_AT_ONCE, 2 * len(command.nodes))
    emptiest = {found.at for found in sorted(ready, key=_fill)[:singles]}
    queue = in_turns(found for found in ready if found.at in emptiest)
    for done, found in enumerate(queue):
        progress("Forecasting", done, len(queue))
        if found.at in present and may_consolidate(fleet, found := candidate(fleet, found.at)):
            yield single_node(fleet, found, rollout.underway)


def _fill(found: Candidate) -> float:
    room = found.node.allocatable
    return max(
        sum([pod.shape.held.get(name, 0) for pod in found.pods]) / (room.get(name) or 1) for name in (CPU, MEMORY)
    )


def _still(fleet: Fleet, ready: list[Candidate]) -> list[Candidate]:
    return [found for found in ready if found.at in fleet.members]


def _finish_starting(fleet: Fleet) -> None:
    """One that has been starting for longer is taken to be stuck."""
    for at in sorted(fleet.uninitialized):
        if fleet.now - (member := fleet.members[at]).created < STARTING_SECONDS:
            fleet.enrol(at, replace(member, initialized=True, ready=True, last_pod_event=fleet.now))


def _finish_deletions(fleet: Fleet) -> dict[int, list[Pod]]:
    """The nodes whose drains can end, and the pods that their controllers make again."""
    evicted = {}
    for at in sorted(fleet.deleting):
        pods, member = fleet.movable(at), fleet.members.get(at)
        if (member and member.bounded_drain) or all(map(fleet.rules.can_ever_leave, pods)):
            evicted[at] = [pod for pod in pods if pod.shape.controller]
            fleet.stop(at)
    return evicted


def _lift(fleet: Fleet, pod: Pod) -> None:
    if pod in fleet.placement.node_of:
        fleet.placement.remove(pod)
