"""One run of one cluster under one load."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.explain.analysis import sees_everything
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.hpa import HpaVerdict, judge_hpas
from whyscale.hpa.controller import Controller
from whyscale.hpa.plan import plan_of
from whyscale.hpa.verdict import Why
from whyscale.keda.decision import is_paused
from whyscale.keda.judge import KedaVerdict, judge_scaled_objects
from whyscale.kube.objects.meta import Ref
from whyscale.progress import Progress, silent
from whyscale.scheduler.placement import Placement
from whyscale.simulate.demand import Demand, Given, demands_of, key_of
from whyscale.simulate.hpa_scaler import HpaScaler
from whyscale.simulate.karpenter_scaler import KarpenterLoop
from whyscale.simulate.keda_scaler import KedaScaler, as_served
from whyscale.simulate.node_scaler import ClusterAutoscalerLoop
from whyscale.simulate.patches import as_rewritten
from whyscale.simulate.record import Record, Unscaled
from whyscale.simulate.replicas import model_of
from whyscale.simulate.world import Delays, World

_WORK_BESIDE_NODES, _WORK_TO_TRY_A_NODE = 20, 50
_BROKEN = (Why.NO_TARGET, Why.INVALID_SELECTOR, Why.AMBIGUOUS_SELECTOR)


class Scenario(NamedTuple):
    cluster: Cluster
    hpas: Sequence[HpaVerdict]
    demands: Mapping[Ref, Mapping[str, Demand]]
    """By workload. They are worked out once, so that a changed cluster meets the same load."""
    duration: float
    delays: Delays
    scaled_objects: Sequence[KedaVerdict] = ()

    @property
    def has_nodes(self) -> bool:
        cluster, settings = self.cluster, self.cluster.settings
        return sees_everything(cluster) and bool(cluster.nodes or settings.autoscaler.groups or settings.karpenter)

    def on(self, changed: Cluster) -> "Scenario":
        """The same load on another cluster. Only a metric that is new there is read from it."""
        hpas = [as_rewritten(hpa, self.cluster, changed) for hpa in judge_hpas(changed)]
        other = scenario_of(changed, hpas, {}, self.duration, self.delays)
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
        instants = self.record.instants * (len(self.scenario.cluster.nodes) + _WORK_BESIDE_NODES)
        return instants + self.record.nodes_tried * _WORK_TO_TRY_A_NODE


def scenario_of(
    cluster: Cluster, hpas: Sequence[HpaVerdict], loads: Mapping[Ref, Given], duration: float, delays: Delays
) -> Scenario:
    hpa_of = {verdict.target: verdict for verdict in hpas}
    scaled = [verdict for verdict in judge_scaled_objects(cluster) if _keda_can_act(cluster, verdict)]
    workloads = sorted({*hpa_of, *loads, *(verdict.target for verdict in scaled)})
    demands = {ref: demands_of(cluster, ref, hpa_of.get(ref), loads.get(ref)) for ref in workloads}
    return Scenario(cluster, hpas, demands, duration, delays, scaled)


def run(scenario: Scenario, progress: Progress = silent, *, with_nodes: bool = True) -> Run:
    placement = Placement(scenario.cluster) if with_nodes and scenario.has_nodes else None
    world = World(scenario.cluster, placement, scenario.delays)
    _start_workload_scalers(world, scenario)
    settings = scenario.cluster.settings
    autoscaler = ClusterAutoscalerLoop(world) if placement and has_cluster_autoscaler(settings) else None
    karpenter = KarpenterLoop(world) if placement and settings.karpenter and not settings.karpenter.stopped else None
    world.take_stock()
    while world.clock.advance(scenario.duration):
        world.take_stock()
        progress("Simulating", int(world.clock.now), int(scenario.duration))
    if karpenter:
        karpenter.finish()
    world.record.holds.end_all(scenario.duration)
    world.record.log.sort(key=lambda entry: entry.seconds)
    return Run(scenario, world.record, placement, not any(loop and loop.is_busy for loop in (autoscaler, karpenter)))


def can_act(cluster: Cluster, hpa: HpaVerdict) -> bool:
    return hpa.why not in _BROKEN and hpa.current is not None and model_of(cluster, hpa.target) is not None


def _keda_can_act(cluster: Cluster, verdict: KedaVerdict) -> bool:
    usable = verdict.not_ready is None or is_paused(verdict.scaled)
    return usable and verdict.current is not None and model_of(cluster, verdict.target) is not None


def _start_workload_scalers(world: World, scenario: Scenario) -> None:
    """A workload's scaler listens on `Replicas.on_change`, runs on a `Loop` of its own, and calls `World.scale`."""
    cluster, unscaled = scenario.cluster, world.record.unscaled
    controller = Controller.of(cluster.settings.kubernetes, cluster.settings.hpa)
    served = dict(scenario.demands)
    scaled = [verdict for verdict in scenario.scaled_objects if verdict.target in served]
    for keda in scaled:
        served[keda.target] = as_served(keda, served[keda.target], controller.flags.sync_period)
        KedaScaler(world, world.follow(keda.target, keda.current or 0), keda, served[keda.target])
    deleted = {keda.hpa for keda in scaled if is_paused(keda.scaled)}
    for verdict in (verdict for verdict in scenario.hpas if verdict.ref not in deleted):
        demands = served.get(verdict.target, {})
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
