import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyscale.kube.quantity import approximate_float, milli, nano, resources, validate

MILLI = {
    "millicores": ("250m", 250),
    "a decimal": ("1.5", 1500),
    "no leading digit": (".5", 500),
    "no trailing digit": ("5.", 5000),
    "a YAML float": (0.1, 100),
    "a YAML integer": (2, 2000),
    "a float that prints with an exponent": (1e-05, 1),
    "nanocores round up": ("1000001n", 2),
    "binary": ("1.5Ki", 1_536_000),
    "decimal": ("2G", 2 * 10**12),
    "E alone is exa": ("1E", 10**21),
    "E with digits is an exponent": ("1E3", 10**6),
    "signs": ("-1e+1", -10_000),
    "capped at the largest int64": ("1e100", (2**63 - 1) * 1000),
}


@pytest.mark.parametrize(("quantity", "expected"), MILLI.values(), ids=MILLI)
def test_milli(quantity, expected):
    assert milli(quantity) == expected


@pytest.mark.parametrize("text", ["", "Mi", "1K", "1mi", "1GB", "1 Gi", "1,5", "1.2.3", "1e3m", "٣", "nan", "9" * 99])
def test_what_is_no_quantity_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="write it like"):
        nano(text)


UNITS = {"n": Fraction(1, 10**9), "m": Fraction(1, 1000), "": 1, "M": 10**6, "Gi": 2**30, "e-12": Fraction(1, 10**12)}


@given(st.decimals(0, 10**6, places=11), st.sampled_from(list(UNITS)))
def test_parsing_is_exact(number, suffix):
    assert nano(f"{number:f}{suffix}") == math.ceil(Fraction(number) * UNITS[suffix] * 10**9)


def test_only_cpu_keeps_its_thousandths():
    assert resources({"cpu": "100m", "memory": "100m", "pods": 3}) == {"cpu": 100, "memory": 1, "pods": 3}


def test_no_amount_is_negative():
    with pytest.raises(ValueError, match="negative"):
        validate({"cpu": "-1"})


@pytest.mark.parametrize(("quantity", "expected"), [("0.7", 0.7000000000000001), ("50m", 0.05), (0, 0.0), (2, 2.0)])
def test_floats_have_upstreams_rounding_error(quantity, expected):
    assert approximate_float(quantity) == expected
