"""The Python API, which the command line calls too: read a cluster, then put questions to it."""

from whyscale.api.opening import connect, load, read_logs
from whyscale.api.view import ClusterView

__all__ = ["ClusterView", "connect", "load", "read_logs"]
