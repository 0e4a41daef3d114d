"""Karpenter at work: it provisions for pending pods and disrupts nodes. Upstream: the two controllers' loops."""

import math
from collections import Counter, defaultdict
from itertools import chain

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.karpenter.blockers import Blocker
from whyscale.karpenter.budgets import next_change
from whyscale.karpenter.candidates import Candidate, Method, candidate
from whyscale.karpenter.consolidation import Command
from whyscale.karpenter.disruption import candidates, next_command, recheck
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.provisioning import Decision, Launch, Outcome, forget_pending, provision
from whyscale.karpenter.verdicts import judge_node, rule_blockers
from whyscale.kube.objects.meta import Ref
from whyscale.simulate.clock import Loop, Turn
from whyscale.simulate.machines import Machines
from whyscale.simulate.record import Unprovisioned
from whyscale.simulate.world import World

PASS_PERIOD = 10
_NODES_A_PERIOD, _LONGEST_PERIOD = 10, 300
_RECHECK_AFTER = 15
_MOST_LAUNCHES_A_POD = 3
"""A pod that none of the nodes launched for it takes needs a label that the catalogue does not give them."""


def pass_period(nodes: int) -> int:
    """A fruitless pass tries every node, so a large fleet gets fewer of them."""
    return min(PASS_PERIOD * max(1, nodes // _NODES_A_PERIOD), _LONGEST_PERIOD)


class KarpenterLoop:
    def __init__(self, world: World) -> None:
        assert world.placement is not None
        self._world, self._placement = world, world.placement
        self._fleet = fleet = Fleet(world.placement)
        fleet.unlaunched = []  # Their pods are still pending, and get other nodes.
        self._machines = Machines(world, fleet)
        self._provisioner = Loop(world.clock, 1, Turn.PROVISIONER, self._provision)
        world.record.disruption_period = period = pass_period(len(fleet.members))
        self._disruption = Loop(world.clock, period, Turn.DISRUPTION, self._disrupt)
        self._rechecking = False
        self._launches: Counter[Pod] = Counter()
        self._unhelped: dict[Ref, None] = {}
        self._changed = 0.0
        self._looked = -math.inf
        self._next_due = math.inf
        world.on_change.append(self._notice)
        self._notice(None)

    @property
    def is_busy(self) -> bool:
        return self._machines.is_busy or self._rechecking or self._looked < self._changed or self._next_due < math.inf

    def finish(self) -> None:
        """Says what keeps each node that no rule holds. That verdict has stood since the last change."""
        fleet, holds = self._fleet, self._world.record.holds
        self._machines.renew_rules()
        for at in sorted(fleet.members):
            verdict, subject = judge_node(fleet, at), self._subject(at)
            if not verdict.blockers:
                continue
            blocker = self._as_bound(verdict.blockers[0])
            holds.last_karpenter_blockers[subject.name] = blocker
            needed = replace(verdict, blockers=(blocker,)).needed
            if not (needed or self.is_busy or any(rule_blockers(fleet, candidate(fleet, at)))):
                holds.begin(self._changed, subject, blocker.reason, blocker)

    def _as_bound(self, blocker: Blocker) -> Blocker:
        """A pod that was made during the run does not know its node, and would pass for a pending one."""
        node_of, node = self._placement.node_of, self._fleet.node
        displaced = [
            replace(one, pod=replace(one.pod, node=node(node_of[one.pod]).name)) if one.pod in node_of else one
            for one in blocker.displaced
        ]
        return replace(blocker, displaced=tuple(displaced))

    def _subject(self, at: int) -> Ref:
        return Ref("Node", "", self._fleet.node(at).name)

    def _notice(self, at: int | None) -> None:
        if at is not None:
            self._machines.notice(at)
            if not self._placement.present[at]:
                self._world.record.holds.end(self._world.clock.now, self._subject(at))
        self._changed = self._world.clock.now
        self._provisioner.wake()
        self._disruption.wake()

    def _provision(self) -> None:
        fleet, world = self._fleet, self._world
        pending = [pod for pod in world.pending if not pod.shape.spec.scheduling_gates]
        if not pending and not fleet.deleting:
            forget_pending(fleet)
            self._launches.clear()
            self._note_unhelped({})
            return
        self._machines.renew_rules()
        provisioning = provision(fleet, pending)
        by_pool: dict[str, list[Launch]] = defaultdict(list)
        for launch in provisioning.launches:
            if min(self._launches[pod] for pod in launch.pods) < _MOST_LAUNCHES_A_POD:
                self._launches.update(launch.pods)
                by_pool[launch.pool].append(launch)
        self._note_unhelped({pod: provisioning.decisions[pod] for pod in pending})
        for launches in by_pool.values():
            self._machines.launch(launches)
            self._world.room_changed(None)

    def _note_unhelped(self, decisions: dict[Pod, Decision]) -> None:
        world, holds, booting = self._world, self._world.record.holds, self._machines.booting
        awaited = {self._fleet.node(at).name for at in booting}
        stuck = {
            pod.workload: pod
            for pod, decision in reversed(decisions.items())
            if not (decision.outcome is Outcome.EXISTING_NODE and decision.detail in awaited)
        }
        for workload in sorted(self._unhelped.keys() - stuck.keys()):
            holds.end(world.clock.now, workload, by=Unprovisioned)
        for workload, pod in stuck.items():
            if not holds.continues(workload, decisions[pod].outcome, by=Unprovisioned):
                reason = Unprovisioned(world.waiting(pod), decisions[pod])
                holds.begin(world.clock.now, workload, decisions[pod].outcome, reason, by=Unprovisioned)
        self._unhelped = dict.fromkeys(stuck)

    def _disrupt(self) -> None:
        """A command ends a pass, and the next starts at once. All but drift are checked again before they run."""
        if self._rechecking:
            return
        fleet, clock = self._fleet, self._world.clock
        self._machines.renew_rules()
        while (command := next_command(fleet, everyone := candidates(fleet))) and command.method is Method.DRIFTED:
            self._carry_out(command)
        self._looked = clock.now
        self._world.record.nodes_tried += len(fleet.members)
        self._note_holds(everyone)
        if command:
            self._rechecking = True
            clock.at(clock.now + _RECHECK_AFTER, Turn.RECHECK, self._recheck, command)

    def _recheck(self, command: Command) -> None:
        self._rechecking = False
        self._machines.renew_rules()
        if still := recheck(self._fleet, command):
            self._carry_out(still)
        self._disrupt()

    def _carry_out(self, command: Command) -> None:
        fleet = self._fleet
        if all(launch.types for launch in command.launches):
            self._machines.disrupt(command)
            self._world.room_changed(None)
        else:  # Without a catalogue, there is no saying what would replace a drifted node.
            for at in command.nodes:
                fleet.enrol(at, replace(fleet.members[at], drifted=None))

    def _note_holds(self, everyone: list[Candidate]) -> None:
        """Logs the rule that keeps each node, and sleeps until one runs out or a budget's window opens or closes."""
        fleet, world, holds = self._fleet, self._world, self._world.record.holds
        ends, due = [], []
        for found in sorted(everyone, key=lambda found: found.at):
            at, blockers = found.at, list(rule_blockers(fleet, found))
            ends += [blocker.until for blocker in blockers if blocker.until]
            if blockers and all(blocker.until for blocker in blockers):
                due.append(max(blocker.until or 0 for blocker in blockers))
            if blockers and at not in self._machines.booting:
                holds.begin(world.clock.now, self._subject(at), blockers[0].reason, blockers[0])
            else:
                holds.end(world.clock.now, self._subject(at))
        self._next_due = min(due, default=math.inf)
        windows = (next_change(pool.source.spec.disruption.budgets, fleet.now) for pool in fleet.pools.values())
        self._disruption.wake(min(chain(ends, windows), default=math.inf) - world.epoch)
