"""The verdicts recorded from the real controllers."""

import json
import lzma
from functools import cache
from pathlib import Path

import pytest

from tests.support.builders import cluster_of

CASES = Path(__file__).parents[1] / "conformance" / "cases"


@cache
def cases(family):
    with lzma.open(CASES / f"{family}.jsonl.xz", "rt") as lines:
        return [json.loads(line) for line in lines]


def each_case(family):
    return pytest.mark.parametrize("case", cases(family), ids=lambda case: case["name"])


def cluster_of_case(case):
    config = {key: value for key, value in case["config"].items() if key != "trace"}
    return cluster_of(case["objects"], **config)
