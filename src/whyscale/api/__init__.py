"""The Python API, which the command line calls too: read a cluster, then put questions to it."""

from whyscale.api.check import check_manifests
from whyscale.api.fleet import explain_fleet
from whyscale.api.opening import connect, load, read_logs
from whyscale.api.view import ClusterView
from whyscale.render.explain.document import Explanation
from whyscale.render.logs import LogSummary

__all__ = [
    "ClusterView",
    "Explanation",
    "LogSummary",
    "check_manifests",
    "connect",
    "explain_fleet",
    "load",
    "read_logs",
]
