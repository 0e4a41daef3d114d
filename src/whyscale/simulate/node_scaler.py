"""Cluster Autoscaler at work: its loop, its timers, and a cloud that takes a while. Upstream: RunOnce."""

import math
from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import Activity, NodeGroup
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.eligibility import above_minimum, candidate
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.readiness import Readiness
from whyscale.cluster_autoscaler.scale_down import blockers_after_placement, pods_to_move
from whyscale.cluster_autoscaler.scale_up import ScaleUp, plan_scale_up
from whyscale.cluster_autoscaler.timers import Cooldown, cooldown, unneeded_time
from whyscale.cluster_autoscaler.triage import Outcome, begin_loop, place_where_they_fit
from whyscale.kube.names import DELETION_CANDIDATE_TAINT
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scheduling import Taint
from whyscale.simulate.clock import Loop, Turn
from whyscale.simulate.drains import Drain
from whyscale.simulate.record import DrainBegan, NodeReady, NodeRemoved, NodesOrdered, Unhelped
from whyscale.simulate.unneeded import Planner
from whyscale.simulate.world import World

SCALE_DOWN = Ref("ClusterAutoscaler", "", "scale-down")

_SOFT_TAINT = Taint(DELETION_CANDIDATE_TAINT, effect="PreferNoSchedule")
_SOFT_TAINTS_A_LOOP = 10
_SPARE_POSITIONS = 4
"""Every filter is prepared again when the table of nodes grows, so it grows by several at a time."""
_HELPED = (Outcome.TRIGGERS_SCALE_UP, Outcome.AWAITS_LATER_LOOP, Outcome.FITS_UPCOMING_NODE, Outcome.TOO_NEW)


