"""The cluster as it changes: workload controllers, the scheduler and kubelets. The scalers act on it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.scale_in import Standing, scale_in_order
from whyscale.cluster.shape import Shape
from whyscale.cluster_autoscaler.drain import is_long_terminating
from whyscale.kube.objects.meta import Ref
from whyscale.kube.times import unix
from whyscale.scheduler.fit import refusals
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.scoring import choose_node
from whyscale.simulate.budgets import LiveBudgets
from whyscale.simulate.clock import Clock, Turn
from whyscale.simulate.preemption import Preemption
from whyscale.simulate.record import Counts, Lifetime, Preempted, Record, Waiting
from whyscale.simulate.replicas import Life, Replicas, reborn
from whyscale.simulate.series import Series
from whyscale.simulate.squeeze import fitting_request

_STUCK_AFTER = 600
"""A pod that has been on a node this long at the start and is not ready is taken to stay so."""


class Delays(NamedTuple):
    """Seconds that no object states."""

    pod_start: float = 30
    """From binding to ready."""
    node_boot: float = 120
    """From the order to ready."""
    node_stop: float = 30
    """From the last eviction until the node is gone."""
    sample_window: float = 15
    """The span of a CPU sample. The HPA distrusts one that began before its pod was ready."""


class World:
    """Without a placement there are no nodes to run out of: every pod starts."""

    def __init__(self, cluster: Cluster, placement: Placement | None, delays: Delays) -> None:
        self.cluster, self.placement, self.delays = cluster, placement, delays
        self.clock, self.record = Clock(), Record()
        self.epoch = cluster.settings.now
        self.budgets = LiveBudgets(cluster.budgets if placement else ())
        self.pending: dict[Pod, None] = {}
        self.closed: set[int] = set()
        """Nodes that are starting or draining, and take no pod whatever it tolerates."""
        self.on_change: list[Callable[[int | None], None]] = []
        """Told of the node whose pods changed, or of None for a change to pending pods or budgets."""
        self._workloads: dict[Ref, Replicas] = {}
        self._changed: dict[Replicas, None] = {}
        self._nodes: dict[int, Lifetime] = {}
        self._node_count = len(cluster.nodes)
        self._counted_early: set[int] = set()
        self._scheduling = False
        self._preemption = Preemption(placement) if placement else None
        if placement:
            self._nodes = {at: Lifetime(node, 0) for at, node in enumerate(cluster.nodes)}
            self.record.lifetimes += self._nodes.values()
            for ref, pods in cluster.pods_of.items():
                if not all(pod.node and pod.ready and not pod.shape.terminating for pod in pods):
                    self.replicas_of(ref)

    @property
    def unix_now(self) -> float:
        return self.epoch + self.clock.now

    def replicas_of(self, ref: Ref) -> Replicas:
        """A workload that nothing has touched is just as the cluster has it, so it is taken up only when needed."""
        if ref not in self._workloads:
            replicas = self._workloads[ref] = Replicas(self.cluster, ref)
            for pod in self.cluster.pods_of.get(ref, ()):
                self._adopt(replicas, pod)
            replicas.spec = len(replicas.pods)
        return self._workloads[ref]

    def follow(self, ref: Ref, spec: int) -> Replicas:
        """Records the workload's counts from now on. Where no pods were captured, they are taken to be ready."""
        replicas = self.replicas_of(ref)
        if not self.placement and not replicas.pods:
            for _ in range(spec):
                self._enrol(replicas, replicas.another(self.epoch), Life(None, 0, 0, "Running"))
        replicas.spec = spec
        self.record.workloads[ref] = Counts(Series([], []), Series([], []))
        self._changed[replicas] = None
        self.clock.after(0, self.scale, replicas, spec)
        return replicas

    def scale(self, replicas: Replicas, count: int) -> None:
        if replicas.model:
            self.budgets.change(replicas.model.shape, expected=count - replicas.spec)
        replicas.spec = count
        self._changed[replicas] = None
        for number in range(len(replicas.pods) + 1, count + 1):
            self._create(replicas, replicas.another(self.unix_now), number)
        if (excess := len(replicas.pods) - count) > 0:
            where: Callable[[Pod], int | None] = self.placement.node_of.get if self.placement else lambda _: 0
            standings = [Standing(pod, where(pod), life.phase, life.ready_since) for pod, life in replicas.pods.items()]
            for pod in scale_in_order(standings, self.unix_now)[:excess]:
                self._delete(replicas, pod)

    def is_ready(self, pod: Pod) -> bool:
        life = self.replicas_of(pod.workload).pods.get(pod)
        return life is not None and life.ready_since is not None

    def phase(self, pod: Pod) -> str:
        return self.replicas_of(pod.workload).pods[pod].phase

    def started(self, pod: Pod) -> float | None:
        life = self._workloads[pod.workload].pods.get(pod) if pod.workload in self._workloads else None
        return life.started if life else unix(pod.source.status.start_time)

    def evict(self, pod: Pod) -> None:
        """Its controller, if it has one, makes another at once."""
        replicas = self.replicas_of(pod.workload)
        self.record.evictions += 1
        self._delete(replicas, pod)
        if pod.shape.controller:
            self._create(replicas, replicas.replacement(pod, self.unix_now), None)

    def waiting(self, pod: Pod) -> Waiting:
        assert self.placement is not None
        siblings = self.replicas_of(pod.workload).pods
        refused = tuple(refusals(self.placement, pod.shape, self._open_nodes()))
        return Waiting(pod, siblings[pod].number, refused, fitting_request(self.placement, pod, siblings, refused))

    def node_ordered(self, at: int) -> None:
        assert self.placement is not None
        self._nodes[at] = Lifetime(self.placement.table.nodes[at], self.clock.now)
        self.record.lifetimes.append(self._nodes[at])

    def node_arrived(self, at: int) -> None:
        self._node_count += at not in self._counted_early
        self._counted_early.discard(at)
        self.room_changed(at)

    def node_moved(self, at: int, to: int) -> None:
        """A node that is there but has yet to arrive takes another position."""
        self._nodes[to] = self._nodes.pop(at)
        self._counted_early.add(to)

    def node_left(self, at: int) -> None:
        self._node_count -= 1
        self._nodes.pop(at).end = self.clock.now
        self.closed.discard(at)
        self.room_changed(at)

    def room_changed(self, at: int | None) -> None:
        for tell in self.on_change:
            tell(at)
        if self.pending and not self._scheduling:
            self._scheduling = True
            self.clock.at(self.clock.now, Turn.SCHEDULER, self._schedule)

    def take_stock(self) -> None:
        now, record = self.clock.now, self.record
        record.instants += 1
        record.nodes.note(now, self._node_count)
        record.pending.note(now, len(self.pending))
        for replicas in self._changed:
            if counts := record.workloads.get(replicas.ref):
                counts.replicas.note(now, replicas.spec)
                counts.ready.note(now, replicas.ready_count)
        self._changed.clear()

    def _adopt(self, replicas: Replicas, pod: Pod) -> None:
        """A pod that is terminating at the start goes at once, unless it is long overdue and so stuck."""
        if pod.shape.terminating:
            stuck = is_long_terminating(pod, self.cluster.settings.autoscaler.version, self.epoch)
            if self.placement and pod in self.placement.node_of and not stuck:
                self.placement.remove(pod)
        elif pod.node is None:
            self._create(replicas, reborn(pod, pod.name, pod.created), None)
        else:
            started = unix(pod.source.status.start_time) or pod.created or 0
            self._enrol(replicas, pod, Life(None, started, Standing.of(pod).ready_since, pod.phase))
            if not pod.ready and self.epoch - started < _STUCK_AFTER:
                self.clock.after(max(started + self.delays.pod_start - self.epoch, 0), self._ready, replicas, pod)

    def _enrol(self, replicas: Replicas, pod: Pod, life: Life) -> None:
        replicas.pods[pod] = life
        replicas.count(pod, life, 1)
        self._touch(replicas)

    def _create(self, replicas: Replicas, pod: Pod, number: int | None) -> None:
        self._enrol(replicas, pod, Life(number))
        if self.placement:
            self.pending[pod] = None
            self.room_changed(None)
        else:
            self._start(replicas, pod)

    def _delete(self, replicas: Replicas, pod: Pod) -> None:
        life = replicas.pods.pop(pod)
        replicas.just_ready.pop(pod, None)
        replicas.count(pod, life, -1)
        self._touch(replicas)
        if self.placement:
            if life.ready_since is not None:
                self.budgets.change(pod.shape, healthy=-1)
            if (at := self.placement.node_of.get(pod)) is not None:
                self.placement.remove(pod)
            self.pending.pop(pod, None)
            self.room_changed(at)

    def _start(self, replicas: Replicas, pod: Pod) -> None:
        replicas.pods[pod].started = self.unix_now
        self.clock.after(self.delays.pod_start, self._ready, replicas, pod)

    def _ready(self, replicas: Replicas, pod: Pod) -> None:
        if (life := replicas.pods.get(pod)) is None:
            return
        replicas.count(pod, life, -1)
        life.ready_since, life.phase = self.unix_now, "Running"
        replicas.count(pod, life, 1)
        replicas.just_ready[pod] = life
        self._touch(replicas)
        if self.budgets.change(pod.shape, healthy=1):
            for tell in self.on_change:
                tell(None)

    def _touch(self, replicas: Replicas) -> None:
        self._changed[replicas] = None
        for tell in replicas.on_change:
            tell()

    def _open_nodes(self) -> Mask | None:
        assert self.placement is not None
        return self.placement.present & ~self.placement.table.only(self.closed) if self.closed else None

    def _schedule(self) -> None:
        """By priority, then by age. Goes round again while one pod's arrival might admit another."""
        while self._bind_all(sorted(self.pending, key=lambda pod: -pod.shape.priority)) and self.pending:
            pass
        self._scheduling = False

    def _bind_all(self, pods: Iterable[Pod]) -> bool:
        placement, among, bound = self.placement, self._open_nodes(), False
        assert placement is not None
        hopeless: set[Shape] = set()
        for pod in pods:
            if pod.shape in hopeless or pod.shape.spec.scheduling_gates:
                continue
            at = choose_node(placement, pod.shape, among=among)
            if at is None and (at := self._preempt(pod, among)) is None:
                hopeless.add(pod.shape)
                continue
            placement.add(pod, at)
            del self.pending[pod]
            self._start(self.replicas_of(pod.workload), pod)
            self.room_changed(at)
            bound = True
        return bound

    def _preempt(self, pod: Pod, among: Mask | None) -> int | None:
        assert self.placement is not None and self._preemption is not None
        if (found := self._preemption.room_for(pod.shape, among)) is None:
            return None
        at, victims = found
        self.record.log.append(Preempted(self.clock.now, pod, self.placement.table.nodes[at].name, tuple(victims)))
        for victim in victims:
            self.evict(victim)
        return at
