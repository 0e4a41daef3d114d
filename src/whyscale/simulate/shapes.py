"""Built-in loads. Each multiplies today's usage: `step:to=3,at=10m` triples it after ten minutes."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from whyscale.errors import UsageError, did_you_mean
from whyscale.kube.times import span_seconds
from whyscale.simulate.series import Series

MINUTE, HOUR, DAY = 60, 3600, 86400

Points: TypeAlias = Iterator[tuple[float, float]]
Parameters: TypeAlias = dict[str, float]

_TIMES = ("at", "over", "for", "period")
_LONGEST_STRIDE, _SHORTEST_STRIDE, _STRIDES = MINUTE, 15, 60
_HIGHEST_FACTOR = 10_000


def _stride(span: float) -> float:
    """A curve is followed in steps."""
    return min(max(span / _STRIDES, _SHORTEST_STRIDE), _LONGEST_STRIDE)


def _steady(given: Parameters, end: float) -> Points:
    yield 0, given["level"]


def _step(given: Parameters, end: float) -> Points:
    yield from ((0, 1), (given["at"], given["to"]))


def _spike(given: Parameters, end: float) -> Points:
    yield from ((0, 1), (given["at"], given["to"]), (given["at"] + given["for"], 1))


def _ramp(given: Parameters, end: float) -> Points:
    yield 0, 1
    steps = max(1, math.ceil(given["over"] / _stride(given["over"])))
    for step in range(1, steps + 1):
        yield given["at"] + given["over"] * step / steps, 1 + (given["to"] - 1) * step / steps


def _wave(given: Parameters, end: float) -> Points:
    """From the middle, rising."""
    middle, swing = (given["high"] + given["low"]) / 2, (given["high"] - given["low"]) / 2
    stride = _stride(given["period"])
    for step in range(math.floor(end / stride) + 1):
        yield step * stride, middle + swing * math.sin(math.tau * step * stride / given["period"])


_SHAPES: dict[str, tuple[Callable[[Parameters, float], Points], Parameters]] = {
    "steady": (_steady, {"level": 1}),
    "step": (_step, {"to": 2, "at": 10 * MINUTE}),
    "ramp": (_ramp, {"to": 2, "at": 10 * MINUTE, "over": HOUR}),
    "spike": (_spike, {"to": 3, "at": 10 * MINUTE, "for": 20 * MINUTE}),
    "wave": (_wave, {"low": 0.8, "high": 1.2, "period": HOUR}),
    "daily": (_wave, {"low": 0.5, "high": 1.5, "period": DAY}),
}
NAMES = tuple(_SHAPES)


class LoadShape(NamedTuple):
    name: str
    parameters: Parameters

    def factors(self, end: float) -> Series[float]:
        points: dict[float, float] = {}
        for time, factor in _SHAPES[self.name][0](self.parameters, end):
            if time > end:
                break
            points[time] = factor
        return Series(list(points), list(points.values()))

    @property
    def natural_duration(self) -> float:
        """Long enough to see the shape through, and the cluster settle."""
        given = self.parameters
        if "period" in given:
            return given["period"] * (1 if given["period"] >= DAY else 4)
        return max(2 * HOUR, sum(given.get(name, 0) for name in _TIMES) + HOUR)


def names_a_shape(text: str) -> bool:
    return text.partition(":")[0] in _SHAPES


def parse_shape(text: str) -> LoadShape:
    name, _, settings = text.partition(":")
    parameters = dict(_SHAPES[name][1])
    for setting in filter(None, settings.split(",")):
        key, _, value = (part.strip() for part in setting.partition("="))
        if key not in parameters:
            hint = did_you_mean(key, parameters) or f" Write it like {name}:{next(iter(parameters))}=2."
            raise UsageError(f"The load {name} has no setting {key!r}; it has {', '.join(parameters)}.{hint}")
        try:
            parameters[key] = _parameter(key, value)
        except ValueError as error:
            raise UsageError(f"In the load {text!r}, {key} is wrong: {error}.") from error
    if parameters.get("low", 0) > parameters.get("high", 0):
        raise UsageError(f"In the load {text!r}, low is above high ({parameters['high']:g}); set both.")
    return LoadShape(name, parameters)


def _parameter(key: str, text: str) -> float:
    if key in _TIMES:
        seconds = span_seconds(text)
        if seconds < (least := MINUTE if key == "period" else 0):
            raise ValueError(f"it must be at least {least}s")
        return seconds
    number = text.removesuffix("x")
    if not number.replace(".", "", 1).isdecimal() or float(number) > _HIGHEST_FACTOR:
        raise ValueError(f"{text!r} is not a multiple of today's usage from 0 to {_HIGHEST_FACTOR:,}, such as 1.5")
    return float(number)
