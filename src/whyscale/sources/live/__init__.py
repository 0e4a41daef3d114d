"""Reads a live cluster. The modules behind these functions load on first use, since TLS and YAML are slow to import."""

from typing import TYPE_CHECKING

from whyscale.progress import Progress, silent
from whyscale.sources.live.target import Target

if TYPE_CHECKING:
    from whyscale.kube.inventory import Inventory
    from whyscale.sources.live.connection import Connection

__all__ = ["Target", "connect", "contexts", "read_cluster"]


def contexts(target: Target) -> list[str]:
    """The names that `--context` accepts, sorted."""
    from whyscale.sources.live.kubeconfig import load_kubeconfig

    return sorted(load_kubeconfig(target.kubeconfig).contexts)


def connect(target: Target) -> "Connection":
    """An authenticated connection to the cluster that kubectl would choose. Use it as a context manager."""
    from whyscale.sources.live.connection import Connection
    from whyscale.sources.live.endpoint import choose_endpoint

    return Connection(choose_endpoint(target))


def read_cluster(target: Target, *, progress: Progress = silent) -> "Inventory":
    """Everything that the engine uses. What could not be read is in `unread`; no answer at all is a ClusterError."""
    from whyscale.sources.live.reader import read

    with connect(target) as connection:
        return read(connection, progress)
