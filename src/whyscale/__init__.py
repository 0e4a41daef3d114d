"""Why is this Kubernetes cluster the size it is, and what would change that?

cluster = whyscale.load("cluster.json")  # or whyscale.connect(context="prod")
for finding in cluster.explain().findings:
    print(finding.code, finding.message)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whyscale.errors import ClusterError, InputError, UsageError, WhyscaleError

if TYPE_CHECKING:
    from whyscale.api import (
        ClusterView,
        Explanation,
        LogSummary,
        check_manifests,
        connect,
        explain_fleet,
        load,
        read_logs,
    )

__all__ = [
    "ClusterError",
    "ClusterView",
    "Explanation",
    "InputError",
    "LogSummary",
    "UsageError",
    "WhyscaleError",
    "check_manifests",
    "connect",
    "explain_fleet",
    "load",
    "read_logs",
]


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that `--help` need not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'whyscale' has no attribute {name!r}")
    return getattr(import_module("whyscale.api"), name)
