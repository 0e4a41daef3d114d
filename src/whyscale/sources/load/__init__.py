"""Reads a workload's demand over time: from CSV, as spreadsheets and Grafana save it, or from Prometheus."""

from whyscale.sources.load.table import read_load

__all__ = ["read_load"]
