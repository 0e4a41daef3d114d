"""Reads files, folders and stdin into an inventory."""

import codecs
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

import msgspec

from whyscale.errors import InputError
from whyscale.kube.inventory import Inventory, Unread
from whyscale.progress import Progress, silent
from whyscale.sources.files import forms
from whyscale.sources.files.collector import Collector
from whyscale.sources.files.coverage import Coverage
from whyscale.sources.files.folders import File, files_at, short_name
from whyscale.sources.files.json_stream import json_pieces
from whyscale.sources.files.opening import open_bytes, shown, size_of
from whyscale.sources.files.top import Table, add_tables, read_table
from whyscale.sources.files.window import CHUNK_BYTES, Piece, Window

Content = Literal["objects", "comments", "other"]


def read_files(paths: Sequence[str], *, progress: Progress = silent, lines: bool = False) -> Inventory:
    """Each path is a file, a folder or `-`. With `lines`, origins say where each object starts. Raises InputError."""
    files = {path: files_at(path) for path in paths}
    sizes = [size_of(file.path) for found in files.values() for file in found]
    reader = _Reader(progress, None if None in sizes else sum(filter(None, sizes)), lines)
    held = {path: {reader.read(file) for file in found} for path, found in files.items()}
    any_objects = any("objects" in contents for contents in held.values())
    for path, contents in held.items():
        if "objects" not in contents and not (any_objects and contents == {"comments"}):
            raise InputError(
                f"{shown(path)}: it holds no Kubernetes objects; "
                "name manifests, a snapshot or the output of `kubectl get -o json`."
            )
    inventory = reader.inventory
    inventory.name = shown(short_name(paths[0])) if paths else ""
    add_tables(reader.tables, inventory)
    reader.coverage.apply(inventory)
    return inventory


class _Reader:
    def __init__(self, progress: Progress, total_bytes: int | None, lines: bool) -> None:
        self.inventory = Inventory()
        self.coverage = Coverage()
        self.tables: list[Table] = []
        self._progress, self._total_bytes, self._lines = progress, total_bytes, lines
        self._done_bytes = 0

    def read(self, file: File) -> Content:
        with open_bytes(file.path) as (stream, encoding, stored):

            def chunks() -> Iterator[bytes]:
                for chunk in iter(partial(stream.read, CHUNK_BYTES), b""):
                    self._progress("Reading files", self._done_bytes + stored.count, self._total_bytes)
                    yield chunk

            errors = "strict" if file.named or file.named_as_data else "replace"
            utf8 = chunks() if encoding == "utf-8" else map(str.encode, codecs.iterdecode(chunks(), encoding, errors))
            window = Window(shown(file.path), utf8)
            try:
                content = self._read_window(file, window)
            except RecursionError:
                raise window.error("it is nested far deeper than any Kubernetes object; check the file.") from None
            except msgspec.DecodeError as error:
                raise window.error(f"an object here is not valid JSON ({error}); mend it.") from error
        self._done_bytes += size_of(file.path) or stored.count
        return content

    def _read_window(self, file: File, window: Window) -> Content:
        if file.holds_errors:
            self.coverage.failures += _failures(file, window.peek(CHUNK_BYTES))
            return "objects"
        if not (file.named or file.kind or forms.may_hold_objects(window.peek(CHUNK_BYTES), file.named_as_data)):
            return "other"
        collector, tables_before = Collector(file, self.inventory, self.coverage, self._lines), len(self.tables)
        # Outputs may be appended to one another, each in its own form.
        while indented := _next_output(window):
            head = indented.lstrip()
            if forms.JSON.match(head):
                collector.take(json_pieces(window))
            elif forms.TOP_HEADER.match(head):
                self.tables.append(read_table(window))
            elif log := forms.LOG_START.match(head):
                if not window.skip_past(b"==== END " + log[1]):
                    raise window.error("the dump is cut off in a container's log; capture or copy it again.")
            elif forms.CHATTER.match(head):
                window.take_line()
            elif forms.AUTOSCALER_STATUS.match(head):
                collector.take(iter([_status_piece(window)]))
            elif advice := forms.refusal(head):
                raise window.error(advice)
            else:
                from whyscale.sources.files.yaml_stream import YamlStream

                collector.take(YamlStream(window).pieces())
        if collector.recognized or len(self.tables) > tables_before:
            return "objects"
        return "comments" if collector.is_blank and window.data else "other"


def _next_output(window: Window) -> bytes:
    """Moves over blank lines, but not over indentation, which matters to YAML. Empty at the end of the file."""
    if not window.next_byte(keep_indentation=True):
        return b""
    # Windows tools write a BOM at the start of each output that they append.
    if window.peek(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
        window.position += len(codecs.BOM_UTF8)
    return window.peek(forms.HEAD_BYTES)


def _status_piece(window: Window) -> Piece:
    line, text = window.line(), b"".join(iter(window.take_line, b"")).decode(errors="replace")
    metadata = {"namespace": "kube-system", "name": "cluster-autoscaler-status"}
    config_map = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"status": text}}
    return Piece("object", msgspec.json.encode(config_map), lambda: line)


def _failures(file: File, content: bytes) -> list[Unread]:
    """troubleshoot.sh saves what went wrong beside each kind, as a list or by namespace."""
    try:
        stated = msgspec.json.decode(content.strip() or b"null", type=list[str] | dict[str, str] | None)
    except msgspec.DecodeError:
        stated = [f"see {shown(file.path)}"]
    messages = list(stated.values()) if isinstance(stated, dict) else stated or []
    return [Unread(file.kind, "partial", f"the support bundle records an error: {text}") for text in messages[:1]]
