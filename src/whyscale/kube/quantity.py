"""Resource quantities, parsed exactly. Upstream: apimachinery pkg/api/resource."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

Quantity: TypeAlias = str | int | float
"""As written: YAML and JSON both allow a bare number."""

Resources: TypeAlias = dict[str, int]
"""In the scheduler's units: millicores for CPU, whole units (bytes, pods, devices) for the rest."""

CPU, MEMORY, PODS, EPHEMERAL_STORAGE = "cpu", "memory", "pods", "ephemeral-storage"

_FORM = re.compile(
    r"([+-]?)(\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE]([+-]?\d{1,3})|([KMGTPE]i|[numkMGTPE]?))", re.ASCII
)
_DECIMAL_EXPONENTS = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_UNITS = {suffix: (1, power) for suffix, power in _DECIMAL_EXPONENTS.items()}
_UNITS |= {f"{prefix}i": (1024**power, 0) for power, prefix in enumerate("KMGTPE", 1)}
"""A factor and a power of ten."""
_LARGEST_NANO = (2**63 - 1) * 10**9


@lru_cache(maxsize=8192, typed=True)
def nano(quantity: Quantity) -> int:
    """Billionths, rounded away from zero as upstream's parser does."""
    form = _FORM.fullmatch(str(quantity).strip())
    if not form:
        raise ValueError(f"{quantity!r} is not a quantity (write it like 250m, 1.5, 512Mi or 2G)")
    sign, number, exponent, suffix = form.groups()
    whole, _, fraction = number.partition(".")
    factor, power = (1, int(exponent)) if exponent else _UNITS[suffix]
    digits, power = int(whole + fraction) * factor, power + 9 - len(fraction)
    magnitude: int = min(digits * 10**power if power >= 0 else -(-digits // 10**-power), _LARGEST_NANO)
    return -magnitude if sign == "-" else magnitude


def approximate_float(quantity: Quantity) -> float:
    """Upstream: AsApproximateFloat64 of the stored form. 0.7 is stored as 700m, and 700 * 0.001 is not 0.7."""
    digits, power = nano(quantity), 9
    while power and digits % 1000 == 0:
        digits, power = digits // 1000, power - 3
    return digits * (1 / 10.0**power)


def milli(quantity: Quantity) -> int:
    """Thousandths, rounded up."""
    return -(-nano(quantity) // 10**6)


def from_milli(resource: str, amount: int) -> int:
    """Thousandths to the scheduler's unit, rounded up."""
    return amount if resource == CPU else -(-amount // 1000)


def resources(quantities: Mapping[str, Quantity]) -> Resources:
    return {name: from_milli(name, milli(quantity)) for name, quantity in quantities.items()}


def validate(quantities: Mapping[str, Quantity]) -> None:
    """Raises ValueError, which the decoder reports together with the field's path."""
    for quantity in quantities.values():
        if nano(quantity) < 0:
            raise ValueError(f"{quantity!r} is negative, which no amount of a resource can be")
