"""One run of one cluster under one load."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from whyscale.cluster.cluster import Cluster
from whyscale.explain.analysis import sees_everything
from whyscale.hpa import HpaVerdict, judge_hpas
from whyscale.hpa.controller import Controller
from whyscale.hpa.plan import plan_of
from whyscale.hpa.verdict import Why
from whyscale.kube.objects.meta import Ref
from whyscale.progress import Progress, silent
from whyscale.scheduler.placement import Placement
from whyscale.simulate.demand import Demand, Given, demands_of, key_of
from whyscale.simulate.hpa_scaler import HpaScaler
from whyscale.simulate.node_scaler import ClusterAutoscalerLoop
from whyscale.simulate.record import Record, Unscaled
from whyscale.simulate.replicas import model_of
from whyscale.simulate.world import Delays, World

_WORK_BESIDE_NODES = 20
_BROKEN = (Why.NO_TARGET, Why.INVALID_SELECTOR, Why.AMBIGUOUS_SELECTOR)


class NodeScaler(Protocol):
    """Listens on `World.on_change`, runs on a `Loop` of its own, and tells the world of nodes that come and go."""

    @property
    def is_busy(self) -> bool:
        """It has begun something, or is waiting to."""


NODE_SCALERS: tuple[Callable[[World], NodeScaler], ...] = (ClusterAutoscalerLoop,)


class Scenario(NamedTuple):
    cluster: Cluster
    hpas: Sequence[HpaVerdict]
    demands: Mapping[Ref, Mapping[str, Demand]]
    """By workload. They are worked out once, so that a changed cluster meets the same load."""
    duration: float
    delays: Delays

    @property
    def has_nodes(self) -> bool:
        cluster = self.cluster
        return sees_everything(cluster) and bool(cluster.nodes or cluster.settings.autoscaler.groups)

    def on(self, changed: Cluster) -> "Scenario":
        """The same load on another cluster. Only a metric that is new there is read from it."""
        other = scenario_of(changed, judge_hpas(changed), {}, self.duration, self.delays)
        demands = {ref: {**other.demands.get(ref, {}), **known} for ref, known in self.demands.items()}
        return other._replace(demands={**other.demands, **demands})


class Run(NamedTuple):
    scenario: Scenario
    record: Record
    placement: Placement | None
    """As it is at the end."""
    at_rest: bool

    @property
    def work(self) -> int:
        """Roughly in proportion to the time that it took, and the same on any machine."""
        return self.record.instants * (len(self.scenario.cluster.nodes) + _WORK_BESIDE_NODES)


def scenario_of(
    cluster: Cluster, hpas: Sequence[HpaVerdict], loads: Mapping[Ref, Given], duration: float, delays: Delays
) -> Scenario:
    hpa_of = {verdict.target: verdict for verdict in hpas}
    demands = {ref: demands_of(cluster, ref, hpa_of.get(ref), loads.get(ref)) for ref in sorted({*hpa_of, *loads})}
    return Scenario(cluster, hpas, demands, duration, delays)


def run(scenario: Scenario, progress: Progress = silent, *, with_nodes: bool = True) -> Run:
    placement = Placement(scenario.cluster) if with_nodes and scenario.has_nodes else None
    world = World(scenario.cluster, placement, scenario.delays)
    _start_workload_scalers(world, scenario)
    node_scalers = [start(world) for start in NODE_SCALERS] if placement else []
    world.take_stock()
    while world.clock.advance(scenario.duration):
        world.take_stock()
        progress("Simulating", int(world.clock.now), int(scenario.duration))
    world.record.holds.end_all(scenario.duration)
    world.record.log.sort(key=lambda entry: entry.seconds)
    return Run(scenario, world.record, placement, not any(scaler.is_busy for scaler in node_scalers))


def can_act(cluster: Cluster, hpa: HpaVerdict) -> bool:
    return hpa.why not in _BROKEN and hpa.current is not None and model_of(cluster, hpa.target) is not None


def _start_workload_scalers(world: World, scenario: Scenario) -> None:
    """A workload's scaler listens on `Replicas.on_change`, runs on a `Loop` of its own, and calls `World.scale`."""
    cluster, unscaled = scenario.cluster, world.record.unscaled
    controller = Controller.of(cluster.settings.kubernetes, cluster.settings.hpa)
    for verdict in scenario.hpas:
        demands = scenario.demands.get(verdict.target, {})
        unknown = tuple(key_of(m.spec) for m in verdict.metrics if key_of(m.spec) not in demands and not m.failure)
        if not can_act(cluster, verdict):
            unscaled.append(Unscaled(verdict.ref, "broken" if verdict.why in _BROKEN else "no-pods"))
        else:
            replicas = world.follow(verdict.target, verdict.current or 0)
            HpaScaler(world, replicas, verdict, plan_of(verdict.hpa.spec, controller), demands)
            if unknown:
                whole = len(unknown) == len(verdict.metrics)
                unscaled.append(Unscaled(verdict.ref, "no-usage" if whole else "some-usage", unknown))
    for ref in scenario.demands:
        if ref not in world.record.workloads and (replicas := world.replicas_of(ref)).model:
            workload = cluster.workloads.get(ref)
            scalable = workload and workload.spec.replicas is not None
            world.follow(ref, workload.replicas if workload and scalable else replicas.spec)
