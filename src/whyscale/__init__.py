"""Why is this Kubernetes cluster the size it is, and what would change that?

Start with `load` or `connect`, and put questions to the `ClusterView` that they return.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from whyscale.errors import ClusterError, InputError, UsageError, WhyscaleError

# Each name loads on first use, so that `--help` need not wait for numpy, nor `explain` for the other commands.
_HOMES = {
    "load": "api.opening",
    "connect": "api.opening",
    "read_logs": "api.opening",
    "check_manifests": "api.check",
    "explain_fleet": "api.fleet",
    "apply_plan": "api.defrag",
    "undo_cordons": "api.defrag",
    "ClusterView": "api.view",
    "Prometheus": "sources.prometheus",
    "Explanation": "render.explain.document",
    "FixPlan": "render.fix.document",
    "Comparison": "render.what_if.document",
    "CheckResult": "render.check.document",
    "DefragPlan": "render.defrag.document",
    "Simulation": "render.simulate.document",
    "LogSummary": "render.logs",
    "Fleet": "render.fleet",
}

if TYPE_CHECKING:
    from whyscale.api.check import check_manifests
    from whyscale.api.defrag import apply_plan, undo_cordons
    from whyscale.api.fleet import explain_fleet
    from whyscale.api.opening import connect, load, read_logs
    from whyscale.api.view import ClusterView
    from whyscale.render.check.document import CheckResult
    from whyscale.render.defrag.document import DefragPlan
    from whyscale.render.explain.document import Explanation
    from whyscale.render.fix.document import FixPlan
    from whyscale.render.fleet import Fleet
    from whyscale.render.logs import LogSummary
    from whyscale.render.simulate.document import Simulation
    from whyscale.render.what_if.document import Comparison
    from whyscale.sources.prometheus import Prometheus
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'whyscale' has no attribute {name!r}")
        return getattr(import_module(f"whyscale.{_HOMES[name]}"), name)


__all__ = [
    "CheckResult",
    "ClusterError",
    "ClusterView",
    "Comparison",
    "DefragPlan",
    "Explanation",
    "FixPlan",
    "Fleet",
    "InputError",
    "LogSummary",
    "Prometheus",
    "Simulation",
    "UsageError",
    "WhyscaleError",
    "apply_plan",
    "check_manifests",
    "connect",
    "explain_fleet",
    "load",
    "read_logs",
    "undo_cordons",
]
