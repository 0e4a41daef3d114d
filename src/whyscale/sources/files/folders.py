"""Which files of a folder are worth opening, and what their paths say about them."""

import os
import re
from pathlib import Path
from typing import NamedTuple, NoReturn

from whyscale.errors import InputError
from whyscale.kube.kinds import KINDS
from whyscale.sources.files.opening import STDIN

_DATA_SUFFIXES = (".json", ".yaml", ".yml")
_TEXT_SUFFIXES = ("", ".txt", ".out", ".dump", ".jsonl", ".ndjson")

# troubleshoot.sh names a file or folder after a resource's plural, but for these.
_BUNDLE_KINDS = {kind.plural: kind.name for kind in reversed(KINDS.values())} | {
    "pvs": "PersistentVolume",
    "pvcs": "PersistentVolumeClaim",
    "storage-classes": "StorageClass",
    "pod-disruption-budgets": "PodDisruptionBudget",
}
_BUNDLE_FOLDERS = {
    "cluster-resources/pods/*.json": ("cluster-resources", "cluster-info"),
    "cluster-scoped-resources/core/nodes*": ("cluster-scoped-resources", "namespaces"),
}
"""The folders that hold objects, by a pattern that only such a bundle matches."""
_BUNDLE = re.compile(r"/cluster-resources/([a-z-]+?)(?:(-errors)|/([^/]+))?\.json$")
_MUST_GATHER = re.compile(
    r"/namespaces/([^/]+)/(?:(?:core|apps|batch|autoscaling|policy)/[a-z]+s|pods/([^/]+)/\2)\.yaml$"
)


class File(NamedTuple):
    path: str
    named: bool
    """By the user, rather than found in a folder."""
    kind: str = ""
    """Of its objects, in a support bundle, where old releases leave the kind out."""
    namespace: str = ""
    """In a bundle that has a file for each namespace."""
    holds_errors: bool = False
    is_must_gather: bool = False

    @property
    def named_as_data(self) -> bool:
        return _suffix(self.path) in _DATA_SUFFIXES


def files_at(path: str) -> list[File]:
    """Sorted by path. Hidden files and links to folders are left out."""
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112 (Path takes "" for ".", and raises on a long name)
        return [_described(path, named=True)]
    found: list[str] = []
    for folder, subfolders, names in os.walk(path, onerror=_unreadable):
        subfolders[:] = _worth_entering(folder, subfolders)
        found += [str(Path(folder, name)) for name in names if _worth_opening(Path(folder, name))]
    return [_described(file, named=False) for file in sorted(found)]


def short_name(path: str) -> str:
    """`dumps/prod.json.gz` is `prod`, and `prod/cluster.json` is too."""
    if path == STDIN or path.startswith(("/dev/", "/proc/")):
        return "stdin"
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow links)
    if whole.is_dir():
        return whole.name
    stem = whole.name.removesuffix(".gz").removesuffix(_suffix(path))
    return Path(path).parent.name or stem if stem == "cluster" else stem


def _worth_entering(folder: str, subfolders: list[str]) -> list[str]:
    """Beside its objects, a bundle holds whatever was copied from hosts and applications."""
    for marker, wanted in _BUNDLE_FOLDERS.items():
        if any(Path(folder).glob(marker)):
            return [name for name in subfolders if name in wanted]
    return [name for name in subfolders if not name.startswith(".") and name != "node_modules"]


def _worth_opening(file: Path) -> bool:
    if file.name.startswith("."):
        return False
    if _suffix(file.name) in _DATA_SUFFIXES:
        return file.is_file() or not file.exists()  # A dangling link is to be reported.
    return _suffix(file.name) in _TEXT_SUFFIXES and file.is_file()


def _described(path: str, named: bool) -> File:
    whole = Path(path).absolute().as_posix()
    if (place := _BUNDLE.search(whole)) and place[1] in _BUNDLE_KINDS:
        return File(path, named, _BUNDLE_KINDS[place[1]], place[3] or "", holds_errors=bool(place[2]))
    if place := _MUST_GATHER.search(whole):
        return File(path, named, namespace=place[1], is_must_gather=True)
    return File(path, named)


def _suffix(path: str) -> str:
    return Path(path.lower().removesuffix(".gz")).suffix


def _unreadable(error: OSError) -> NoReturn:
    raise InputError(f"{error.filename}: the folder cannot be read ({error.strerror}).") from error
