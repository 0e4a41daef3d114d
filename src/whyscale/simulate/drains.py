"""Empties a node through the Eviction API, which disruption budgets can refuse."""

from collections.abc import Callable, Sequence

from whyscale.cluster.pod import Pod
from whyscale.kube.names import TO_BE_DELETED_TAINT
from whyscale.kube.objects.scheduling import Taint
from whyscale.simulate.record import DrainFailed
from whyscale.simulate.replicas import can_be_evicted
from whyscale.simulate.world import World

_AFTER_TAINT, _RETRY = 5, 10


class Drain:
    """Upstream: core/scaledown/actuation. `done` is told whether it worked, and has the node to stop if it did."""

    taint = Taint(TO_BE_DELETED_TAINT, effect="NoSchedule")

    def __init__(self, world: World, at: int, pods: Sequence[Pod], patience: float, done: Callable[[bool], None]):
        assert world.placement is not None
        self._world, self._placement, self._at, self._done = world, world.placement, at, done
        self.pods = list(pods)
        """Those still to be evicted."""
        self._deadline = world.clock.now + _AFTER_TAINT + patience
        self._placement.taint(at, self.taint)
        world.closed.add(at)
        world.clock.after(_AFTER_TAINT, self._evict)

    def _evict(self) -> None:
        world, refused = self._world, []
        for pod in self.pods:
            if self._placement.node_of.get(pod) != self._at:
                continue
            if refusal := self._refusal(pod):
                refused.append((pod, refusal))
            else:
                world.evict(pod)
        self.pods = [pod for pod, _ in refused]
        if not refused:
            world.clock.after(world.delays.node_stop, self._finish)
        elif world.clock.now + _RETRY < self._deadline:
            world.clock.after(_RETRY, self._evict)
        else:
            self._give_up(*refused[0])

    def _refusal(self, pod: Pod) -> str | None:
        world = self._world
        return world.budgets.refusal_of(pod.shape, world.phase(pod), ready=world.is_ready(pod))

    def _give_up(self, pod: Pod, refusal: str) -> None:
        world = self._world
        world.record.log.append(DrainFailed(world.clock.now, self._placement.table.nodes[self._at].name, pod, refusal))
        world.closed.discard(self._at)
        self._placement.taint(self._at, self.taint, on=False)
        self._done(False)
        world.room_changed(self._at)

    def _finish(self) -> None:
        """Pods that no one thought worth evicting die with the node."""
        for pod in self._placement.pods_on(self._at):
            if can_be_evicted(pod):
                self._world.evict(pod)
        self._placement.taint(self._at, self.taint, on=False)
        self._done(True)
        self._world.node_left(self._at)
