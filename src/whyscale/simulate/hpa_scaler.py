"""One HPA at work: it reads the modelled load at each sync and remembers what it recommended."""

import math
from collections.abc import Mapping, Sequence

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.hpa.calculator import Scale, propose
from whyscale.hpa.memory import Memory
from whyscale.hpa.plan import Plan
from whyscale.hpa.pods import requests_of
from whyscale.hpa.reconcile import Decision, reconcile
from whyscale.hpa.verdict import Failure, Fault, HpaVerdict, Like, Load, MetricSpec, Proposal, Why
from whyscale.keda.decision import fallback_replicas
from whyscale.kube.quantity import CPU, milli
from whyscale.simulate.clock import Loop, Turn
from whyscale.simulate.demand import Demand, key_of
from whyscale.simulate.record import Rescaled, Sync
from whyscale.simulate.replicas import Replicas
from whyscale.simulate.world import World

_NO_VALUE = Failure(Fault.NO_SAMPLES)
_AT_TARGET = {Why.WITHIN_TOLERANCE, Why.ROUNDING}


class Gauge:
    """What the metrics APIs would say of one metric."""

    def __init__(self, plan: Plan, metric: MetricSpec, demand: Demand | None, pods: Sequence[Pod]) -> None:
        self.metric, self.demand = metric, demand
        self.of_cpu = metric.of_resource and metric.name == CPU
        self._requests = requests_of(plan.controller, metric, pods) if metric.target_type == "Utilization" else {}
        self._limit = _cpu_limit(pods[0].shape, metric) if self.of_cpu else None

    def stand_in(self, now: float, current: int, ready: Mapping[Shape, int]) -> Load | None:
        """The value that KEDA serves for a failing trigger, so that the HPA asks for the fallback's count."""
        fallback = self.demand.fallback if self.demand else None
        if not (fallback and fallback[1].at(now)) or (replicas := fallback_replicas(fallback[0], current)) is None:
            return None
        total, serving = self.metric.target * replicas, sum(ready.values())
        return Load(total // (serving or 1) if self.metric.target_type == "Value" else total, serving)

    def read(
        self, now: float, ready: Mapping[Shape, int], unready: Mapping[Shape, int], unmeasured: Sequence[Shape]
    ) -> Load | Failure:
        """`unmeasured` pods are ready and share the load, but the HPA does not trust their CPU samples yet."""
        demand, requests = self.demand, self._requests
        if isinstance(requests, Failure):
            return requests
        if demand is None or (total := demand.totals.at(now)) is None:
            return _NO_VALUE
        serving = sum(ready.values())
        left_out = [Like(count, requests.get(shape, 0)) for shape, count in unready.items()]
        if not self.metric.per_pod:
            if demand.eases_with_replicas:
                total = total * demand.eases_with_replicas // (serving or 1)
            return Load(total, serving, 0, tuple(left_out))
        total += demand.fixed * serving
        if self._limit:
            total = min(total, self._limit * serving)
        request = sum([requests[shape] * count for shape, count in ready.items()]) if requests else 0
        measured = serving
        if self.of_cpu and unmeasured:
            measured -= len(unmeasured)
            left_out += [Like(1, requests.get(shape, 0)) for shape in unmeasured]
            request -= sum([requests.get(shape, 0) for shape in unmeasured])
            total = total * measured // serving
        return Load(total, measured, request, tuple(left_out))


class HpaScaler:
    def __init__(
        self, world: World, replicas: Replicas, verdict: HpaVerdict, plan: Plan, demands: Mapping[str, Demand]
    ) -> None:
        assert replicas.model is not None
        self._world, self._replicas, self._plan, self._ref = world, replicas, plan, verdict.ref
        self._others = [pod for pod in verdict.foreign_pods if pod.ready and not pod.shape.terminating]
        pods = [replicas.model, *replicas.pods, *self._others]
        self._gauges = [Gauge(plan, metric, demands.get(key_of(metric)), pods) for metric in plan.metrics]
        self._memory = Memory(replicas.spec, 0)
        self._zeroed = bool(verdict.reported and verdict.reported.conditions.get("ScaledToZero") == "ScaledToZero")
        self._repeated: int | None = None
        """What the syncs that are slept through would have recommended."""
        self._synced = 0.0
        self._loop = Loop(world.clock, plan.controller.flags.sync_period, Turn.WORKLOAD_SCALER, self._sync)
        replicas.on_change.append(self._loop.wake)
        self._loop.wake()

    def _sync(self) -> None:
        plan, replicas, now = self._plan, self._replicas, self._world.clock.now
        current = replicas.spec
        if self._repeated is not None and (skipped := now - self._loop.period) > self._synced:
            self._memory.stabilize(plan, current, self._repeated, skipped)
        unmeasured = self._unmeasured()
        scale = Scale(current, len(replicas.pods), self._zeroed)
        outcomes = self._outcomes(scale, unmeasured)
        decision = reconcile(plan, scale, outcomes, self._memory, now)
        self._synced, self._repeated = now, decision.recommendation if decision.limited else None
        self._act(decision, outcomes[decision.deciding] if decision.deciding is not None else None)
        if decision.desired != current or decision.why is Why.RATE_LIMIT or unmeasured:
            self._loop.wake()
        else:
            changes = [gauge.demand.next_change(now) for gauge in self._gauges if gauge.demand]
            self._loop.wake(min([self._memory.next_expiry(plan) if decision.limited else math.inf, *changes]))

    def _outcomes(self, scale: Scale, unmeasured: list[Shape]) -> list[Proposal | Failure]:
        ready = self._replicas.ready
        if self._others:
            ready = dict(ready)
            for pod in self._others:
                ready[pod.shape] = ready.get(pod.shape, 0) + 1
        outcomes: list[Proposal | Failure] = []
        for gauge in self._gauges:
            now = self._world.clock.now
            load = gauge.stand_in(now, scale.spec, ready) or gauge.read(now, ready, self._replicas.unready, unmeasured)
            outcomes.append(load if isinstance(load, Failure) else propose(self._plan, gauge.metric, load, scale))
        return outcomes

    def _unmeasured(self) -> list[Shape]:
        fresh = self._replicas.just_ready
        if not fresh:
            return []
        now, trusts = self._world.unix_now, self._plan.controller.trusts_cpu
        sampled_from = now - self._world.delays.sample_window
        for pod, life in list(fresh.items()):
            if trusts(now, life.started or 0, False, life.ready_since or 0, sampled_from):
                del fresh[pod]
        return [pod.shape for pod in fresh]

    def _act(self, decision: Decision, outcome: Proposal | Failure | None) -> None:
        world, replicas = self._world, self._replicas
        now, holds = world.clock.now, world.record.holds
        kind = _AT_TARGET if decision.why in _AT_TARGET else decision.why
        if decision.desired != replicas.spec:
            sync = Sync(self._ref, self._plan, replicas.spec, decision, outcome)
            holds.end(now, self._ref)
            world.record.log.append(Rescaled(now, replicas.ref, sync))
            self._zeroed = not decision.desired
            world.scale(replicas, decision.desired)
        elif not holds.continues(self._ref, kind):
            holds.begin(now, self._ref, kind, Sync(self._ref, self._plan, replicas.spec, decision, outcome))


def _cpu_limit(shape: Shape, metric: MetricSpec) -> int | None:
    """A throttled pod shows the HPA its limit, however much more is asked of it."""
    containers = [found for found in shape.spec.running_containers if metric.container in ("", found.name)]
    limits = [container.resources.limits.get(CPU) for container in containers]
    return sum(milli(limit) for limit in limits if limit) if all(limits) else None
