"""Reads Prometheus, or anything that serves its HTTP API."""

from whyscale.sources.prometheus.client import Prometheus, Series, label_value, one_of

__all__ = ["Prometheus", "Series", "label_value", "one_of"]
