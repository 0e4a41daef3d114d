"""KEDA at work on one ScaledObject: it polls the triggers, and serves their values, or a fallback, to its HPA."""

import math
from collections.abc import Mapping

from whyscale.keda.decision import Action, falls_back, is_active, is_always_active, poll
from whyscale.keda.judge import KedaVerdict
from whyscale.kube.objects.scalers import Trigger
from whyscale.kube.times import unix
from whyscale.simulate.clock import Loop, Turn
from whyscale.simulate.demand import Demand, Totals
from whyscale.simulate.patches import trigger_position
from whyscale.simulate.record import KedaScaled, Poll
from whyscale.simulate.replicas import Replicas
from whyscale.simulate.series import Series
from whyscale.simulate.world import World

_LEFT_TO_THE_HPA = (Action.ACTIVE, Action.INACTIVE)
_JUST_AFTER = 1e-3


def as_served(verdict: KedaVerdict, demands: Mapping[str, Demand], sync_period: float) -> dict[str, Demand]:
    """A trigger that fails today goes on failing unless it is given a load: today's value is only the fallback's."""
    served, fallback, health = dict(demands), verdict.scaled.spec.fallback, verdict.scaled.status.health
    named = any(found.number_of_failures for found in health.values())
    for key, demand in demands.items():
        if demand.metric.type != "External":
            continue
        failures = health[key].number_of_failures if key in health else 0
        totals: Totals = demand.totals
        if demand.basis == "today" and (failures if named else verdict.failing):
            totals = Series([0.0], [None])
        if fallback is None:
            served[key] = demand._replace(totals=totals)
        elif totals is not demand.totals and (falls_back(fallback, failures) or (verdict.falling_back and not named)):
            served[key] = demand._replace(totals=totals, fallback=(fallback, Series([0.0], [True])))
        else:
            during = _outages_after(totals, fallback.failure_threshold * sync_period)
            served[key] = demand._replace(totals=totals, fallback=(fallback, during))
    return served


def _outages_after(totals: Totals, patience: float) -> Series[bool]:
    """Each sync of the HPA is one failure."""
    during, since = Series([0.0], [False]), math.inf
    for start, stop, total in zip(totals.seconds, [*totals.seconds[1:], math.inf], totals.values, strict=True):
        since = min(since, start) if total is None else math.inf
        if total is not None:
            during.note(start, False)
        elif since + patience < stop:
            during.note(max(start, since + patience), True)
    return during


class KedaScaler:
    def __init__(self, world: World, replicas: Replicas, verdict: KedaVerdict, demands: Mapping[str, Demand]) -> None:
        self._world, self._replicas, self._scaled = world, replicas, verdict.scaled
        triggers = self._scaled.spec.triggers
        self._feeds: list[tuple[Trigger, Demand]] = []
        for demand in demands.values():
            if demand.metric.type == "External":
                position = trigger_position(self._scaled, demand.metric)
                trigger = Trigger("composite") if position is None else triggers[position]
                if _is_news(trigger, demand) or verdict.active is None:
                    self._feeds.append((trigger, demand))
        events = sum(not trigger.of_resource for trigger in triggers)
        unread = len(self._feeds) < events and not any(trigger.type == "composite" for trigger, _ in self._feeds)
        self._held_active = unread and verdict.active is not False
        """Triggers whose load does not change stay as the status has them."""
        self._held_failing = unread and verdict.failing
        self._last_active = unix(self._scaled.status.last_active_time)
        self._was_active = False
        self._loop = Loop(world.clock, self._scaled.spec.polling_interval, Turn.KEDA, self._poll)
        replicas.on_change.append(self._loop.wake)
        self._loop.wake()

    def _poll(self) -> None:
        world, replicas, scaled, now = self._world, self._replicas, self._scaled, self._world.clock.now
        if self._was_active:
            self._last_active = world.unix_now - self._loop.period
        totals = [(trigger, demand.totals.at(now)) for trigger, demand in self._feeds]
        values = [(trigger, total / 1000) for trigger, total in totals if total is not None]
        falling_back = any(demand.fallback and demand.fallback[1].at(now) for _, demand in self._feeds)
        self._was_active = active = self._held_active or falling_back or is_active(scaled, values)
        failing = self._held_failing or len(values) < len(totals)
        step = poll(
            scaled, replicas.spec, world.unix_now, active=active, last_active=self._last_active, failing=failing
        )
        polled, holds = Poll(scaled, replicas.spec, step, falling_back), world.record.holds
        if step.replicas != replicas.spec:
            holds.end(now, scaled.ref)
            world.record.log.append(KedaScaled(now, replicas.ref, polled))
            world.scale(replicas, step.replicas)
        elif step.action in _LEFT_TO_THE_HPA and not falling_back and replicas.spec:
            holds.end(now, scaled.ref)
        else:
            holds.begin(now, scaled.ref, (step.action, falling_back), polled)
        changes = [] if is_always_active(scaled) else [demand.next_change(now) for _, demand in self._feeds]
        self._loop.wake(min([(step.until or math.inf) - world.epoch + _JUST_AFTER, *changes]))


def _is_news(trigger: Trigger, demand: Demand) -> bool:
    """Whether it says more than the status does. A cron trigger's value does not tell if it is active."""
    return (
        demand.basis == "given"
        or (trigger.type != "cron" and len(set(demand.totals.values)) > 1)
        or None in demand.totals.values
    )
