"""Which nodes Cluster Autoscaler finds unneeded, loop after loop. Upstream: core/scaledown/planner."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.drain import DrainRules, Fate
from whyscale.cluster_autoscaler.eligibility import ELIGIBILITY, Candidate, candidate, underutilized
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.cluster_autoscaler.removal import move_pods, rehome
from whyscale.cluster_autoscaler.scale_down import blockers_before_placement, pods_to_move
from whyscale.kube.names import DELETION_CANDIDATE_TAINT, KARPENTER_POOL
from whyscale.kube.objects.meta import Ref
from whyscale.simulate.record import LONG_HOLD
from whyscale.simulate.world import World


class Failed(NamedTuple):
    """A node whose removal failed in simulation is left alone for a while."""

    until: float
    changes: int
    """How many changes the cluster had seen. While it sees no more, the node would only fail again."""


class Planner:
    def __init__(self, world: World, fleet: Fleet, scan_interval: float) -> None:
        self._world, self._fleet, self._scan = world, fleet, scan_interval
        self._recheck = max(1, math.ceil(fleet.flags.unremovable_node_recheck_timeout / scan_interval)) * scan_interval
        self.since: dict[int, float] = {}
        """The unneeded nodes, in order, and when each became so."""
        for at, node in enumerate(world.cluster.nodes):
            if (marked := node.tainted_at(DELETION_CANDIDATE_TAINT)) is not None:
                self.since[at] = min(marked - world.epoch, 0)
        self._failed: dict[int, Failed] = {}
        self._thin: dict[int, Candidate] = {}
        """The nodes under the threshold. Only a node whose pods have changed is measured again."""
        self._stale = set(range(len(world.cluster.nodes)))
        self._explained: set[int] = set()
        self.changes = 0

    def notice(self, at: int | None) -> None:
        self.changes += 1
        if at is not None:
            self._stale.add(at)

    def forget(self, at: int) -> None:
        self.since.pop(at, None)
        self._failed.pop(at, None)
        self._world.record.holds.end(self._world.clock.now, self._ref(at))

    def renew_rules(self) -> None:
        """The drain rules remember their verdicts, which depend on the time and on budgets."""
        world = self._world
        self._fleet.drain = DrainRules(world.cluster, self._fleet.flags, world.unix_now, world.budgets)

    def is_current(self, changes: int) -> bool:
        """Whether a plan made after so many changes would come out the same now."""
        return changes == self.changes and self.next_recheck() > self._world.clock.now

    def next_recheck(self) -> float:
        return min([failed.until for failed in self._failed.values() if failed.changes != self.changes] or [math.inf])

    def plan(self, expected_on: Sequence[int], paused: Callable[[int], bool]) -> bool:
        """Changes the placement, so call it in a trial. Returns whether the next loop could find otherwise.

        `expected_on` are the nodes that the snapshot has given pods which are not really there.
        """
        now, flags, before = self._world.clock.now, self._fleet.flags, self.since
        judge = self._fleet.drain.judge
        self._stale.update(expected_on)
        self._measure()
        self._stale.update(expected_on)
        self._catch_up(now)
        candidates = [found for at in sorted(self._thin) if not paused(at) and (found := self._eligible(at))]
        occupied = {found.at for found in candidates if any(judge(pod).fate is Fate.MOVES for pod in found.pods)}
        candidates.sort(key=lambda found: (found.at in occupied, found.at not in before))
        # Upstream: unneededNodesLimit.
        parallel = flags.max_scale_down_parallelism
        most = min(len(before) + 2 * parallel, parallel * (flags.scale_down_unneeded_time // self._scan + 1))
        self.since, cursor = {}, 0
        for found in candidates:
            if len(self.since) >= most:
                break
            if (moves := self._remove(found, cursor)) is not None:
                self.since[found.at] = before.get(found.at, now)
                cursor = moves[-1][1] + 1 if moves else cursor
        self._world.budgets.forget_promises()
        next_order = sorted(self.since, key=lambda at: (at in occupied, at))
        return len(self.since) >= most > len(before) or list(self.since) != next_order

    def _measure(self) -> None:
        fleet = self._fleet
        for at in sorted(self._stale):
            self._thin.pop(at, None)
            if fleet.placement.present[at] and at in fleet.group_name and KARPENTER_POOL not in fleet.node(at).labels:
                found = candidate(fleet, at, cluster_unhealthy=False)
                if not underutilized(found):
                    self._thin[at] = found
                    continue
            if KARPENTER_POOL not in fleet.node(at).labels:
                self._world.record.holds.end(self._world.clock.now, self._ref(at))
        self._stale.clear()

    def _catch_up(self, now: float) -> None:
        """Rechecks that were slept through failed as before, and each began another wait."""
        for at, failed in list(self._failed.items()):
            until = failed.until + max(0, math.ceil((now - failed.until) / self._recheck)) * self._recheck
            if until > now:
                self._failed[at] = failed._replace(until=until)
            else:
                del self._failed[at]

    def _eligible(self, at: int) -> Candidate | None:
        if at in self._failed or at in self._fleet.not_destinations:
            return None
        found = self._thin[at]
        if blocker := next(filter(None, (test(found) for test in ELIGIBILITY)), None):
            self._hold(at, blocker)
            return None
        return found

    def _remove(self, found: Candidate, cursor: int) -> list[tuple[Pod, int]] | None:
        """Pods moved here from earlier candidates must move again, though they do not count against the threshold."""
        fleet, at, holds = self._fleet, found.at, self._world.record.holds
        found = found._replace(pods=fleet.placement.pods_on(at))
        if blocker := next(blockers_before_placement(found), None):
            ages_out = blocker.pod_reason is PodReason.SYSTEM_POD and blocker.limit != math.inf
            self._fail(at, blocker, final=not ages_out)
            return None
        pods = pods_to_move(found)
        if (moves := move_pods(fleet, at, pods, cursor)) is None:
            self._no_place(at, pods)
            return None
        fleet.withdraw(at)
        holds.end(self._world.clock.now, self._ref(at))
        if self._world.budgets.promise(pods):
            self.renew_rules()
        return moves

    def _no_place(self, at: int, pods: list[Pod]) -> None:
        """Most such holds are too short to be logged, so the refusals are worked out only at the first recheck."""
        holds, node = self._world.record.holds, self._ref(at)
        lasting = holds.continues(node, (Reason.NO_PLACE, None)) or self._recheck >= LONG_HOLD
        unexplained = Blocker(Reason.NO_PLACE, pod=pods[0], crowded_out=True)
        self._fail(at, unexplained, final=lasting)
        if not lasting:
            self._explained.discard(at)
        elif at not in self._explained:
            self._explained.add(at)
            holds.revise(node, next(iter(rehome(self._fleet, at, pods).stranded), unexplained))

    def _fail(self, at: int, blocker: Blocker, *, final: bool) -> None:
        """`final`: time alone changes nothing. Behind other candidates it may have failed for their sake, though."""
        settled = final and not self.since
        self._failed[at] = Failed(self._world.clock.now + self._recheck, self.changes if settled else -1)
        self._hold(at, blocker)

    def _hold(self, at: int, blocker: Blocker) -> None:
        kind = blocker.reason, blocker.pod_reason
        self._world.record.holds.begin(self._world.clock.now, self._ref(at), kind, blocker)

    def _ref(self, at: int) -> Ref:
        return Ref("Node", "", self._fleet.node(at).name)
