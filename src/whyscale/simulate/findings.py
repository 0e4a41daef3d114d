"""What goes wrong only over time."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import ClassVar, NamedTuple

import msgspec

from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.timers import Cooldown
from whyscale.explain.findings.silencing import silences
from whyscale.karpenter.candidates import Method
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.node_table import positions
from whyscale.scheduler.scoring.node_resources import allocatable
from whyscale.simulate.record import EXPIRED, Disrupted, DrainBegan, Hold, NodesOrdered, Record, Rescaled, Sync, Waiting
from whyscale.simulate.run import Run
from whyscale.simulate.series import Series
from whyscale.simulate.shapes import HOUR, MINUTE

_SOON = HOUR
"""Undoing a removal within this time is a flap."""
_REPLICAS_SOON = 20 * MINUTE
_FLAPS = 3
_STARVED = 30 * MINUTE
_PEAK = 1.25
_MANY = 0.1


class Trouble(msgspec.Struct, frozen=True, kw_only=True):
    """A finding of a run. Each code is a subclass that adds its evidence."""

    code: ClassVar[str]
    subjects: tuple[Ref, ...]
    nodes: tuple[str, ...] = ()


class Cycle(NamedTuple):
    low: int
    high: int
    times: int
    period: float


class NodeFlapping(Trouble, frozen=True, kw_only=True):
    code = "node-flapping"
    cycle: Cycle
    back_after: float
    tipped_by: Waiting
    rescale: Sync | None
    """The HPA's decision that made the pod."""


class ReplicaFlapping(Trouble, frozen=True, kw_only=True):
    code = "replica-flapping"
    cycle: Cycle
    back_after: float
    up: Sync
    down: Sync


class ScaleDownStarved(Trouble, frozen=True, kw_only=True):
    code = "scale-down-starved"
    hold: Hold
    scale_ups: int
    delay: float


class FragmentedAfterPeak(Trouble, frozen=True, kw_only=True):
    code = "fragmented-after-peak"
    start: int
    peak: int
    end: int
    fill: float
    blockers: tuple[Blocker, ...]
    """One for each of `nodes`, which end under the threshold."""


def find(run: Run) -> list[Trouble]:
    found = [*node_flapping(run.record), *starved(run), *fragmented(run), *replica_flapping(run.record)]
    cluster = run.scenario.cluster
    return [trouble for trouble in found if not any(silences(cluster, trouble.code, ref) for ref in trouble.subjects)]


def node_flapping(record: Record) -> Iterator[NodeFlapping]:
    removed: dict[str, float] = {}
    rescaled: dict[Ref, Sync] = {}
    flaps: dict[str, list[tuple[NodesOrdered, float, Waiting, Sync | None]]] = defaultdict(list)
    for entry in record.log:
        if isinstance(entry, Rescaled):
            rescaled[entry.workload] = entry.sync
        elif isinstance(entry, DrainBegan):
            removed[entry.group] = entry.seconds
        elif isinstance(entry, Disrupted) and entry.cause not in (EXPIRED, Method.DRIFTED):
            removed |= dict.fromkeys(entry.pools, entry.seconds)
        elif isinstance(entry, NodesOrdered) and entry.first and entry.group in removed:
            gap = entry.seconds - removed.pop(entry.group)
            if gap <= _SOON:
                sync = rescaled.get(entry.first.pod.workload) if entry.first.replica else None
                flaps[entry.group].append((entry, gap, entry.first, sync))
    for found in (flaps[group] for group in sorted(flaps)):
        times = [order.seconds for order, *_ in found]
        if len(found) < 2 or (period := _period(times)) > 3 * _SOON:
            continue
        tips = Counter((first.pod.workload, first.replica) for _, _, first, _ in found)
        order, _, first, sync = max(found, key=lambda flap: tips[flap[2].pod.workload, flap[2].replica])
        low, peak = record.nodes.at(order.seconds), _peak(record.nodes, order.seconds, period)
        yield NodeFlapping(
            subjects=(order.pool, first.pod.workload),
            cycle=Cycle(low, max(low + len(order.nodes), peak), len(found), period),
            back_after=median(flap[1] for flap in found),
            tipped_by=first,
            rescale=sync,
        )


