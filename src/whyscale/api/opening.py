"""From the outside world to a cluster that can be asked."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import msgspec

from whyscale.api.collector import collector_paused
from whyscale.api.view import ClusterView, FilePath, as_paths
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config
from whyscale.cluster.discovery import discover
from whyscale.errors import UsageError
from whyscale.kube.inventory import Inventory
from whyscale.progress import Progress, silent
from whyscale.render.logs import LogSummary, log_summary
from whyscale.sources.config import read_config, settings_for
from whyscale.sources.files import read_files

ConfigSource: TypeAlias = FilePath | Mapping[str, Any] | None
"""A settings file, or its content."""


@collector_paused()
def load(*paths: FilePath, config: ConfigSource = None, progress: Progress = silent) -> ClusterView:
    """Reads files, folders, or standard input for `-`."""
    if not paths:
        raise UsageError("Give at least one file or folder to load.")
    stated = settings_from(config)
    inventory = read_files(as_paths(paths), progress=progress)
    return _view(inventory, settings_for(inventory, stated), progress)


@collector_paused()
def connect(*, config: ConfigSource = None, progress: Progress = silent, **kubectl_flags: Any) -> ClusterView:
    """Reads the cluster that kubectl would, given `context`, `kubeconfig`, `as_user`, `request_timeout` and so on."""
    from whyscale.sources.live import Target, read_cluster

    stated = settings_from(config)
    return _view(read_cluster(Target(**kubectl_flags), progress=progress), stated, progress)


def read_logs(*paths: FilePath, progress: Progress = silent) -> LogSummary:
    """The autoscaler's last word on each node and pod."""
    from whyscale.sources import logs

    return log_summary(logs.read_logs(as_paths(paths), progress=progress))


def settings_from(config: ConfigSource) -> Config:
    if config is None:
        return Config()
    if not isinstance(config, Mapping):
        return read_config(os.fspath(config))
    try:
        return msgspec.convert(config, Config)
    except msgspec.ValidationError as error:
        raise UsageError(f"The settings are wrong: {error}.") from error


def _view(inventory: Inventory, config: Config, progress: Progress) -> ClusterView:
    return ClusterView(Cluster(inventory, discover(inventory, config)), progress)
