"""The lives of Karpenter's nodes: launch, boot, pod events, expiry and drain. Upstream: lifecycle and termination."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial

from msgspec.structs import replace

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.karpenter.candidates import candidate
from whyscale.karpenter.consolidation import Command
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.forecast import STARTING_SECONDS
from whyscale.karpenter.pods import DISRUPTED, PodRules
from whyscale.karpenter.provisioning import Launch, bring_up, machine_for
from whyscale.kube.names import HOSTNAME
from whyscale.kube.objects.karpenter import seconds_or_never
from whyscale.kube.objects.scheduling import Taint
from whyscale.simulate.drains import Drain
from whyscale.simulate.record import EXPIRED, Disrupted, NodeReady, NodeRemoved, NodesOrdered
from whyscale.simulate.world import World

_UNREGISTERED = Taint("karpenter.sh/unregistered", effect="NoExecute")
_POD_EVENT_EVERY = 10
_STUCK_AFTER = 3600


class PatientDrain(Drain):
    """It waits on PDBs and do-not-disrupt for ever, or until the grace period ends, when the pods die with the node."""

    taint = DISRUPTED

    def __init__(self, world: World, fleet: Fleet, at: int, grace: float, done: Callable[[bool], None]) -> None:
        self._rules = PodRules(world.cluster, fleet.version, world.unix_now, started=world.started)
        pods = [pod for pod in fleet.movable(at) if not pod.shape.node_rules.tolerates(DISRUPTED)]
        super().__init__(world, at, [pod for pod in pods if not pod.shape.terminating], grace, done)

    def _refusal(self, pod: Pod) -> str | None:
        self._rules.now = self._world.unix_now
        return "DoNotDisrupt" if self._rules.opt_out(pod) else super()._refusal(pod)

    def _give_up(self, pod: Pod, refusal: str) -> None:
        self._finish()


class Machines:
    def __init__(self, world: World, fleet: Fleet) -> None:
        self._world, self._fleet, self._placement = world, fleet, fleet.placement
        fleet.rules = PodRules(world.cluster, fleet.version, fleet.now, world.budgets, world.started)
        self.booting: dict[int, None] = {}
        self._leaving: dict[int, float] = {}
        """When each was told to go."""
        self._spare: dict[Hashable, list[int]] = defaultdict(list)
        """Positions of nodes that came and went, for their like to use: a growing table would slow every pass."""
        self._kinds: dict[int, Hashable] = {}
        self._others: set[int] = set()
        world.clock.after(0, self._take_over)

    @property
    def is_busy(self) -> bool:
        return bool(self.booting) or any(self._world.clock.now - at < _STUCK_AFTER for at in self._leaving.values())

    def renew_rules(self) -> None:
        """Brings the fleet up to date with the time, the budgets and the other autoscaler's drains."""
        world = self._world
        self._fleet.shunned = {at for at in world.closed if at not in self._fleet.members}
        self._fleet.rules.advance(world.unix_now)

    def notice(self, at: int) -> None:
        """A pod came to the node or left it. Upstream: podevents.Controller."""
        member, now = self._fleet.members.get(at), self._world.unix_now
        if member and member.initialized and now - (member.last_pod_event or 0) >= _POD_EVENT_EVERY:
            self._fleet.enrol(at, replace(member, last_pod_event=now))
        elif not member and at >= len(self._world.cluster.nodes) and at not in self._kinds and at not in self._others:
            # The other autoscaler's new node: room was reserved on it for DaemonSet pods that have now come.
            self._others.add(at)
            self._placement.memo.clear()

    def launch(self, launches: Sequence[Launch], replacing: Sequence[int] = ()) -> None:
        """All of one pool."""
        world, fleet = self._world, self._fleet
        positions = self._positions([machine_for(fleet, launch) for launch in launches])
        pods = [pod for launch in launches for pod in launch.pods]
        waiting = next((pod for pod in pods if pod in world.pending), None) if not replacing else None
        prices = [launch.price for launch in launches if launch.price is not None]
        world.record.log.append(
            NodesOrdered(
                world.clock.now,
                launches[0].pool,
                tuple(fleet.node(at).name for at in positions),
                len(pods),
                world.waiting(waiting) if waiting else None,
                types=tuple(launch.types[0] for launch in launches),
                price=sum(prices) if prices else None,
            )
        )
        for at, launch in zip(positions, launches, strict=True):
            bring_up(fleet, at, launch.pool)
            fleet.enrol(at, replace(fleet.members[at], initialized=False, ready=False, last_pod_event=None))
            world.node_ordered(at)
            self._boot(at, world.delays.node_boot)
            self._expire_in_time(at)
        self._placement.memo.clear()

    def disrupt(self, command: Command) -> None:
        """The nodes take no more pods from now, and are drained once their replacements are ready."""
        self._mark(command.nodes, command.method, replaced=bool(command.launches))
        for pool in dict.fromkeys(launch.pool for launch in command.launches):
            self.launch([launch for launch in command.launches if launch.pool == pool], command.nodes)
        for at in command.nodes:
            self._world.clock.after(self._world.delays.node_boot * bool(command.launches), self._drain, at)

    def _take_over(self) -> None:
        """Finishes what the real controller had begun. A node that has been starting for long is taken to be stuck."""
        world, fleet = self._world, self._fleet
        for at in sorted(fleet.members):
            member, registered = fleet.members[at], at < len(world.cluster.nodes)
            age = world.epoch - member.created
            if not registered and (member.deleting or age >= STARTING_SECONDS):
                fleet.stop(at)
            elif member.deleting:
                self._mark([at], None)
                self._drain(at)
            elif not member.initialized and age < STARTING_SECONDS:
                if not registered:
                    world.node_ordered(at)
                self._boot(self._as_initialized(at) if registered else at, max(world.delays.node_boot - age, 0))
            elif member.claim:
                self._expire_in_time(at)

    def _as_initialized(self, at: int) -> int:
        """A node's taints are fixed, so one that is starting gives way to a twin without those that will go."""
        fleet, placement, member = self._fleet, self._placement, self._fleet.members[at]
        node, pods = fleet.node(at), placement.pods_on(at)
        (twin,) = placement.reserve(
            [replace(node, taints=member.taints, allocatable=node.allocatable | member.awaited)]
        )
        fleet.stop(at)
        placement.open(twin)
        for pod in pods:
            placement.add(pod, twin)
        fleet.enrol(twin, replace(member, awaited={}))
        self._world.node_moved(at, twin)
        return twin

    def _positions(self, nodes: Sequence[Node]) -> list[int]:
        kinds = [frozenset((node.labels | {HOSTNAME: ""}).items()) for node in nodes]
        reused = [self._spare[kind].pop() if self._spare[kind] else None for kind in kinds]
        new = [node for node, at in zip(nodes, reused, strict=True) if at is None]
        fresh = iter(self._placement.reserve(new) if new else ())
        positions = [next(fresh) if at is None else at for at in reused]
        self._kinds.update(zip(positions, kinds, strict=True))
        return positions

    def _boot(self, at: int, seconds: float) -> None:
        """Karpenter counts on the node from its launch. The scheduler does not."""
        self.booting[at] = None
        self._world.closed.add(at)
        self._placement.taint(at, _UNREGISTERED)
        self._world.clock.after(seconds, self._arrive, at)

    def _arrive(self, at: int) -> None:
        world, fleet = self._world, self._fleet
        del self.booting[at]
        world.closed.discard(at)
        self._placement.taint(at, _UNREGISTERED, on=False)
        fleet.enrol(at, replace(fleet.members[at], initialized=True, ready=True, last_pod_event=world.unix_now))
        world.record.log.append(NodeReady(world.clock.now, fleet.node(at).name))
        world.node_arrived(at)

    def _expire_in_time(self, at: int) -> None:
        world, member = self._world, self._fleet.members[at]
        if member.lifetime is not None:
            left = member.created + member.lifetime - world.unix_now
            world.clock.after(
                max(left, world.delays.node_boot * (at in self.booting)), self._expire, at, member.created
            )

    def _expire(self, at: int, created: float) -> None:
        """With no check, and no replacement first."""
        member = self._fleet.members.get(at)
        if member and member.created == created and not member.deleting:
            self._mark([at], EXPIRED)
            self._drain(at)
            self._world.room_changed(None)

    def _mark(self, nodes: Sequence[int], cause: str | None, *, replaced: bool = False) -> None:
        world, fleet = self._world, self._fleet
        leaving = [candidate(fleet, at) for at in nodes]
        prices = [found.price for found in leaving if found.price is not None]
        world.record.log.append(
            Disrupted(
                world.clock.now,
                cause,
                tuple(found.node.name for found in leaving),
                tuple(dict.fromkeys(found.member.pool for found in leaving)),
                sum(len(found.movable) for found in leaving),
                sum(prices) if len(prices) == len(leaving) else None,
                replaced,
            )
        )
        for found in leaving:
            fleet.enrol(found.at, replace(found.member, deleting=True))
            self._leaving[found.at] = world.clock.now
            world.closed.add(found.at)
            self._placement.taint(found.at, DISRUPTED)

    def _drain(self, at: int) -> None:
        member = self._fleet.members[at]
        pool = self._fleet.pools.get(member.pool)
        spec = member.claim.spec if member.claim else pool.source.spec.template.spec if pool else None
        grace = seconds_or_never(spec.termination_grace_period) if spec and spec.termination_grace_period else None
        PatientDrain(self._world, self._fleet, at, math.inf if grace is None else grace, partial(self._drained, at))

    def _drained(self, at: int, _: bool) -> None:
        world, fleet = self._world, self._fleet
        world.record.log.append(NodeRemoved(world.clock.now, fleet.node(at).name, fleet.members[at].pool))
        fleet.stop(at)
        del self._leaving[at]
        if at in self._kinds:
            self._spare[self._kinds[at]].append(at)
