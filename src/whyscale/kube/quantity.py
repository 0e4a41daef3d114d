"""Resource quantities, parsed exactly. Upstream: apimachinery pkg/api/resource."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

Quantity: TypeAlias = str | int | float
"""As written: YAML and JSON both allow a bare number."""

Resources: TypeAlias = dict[str, int]
"""In the scheduler's units: millicores for CPU, whole units (bytes, pods, devices) for the rest."""

CPU, MEMORY, PODS, EPHEMERAL_STORAGE = "cpu", "memory", "pods", "ephemeral-storage"

_FORM = re.compile(
    r"([+-]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40}))(?:[eE]([+-]?\d{1,3})|([KMGTPE]i|[numkMGTPE]?))", re.ASCII
)
_DECIMAL_EXPONENTS = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_LARGEST = 2**63 - 1


@lru_cache(maxsize=8192, typed=True)
def nano(quantity: Quantity) -> int:
    """Billionths, rounded away from zero as upstream's parser does."""
    form = _FORM.fullmatch(str(quantity).strip())
    if not form:
        raise ValueError(f"{quantity!r} is not a quantity (write it like 250m, 1.5, 512Mi or 2G)")
    number, exponent, suffix = form.groups()
    if suffix and suffix.endswith("i"):
        unit = Fraction(1024 ** ("KMGTPE".index(suffix[0]) + 1))
    else:
        unit = Fraction(10) ** (int(exponent) if exponent else _DECIMAL_EXPONENTS[suffix])
    value = Fraction(number) * unit
    magnitude = math.ceil(min(abs(value), _LARGEST) * 10**9)
    return -magnitude if value < 0 else magnitude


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