def replica_flapping(record: Record) -> Iterator[ReplicaFlapping]:
    by_workload: dict[Ref, list[Rescaled]] = defaultdict(list)
    for entry in record.log:
        if isinstance(entry, Rescaled):
            by_workload[entry.workload].append(entry)
    for workload, rescales in sorted(by_workload.items()):
        flaps = [
            (down, up)
            for down, up in pairwise(rescales)
            if not _rises(down) and _rises(up) and up.seconds - down.seconds <= _REPLICAS_SOON
        ]
        if len(flaps) < _FLAPS or (period := _period([up.seconds for _, up in flaps])) > _SOON:
            continue
        lows = Counter(up.sync.replicas for _, up in flaps)
        down, up = max(flaps, key=lambda flap: lows[flap[1].sync.replicas])
        peak = _peak(record.workloads[workload].replicas, up.seconds, period)
        yield ReplicaFlapping(
            subjects=(workload, up.sync.hpa),
            cycle=Cycle(up.sync.replicas, max(down.sync.replicas, peak), len(flaps), period),
            back_after=median(up.seconds - down.seconds for down, up in flaps),
            up=up.sync,
            down=down.sync,
        )


def _peak(counts: Series[int], start: float, period: float) -> int:
    """Of one cycle, which may climb in several steps."""
    return max(counts.values[bisect_right(counts.seconds, start) - 1 : bisect_right(counts.seconds, start + period)])


def _rises(entry: Rescaled) -> bool:
    return entry.sync.decision.desired > entry.sync.replicas


def _period(times: Sequence[float]) -> float:
    return median(later - earlier for earlier, later in pairwise(times))


def starved(run: Run) -> Iterator[ScaleDownStarved]:
    log = run.record.log
    holds = [entry for entry in log if isinstance(entry, Hold) and isinstance(entry.reason, Cooldown)]
    longest = max(holds, key=lambda hold: hold.until - hold.seconds, default=None)
    if longest is None or longest.until - longest.seconds < _STARVED:
        return
    orders = [e for e in log if isinstance(e, NodesOrdered) and longest.seconds <= e.seconds <= longest.until]
    orders = [order for order in orders if not order.types]
    if orders:
        yield ScaleDownStarved(
            subjects=tuple(sorted({order.pool for order in orders})),
            hold=longest,
            scale_ups=len(orders),
            delay=run.scenario.cluster.settings.autoscaler.flags.scale_down_delay_after_add,
        )


def fragmented(run: Run) -> Iterator[FragmentedAfterPeak]:
    """The replicas have fallen back from a peak, and the nodes have come to rest without following them."""
    record, placement = run.record, run.placement
    series = {ref: counts.replicas.values for ref, counts in record.workloads.items()}
    fallen = {ref for ref, values in series.items() if max(values) > _PEAK * values[-1]}
    if not (placement and fallen and run.at_rest and max(record.nodes.values) > record.nodes.values[0]):
        return
    held = {
        name: blocker
        for name, blocker in record.holds.last_blockers.items()
        if blocker.reason is Reason.BLOCKED_BY_POD and blocker.pod and blocker.pod.workload in fallen
    }
    nodes = record.nodes.values
    left_behind = nodes[-1] > nodes[0] and all(values[-1] <= values[0] for values in series.values())
    if len(held) < max(2, _MANY * nodes[-1]) and not left_behind:
        return
    present = positions(placement.present)
    fill = max(
        1 - int(placement.free(resource)[present].sum()) / (int(allocatable(placement, resource)[present].sum()) or 1)
        for resource in (CPU, MEMORY)
    )
    blamed = {blocker.pod.workload for blocker in held.values() if blocker.pod} or fallen
    yield FragmentedAfterPeak(
        subjects=tuple(sorted(blamed)),
        nodes=tuple(sorted(held)),
        start=nodes[0],
        peak=max(nodes),
        end=nodes[-1],
        fill=fill,
        blockers=tuple(held[name] for name in sorted(held)),
    )
