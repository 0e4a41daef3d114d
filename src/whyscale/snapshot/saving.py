"""Writes a snapshot, one object at a time."""

import gzip
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config
from whyscale.kube.objects.meta import Object
from whyscale.progress import Progress, silent
from whyscale.snapshot.atomic import check_free, write_all
from whyscale.snapshot.contents import Contents, kept_objects, pseudonyms
from whyscale.snapshot.names import Names
from whyscale.sources.files.snapshot_format import capture_annotations

_encode = msgspec.json.Encoder().encode


class Saved(NamedTuple):
    path: Path
    objects: int
    settings: Path | None
    """The settings under the new names. Written when a cluster that has settings is anonymized."""
    unread: list[str]
    """The kinds that could not be read in full."""


def settings_path(path: Path) -> Path:
    return path.with_name(f"{path.name.removesuffix('.gz').removesuffix('.json')}.settings.json")


def save(cluster: Cluster, path: Path, *, anonymize: bool, force: bool, progress: Progress = silent) -> Saved:
    check_free(path, force=force)
    settings = settings_path(path) if anonymize and cluster.settings.config != Config() else None
    if settings:
        check_free(settings, force=force)
    objects = kept_objects(cluster)
    contents = Contents(cluster, pseudonyms(cluster, objects, progress) if anonymize else Names())
    writers: dict[Path, Callable[[BinaryIO], object]] = {path: partial(_write_list, contents, objects, progress)}
    if settings:
        writers[settings] = lambda stream: stream.write(msgspec.json.format(_encode(contents.settings())) + b"\n")
    write_all(writers, force=force)
    return Saved(path, len(objects), settings, sorted({gap.kind for gap in cluster.inventory.unread}))


def _write_list(contents: Contents, objects: list[Object], progress: Progress, stream: BinaryIO) -> None:
    metadata = _encode({"annotations": capture_annotations(contents.capture())})
    # With no name or time in gzip's header, the same cluster gives the same bytes.
    with gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
        packed.write(b'{"apiVersion":"v1","kind":"List","metadata":%b,"items":[' % metadata)
        for done, found in enumerate(objects):
            progress("Writing the snapshot", done, len(objects))
            packed.write((b",\n" if done else b"\n") + _encode(contents.manifest(found)))
        packed.write(b"\n]}\n")
