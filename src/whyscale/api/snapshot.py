"""`snapshot`, from a cluster to a file."""

from pathlib import Path

from whyscale.snapshot.atomic import check_free
from whyscale.snapshot.saving import Saved, save, settings_path

__all__ = ["Saved", "check_destination", "save"]


def check_destination(path: Path, *, with_settings: bool, force: bool) -> None:
    """Raises UsageError now for what `save` would refuse once the cluster has been read."""
    check_free(path, force=force)
    if with_settings:
        check_free(settings_path(path), force=force)
