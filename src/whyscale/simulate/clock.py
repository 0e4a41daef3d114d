"""Simulated time, which jumps from one thing that can happen to the next."""

import heapq
import itertools
import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any

_ROUNDING = 1e-9


class Turn(IntEnum):
    """Who goes first within one instant."""

    KUBELET = 0
    KEDA = 1
    WORKLOAD_SCALER = 2
    SCHEDULER = 3
    NODE_SCALER = 4
    PROVISIONER = 5
    DISRUPTION = 6
    RECHECK = 7


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        self.turn = Turn.KUBELET
        """The latest turn that this instant has reached."""
        self._agenda: list[tuple[float, Turn, int, Callable[..., object], tuple[Any, ...]]] = []
        self._serial = itertools.count()

    def at(self, time: float, turn: Turn, action: Callable[..., object], *arguments: Any) -> None:
        heapq.heappush(self._agenda, (time, turn, next(self._serial), action, arguments))

    def in_order(self, turn: Turn, action: Callable[..., object]) -> Callable[..., None]:
        """Books an action that keeps one place within its turn, however early or late each booking is made."""
        place = next(self._serial)
        return lambda time, *arguments: heapq.heappush(self._agenda, (time, turn, place, action, arguments))

    def after(self, delay: float, action: Callable[..., object], *arguments: Any) -> None:
        self.at(self.now + delay, Turn.KUBELET, action, *arguments)

    def advance(self, end: float) -> bool:
        """Does all that happens in the next instant. False if nothing more happens up to `end`."""
        agenda = self._agenda
        if not agenda or agenda[0][0] > end:
            return False
        self.now, self.turn = agenda[0][0], Turn.KUBELET
        while agenda and agenda[0][0] == self.now:
            _, turn, _, action, arguments = heapq.heappop(agenda)
            if turn > self.turn:
                self.turn = turn
            action(*arguments)
        return True


class Loop:
    """A controller's periodic pass, which sleeps through the passes that would only repeat the last one."""

    def __init__(self, clock: Clock, period: float, turn: Turn, run: Callable[[], None]) -> None:
        self.period = max(period, 1)
        self._clock, self._turn, self._run = clock, turn, run
        self._book = clock.in_order(turn, self._pass)
        self._next = math.inf

    def wake(self, time: float = 0) -> None:
        """Asks for the first pass that is at or after `time` and still to come. Only the soonest request is kept."""
        clock = self._clock
        if time == math.inf:
            return
        tick = math.ceil(max(time, clock.now) / self.period - _ROUNDING)
        if tick * self.period < clock.now or (tick * self.period == clock.now and clock.turn >= self._turn):
            tick += 1
        if tick < self._next:
            self._next = tick
            self._book(tick * self.period, tick)

    def _pass(self, tick: int) -> None:
        if tick == self._next:
            self._next = math.inf
            self._run()
