"""`explain` for every context of a kubeconfig."""

import gc
from typing import Any

from whyscale.api.collector import collector_paused
from whyscale.api.opening import ConfigSource, connect, settings_from
from whyscale.errors import ClusterError, UsageError, WhyscaleError
from whyscale.progress import Progress, silent
from whyscale.render.fleet import ClusterLine, Fleet, cluster_line, fleet, unread_line
from whyscale.sources.live import Target, contexts
from whyscale.sources.live.concurrency import interleave

# Enough that a dead cluster does not keep the others waiting; few, since each one is held in memory.
_AT_ONCE = 4
# These name one cluster. A token or user among them would be shown to every other.
_OF_ONE_CLUSTER = ("context", "cluster", "server", "user", "token", "certificate_authority", "tls_server_name")


@collector_paused()
def explain_fleet(*, config: ConfigSource = None, progress: Progress = silent, **kubectl_flags: Any) -> Fleet:
    """A line for each context. One that cannot be read has its `error` set, and does not stop the others."""
    if clash := next((field for field in _OF_ONE_CLUSTER if kubectl_flags.get(field)), None):
        raise UsageError(f"--{clash.replace('_', '-')} is for one cluster, and --all-contexts reads all; drop one.")
    settings_from(config)
    if not (names := contexts(Target(**kubectl_flags))):
        raise ClusterError("The kubeconfig has no contexts; pass --kubeconfig FILE, or set KUBECONFIG.")

    def line(name: str) -> ClusterLine:
        try:
            view = connect(config=config, progress=silent, **kubectl_flags | {"context": name})
            return cluster_line(name, view.explain(namespace=kubectl_flags.get("namespace")))
        except WhyscaleError as error:
            return unread_line(name, str(error))

    waiting, lines = iter(names), []
    for done in interleave([map(line, waiting) for _ in range(_AT_ONCE)]):
        lines.append(done)
        progress("Explaining clusters", len(lines), len(names))
        gc.collect()
    return fleet(lines)