class ClusterAutoscalerLoop:
    def __init__(self, world: World) -> None:
        assert world.placement is not None
        self._world, self._placement = world, world.placement
        self._fleet = fleet = Fleet(world.placement)
        self._loop = Loop(world.clock, fleet.flags.scan_interval, Turn.NODE_SCALER, self._run_once)
        self._planner = Planner(world, fleet, self._loop.period)
        self._activity = {"": fleet.autoscaler.activity}
        """For the cluster, and by group for when delays are local."""
        self._activity |= {name: Activity(last_scale_up=group.last_scale_up) for name, group in fleet.groups.items()}
        self._spare: dict[str, list[int]] = defaultdict(list)
        self._booting: dict[int, None] = {}
        self._drains: dict[int, tuple[Drain, bool]] = {}
        """Each deletion under way, and whether its node had pods to move."""
        self._soft_tainted: dict[int, None] = {}
        self._unhelped: dict[Ref, None] = {}
        self._planned: int | None = None
        """How many changes the last plan had seen, if it still stands."""
        self._next_due = math.inf
        cutoff = fleet.flags.expendable_pods_priority_cutoff
        self._has_expendable = any(pod.shape.priority < cutoff for pod in world.cluster.pods)
        world.on_change.append(self._notice)
        world.clock.after(0, self._take_over)
        self._loop.wake()

    @property
    def is_busy(self) -> bool:
        waiting = self._next_due < math.inf or (self._planner.since and self._cooldown(""))
        return bool(self._booting or self._drains or waiting)

    def _notice(self, at: int | None) -> None:
        self._planner.notice(at)
        self._loop.wake()

    def _take_over(self) -> None:
        """Finishes what the real autoscaler had begun. A node that is starting is replaced by its group's template."""
        fleet = self._fleet
        for at in list(fleet.not_destinations):
            self._delete(at, None)
        for group in fleet.groups.values():
            if fleet.template(group):
                members = [self._placement.table.index[name] for name in group.nodes]
                starting = [at for at in members if fleet.readiness[at] is Readiness.NOT_STARTED]
                for at in starting:
                    Drain(self._world, at, (), 0, partial(self._replaced, at))
                self._boot(group, max(group.target or 0, len(members)) - len(members) + len(starting))

    def _replaced(self, at: int, _: bool) -> None:
        self._fleet.stop(at)
        self._world.record.log.append(
            NodeRemoved(self._world.clock.now, self._fleet.node(at).name, self._fleet.group_name[at])
        )

    def _run_once(self) -> None:
        fleet, planner = self._fleet, self._planner
        local = fleet.flags.scale_down_delay_type_local
        planner.renew_rules()
        if self._planned is None or local or not planner.is_current(self._planned):
            self._planned = planner.changes if self._plan() else None
        cooling = None if local else self._cooldown("")
        self._next_due = self._scale_down(cooling)
        marks = not cooling or fleet.version in ClusterAutoscaler.SOFT_TAINTS_DURING_COOLDOWN
        if (marks and self._update_soft_taints()) or self._planned is None:
            self._loop.wake()
        pauses = map(self._cooldown, fleet.groups) if local else [cooling] * bool(planner.since or self._soft_tainted)
        ends = [pause.until - self._world.epoch for pause in pauses if pause]
        self._loop.wake(min([self._next_due, planner.next_recheck(), *ends]))

    def _plan(self) -> bool:
        """Scales up, and finds the unneeded nodes. Returns whether doing so again would change nothing."""
        with self._placement.trial():
            expected_on, outcomes, scale_up = self._snapshot()
            if unhealthy := self._fleet.is_unhealthy():
                self._planner.since = {}
            unsettled = not unhealthy and self._planner.plan(expected_on, self._paused)
        self._note_unhelped(outcomes, scale_up)
        self._scale_up(scale_up)
        return not (unsettled or scale_up.added or Outcome.TOO_NEW in outcomes.values())

    def _snapshot(self) -> tuple[list[int], dict[Pod, Outcome], ScaleUp]:
        """Adds to the placement what the autoscaler expects: upcoming nodes, and the pods that will land."""
        fleet, placement, pending = self._fleet, self._placement, list(self._world.pending)
        leaving = [pod for drain, _ in self._drains.values() for pod in drain.pods if pod in placement.node_of]
        for pod in leaving:
            placement.remove(pod)
        place_where_they_fit(fleet, leaving)
        outcomes: dict[Pod, Outcome] = {}
        to_help: list[Pod] = []
        if pending or self._has_expendable:
            for at in self._booting:
                fleet.start(at, Readiness.NOT_STARTED)
            to_help, outcomes = begin_loop(fleet, [pod for pod in pending if not pod.shape.spec.scheduling_gates])
        scale_up = plan_scale_up(fleet, to_help)
        landed = [placement.node_of[pod] for pod in (*leaving, *pending) if pod in placement.node_of]
        return landed, outcomes | scale_up.outcomes, scale_up

    def _scale_up(self, plan: ScaleUp) -> None:
        world = self._world
        helped = [pod for pod, outcome in plan.outcomes.items() if outcome is Outcome.TRIGGERS_SCALE_UP]
        first = world.waiting(helped[0]) if helped else None
        for name, count in plan.added.items():
            group = self._fleet.groups[name]
            self._fleet.resize(group, count)
            nodes = tuple(self._fleet.node(at).name for at in self._boot(group, count))
            world.record.log.append(NodesOrdered(world.clock.now, name, nodes, len(helped), first, plan.equally_likely))
            self._did(name, last_scale_up=world.unix_now)

    def _boot(self, group: NodeGroup, count: int) -> list[int]:
        spare = self._spare[group.name]
        if count > len(spare):
            spare += self._fleet.reserve(group, count - len(spare) + _SPARE_POSITIONS)
        positions, spare[:count] = spare[:count], []
        for at in positions:
            self._booting[at] = None
            self._world.node_ordered(at)
            self._world.clock.after(self._world.delays.node_boot, self._arrive, at)
        return positions

    def _arrive(self, at: int) -> None:
        del self._booting[at]
        self._fleet.start(at)
        self._world.record.log.append(NodeReady(self._world.clock.now, self._fleet.node(at).name))
        self._world.node_arrived(at)

    def _note_unhelped(self, outcomes: dict[Pod, Outcome], plan: ScaleUp) -> None:
        world, holds = self._world, self._world.record.holds
        stuck = {pod.workload: pod for pod, outcome in reversed(outcomes.items()) if outcome not in _HELPED}
        for workload in [workload for workload in self._unhelped if workload not in stuck]:
            holds.end(world.clock.now, workload)
        for workload, pod in stuck.items():
            if not holds.continues(workload, outcomes[pod]):
                reason = Unhelped(world.waiting(pod), outcomes[pod], plan.fits.get(pod.shape, {}))
                holds.begin(world.clock.now, workload, outcomes[pod], reason)
        self._unhelped = dict.fromkeys(stuck)

    def _cooldown(self, name: str) -> Cooldown | None:
        return cooldown(self._activity[name], self._fleet.flags, self._world.unix_now)

    def _paused(self, at: int) -> bool:
        return self._fleet.flags.scale_down_delay_type_local and self._cooldown(self._fleet.group_name[at]) is not None

    def _did(self, group: str, **when: float) -> None:
        for name in ("", group):
            self._activity[name] = replace(self._activity[name], **when)

    def _scale_down(self, cooling: Cooldown | None) -> float:
        """Upstream: RemovableAt, then CropNodes. Returns when the next unneeded node falls due."""
        fleet, now, flags = self._fleet, self._world.clock.now, self._fleet.flags
        due_at = {at: since + unneeded_time(fleet, at) for at, since in self._planner.since.items()}
        due = [at for at, time in due_at.items() if time < now and not self._paused(at)]
        if due and cooling:
            self._world.record.holds.begin(now, SCALE_DOWN, cooling.after, cooling)
        else:
            self._world.record.holds.end(now, SCALE_DOWN)
        for at in [] if cooling else due:
            if len(self._drains) >= flags.max_scale_down_parallelism:
                break
            found = candidate(fleet, at, cluster_unhealthy=False)
            draining = sum(had_pods for _, had_pods in self._drains.values())
            if not (self._to_evict(at) and draining >= flags.max_drain_parallelism) and not (
                above_minimum(found) or any(blockers_after_placement(found))
            ):
                self._delete(at, now - self._planner.since[at])
        return min([time + self._loop.period / 2 for time in due_at.values() if time >= now], default=math.inf)

    def _to_evict(self, at: int) -> list[Pod]:
        cutoff = self._fleet.flags.expendable_pods_priority_cutoff
        pods = pods_to_move(candidate(self._fleet, at, cluster_unhealthy=False))
        return [pod for pod in pods if pod.shape.priority >= cutoff]

    def _delete(self, at: int, unneeded_for: float | None) -> None:
        fleet, world, pods = self._fleet, self._world, self._to_evict(at)
        name, used = fleet.group_name.get(at, ""), candidate(fleet, at, cluster_unhealthy=False).utilization
        world.record.log.append(DrainBegan(world.clock.now, fleet.node(at).name, name, len(pods), used, unneeded_for))
        fleet.begin_deleting(at)
        self._planner.forget(at)
        self._did(name, last_scale_down=world.unix_now)
        drain = Drain(world, at, pods, fleet.flags.max_pod_eviction_time, partial(self._drained, at))
        self._drains[at] = drain, bool(pods)
        world.room_changed(at)

    def _drained(self, at: int, worked: bool) -> None:
        fleet = self._fleet
        del self._drains[at]
        fleet.end_deleting(at, removed=worked)
        if not worked:
            return
        name = fleet.group_name.get(at, "")
        self._world.record.log.append(NodeRemoved(self._world.clock.now, fleet.node(at).name, name))
        self._soft_taint(at, on=False)
        if at >= len(self._world.cluster.nodes):
            self._spare[name].append(at)

    def _update_soft_taints(self) -> bool:
        """Returns whether some changes are left for the next loop."""
        unneeded = self._planner.since
        changes = [at for at in self._soft_tainted if at not in unneeded and at not in self._drains]
        changes += [at for at in unneeded if at not in self._soft_tainted]
        for at in changes[:_SOFT_TAINTS_A_LOOP]:
            self._soft_taint(at, on=at in unneeded)
        return len(changes) > _SOFT_TAINTS_A_LOOP

    def _soft_taint(self, at: int, *, on: bool) -> None:
        self._placement.taint(at, _SOFT_TAINT, on=on)
        if on:
            self._soft_tainted[at] = None
        else:
            self._soft_tainted.pop(at, None)
