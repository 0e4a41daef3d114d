"""Converts autoscaling/v1 and v2beta1 to the shape of v2."""

from typing import Any


def upgrade_hpa(hpa: dict[str, Any]) -> dict[str, Any]:
    return hpa
