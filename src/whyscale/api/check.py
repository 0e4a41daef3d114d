"""`check`, from manifests to its document."""

from typing import TYPE_CHECKING

from whyscale.api.collector import collector_paused
from whyscale.api.opening import ConfigSource, settings_from
from whyscale.api.view import FilePath, as_paths
from whyscale.errors import UsageError
from whyscale.progress import Progress, silent
from whyscale.sources.files import read_files

if TYPE_CHECKING:
    from whyscale.render.check.document import CheckResult


@collector_paused()
def check_manifests(
    *paths: FilePath, config: ConfigSource = None, namespace: str | None = None, progress: Progress = silent
) -> "CheckResult":
    """Whether these manifests will scale. `namespace` is that of the objects which state none."""
    from whyscale.check import check
    from whyscale.render.check.document import check_result

    if not paths:
        raise UsageError("Give at least one file or folder to check, or - for standard input.")
    stated = settings_from(config)
    return check_result(check(read_files(as_paths(paths), progress=progress, lines=True), stated, namespace))
