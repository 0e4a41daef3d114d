"""From the text of a flag to its value, as Go's pflag would read it."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from whyscale.cluster.flags import AutoscalerFlags, HpaFlags, Range, Seconds
from whyscale.kube.times import duration_seconds

_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "TRUE", "True"), True) | dict.fromkeys(
    ("0", "f", "F", "false", "FALSE", "False"), False
)
_EXPANDERS = ("random", "most-pods", "least-waste", "least-nodes", "price", "priority", "grpc")


class Flag(NamedTuple):
    name: str
    field: str
    parse: Callable[[Sequence[str]], object]
    """Takes every occurrence. Raises ValueError."""
    is_switch: bool


def _boolean(text: str) -> bool:
    if text not in _BOOLEANS:
        raise ValueError(f"{text!r} is neither true nor false")
    return _BOOLEANS[text]


def _integer(text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        raise ValueError(f"{text!r} is not a whole number")
    return int(text)


def _number(text: str) -> float:
    if not re.fullmatch(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?", text) or math.isinf(float(text)):
        raise ValueError(f"{text!r} is not a number (write it like 0.5)")
    return float(text)


def _range(text: str) -> Range:
    """Upstream: parseMinMaxFlag."""
    form = re.fullmatch(r"([0-9]{1,18}):([0-9]{1,18})", text)
    if not form or int(form[1]) > int(form[2]):
        raise ValueError(f'{text!r} is not a range (write it in quotes, like "0:100")')
    return Range(int(form[1]), int(form[2]))


def sized_group(text: str) -> tuple[str, Range]:
    """One `--nodes`. Upstream: dynamic.SpecFromString."""
    parts = text.split(":", 2)
    if len(parts) < 3 or not parts[2]:
        raise ValueError(f"{text!r} is not MIN:MAX:GROUP")
    return parts[2], _range(f"{parts[0]}:{parts[1]}")


def _sized_groups(texts: Sequence[str]) -> tuple[str, ...]:
    for text in texts:
        sized_group(text)
    return tuple(texts)


def _expanders(texts: Sequence[str]) -> tuple[str, ...]:
    names = tuple(name.strip() for name in texts[-1].split(","))
    for name in names:
        if name not in _EXPANDERS:
            raise ValueError(f"{name!r} is not an expander (there are {', '.join(_EXPANDERS)})")
    return names


def _gates(texts: Sequence[str]) -> dict[str, bool]:
    pairs = (pair.partition("=") for text in texts for pair in text.split(",") if pair)
    return {name.strip(): _boolean(value.strip()) for name, _, value in pairs}


_PLAIN: dict[object, Callable[[str], object]] = {
    bool: _boolean,
    int: _integer,
    float: _number,
    str: str,
    Seconds: duration_seconds,
    Range: _range,
}
_BY_FIELD: dict[str, Callable[[Sequence[str]], object]] = {
    "expander": _expanders,
    "nodes": _sized_groups,
    "feature_gates": _gates,
}


def _flag(name: str, field: msgspec.structs.FieldInfo) -> Flag:
    if plain := _PLAIN.get(field.type):
        return Flag(name, field.name, lambda texts: plain(texts[-1]), field.type is bool)
    return Flag(name, field.name, _BY_FIELD.get(field.name, tuple), False)


@cache
def autoscaler_flags() -> dict[str, Flag]:
    """By name on the command line."""
    return {field.encode_name: _flag(field.encode_name, field) for field in msgspec.structs.fields(AutoscalerFlags)}


@cache
def hpa_flags() -> dict[str, Flag]:
    """By name on kube-controller-manager's command line."""
    flags = (
        _flag(("" if field.name == "feature_gates" else "horizontal-pod-autoscaler-") + field.encode_name, field)
        for field in msgspec.structs.fields(HpaFlags)
    )
    return {flag.name: flag for flag in flags}
