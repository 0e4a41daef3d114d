"""Puts the pieces of one file into the inventory: lists are unwrapped, and kindless items get their list's kind."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import msgspec

from whyscale.errors import InputError
from whyscale.kube.decode import Json
from whyscale.kube.inventory import Inventory, Origin
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.meta import Wire, api_group
from whyscale.sources.files.coverage import Coverage, Listing
from whyscale.sources.files.folders import File
from whyscale.sources.files.forms import UNRENDERED
from whyscale.sources.files.json_stream import json_pieces
from whyscale.sources.files.limits import MAX_WAITING_ITEMS
from whyscale.sources.files.opening import shown
from whyscale.sources.files.snapshot_format import Capture, read_capture
from whyscale.sources.files.window import Piece, Window

# As kubectl begins an object. Seeing the kind here saves a pass over the whole object.
_USUAL_START = re.compile(rb'\{\s*"apiVersion":\s*"([\w./-]+)",\s*"kind":\s*"(\w+)"')
_MAX_NESTED_LISTS = 10

Line = Callable[[], int]


class Envelope(Wire):
    """The top level of a document that may be anything."""

    api_version: Any = None
    kind: Any = None
    metadata: msgspec.Raw = msgspec.Raw()
    spec: msgspec.Raw = msgspec.Raw()
    items: msgspec.Raw = msgspec.Raw()
    message: Any = None
    """Of a `Status`."""
    server_version: Any = None
    """Of `kubectl version`."""
    info: Any = None
    """Of a support bundle's cluster_version.json."""
    git_version: Any = None
    """Of the API's /version."""

    @property
    def header(self) -> tuple[str, str]:
        kind, api_version = (text if isinstance(text, str) else "" for text in (self.kind, self.api_version))
        return kind, api_version

    @property
    def version(self) -> str:
        match self.server_version or self.info or {"gitVersion": self.git_version}:
            case {"gitVersion": str(version)}:
                return version
        return ""


class ListMetadata(Wire):
    annotations: dict[str, str] | None = None
    continue_: str | None = msgspec.field(default=None, name="continue")


class Collector:
    def __init__(self, file: File, inventory: Inventory, coverage: Coverage, lines: bool) -> None:
        self.recognized = False
        """Whether the file has shown itself to be about Kubernetes, even if only by an empty list."""
        self.is_blank = True
        self._file, self._inventory, self._coverage, self._lines = file, inventory, coverage, lines
        self._origin = Origin(shown(file.path))
        self._namespaces: dict[str, set[str]] = defaultdict(set)
        self._depth = 0

    def take(self, pieces: Iterator[Piece]) -> None:
        for piece in pieces:
            self.is_blank = False
            if piece.role == "start":
                self._list(piece, pieces)
            elif not self._object(piece.raw, piece.line):
                self._kindless(piece.raw, piece.line)

    def _list(self, start: Piece, pieces: Iterator[Piece]) -> None:
        head = _envelope(start.raw)
        self._capture(head)
        outer, self._namespaces = self._namespaces, defaultdict(set)
        item_kind, api_version = self._item_header(head)
        # Sorted keys put a list's kind after its items, which wait for it compressed.
        waiting: list[tuple[bytes, int, int]] = []
        for position, piece in enumerate(pieces):
            if piece.role == "end":
                break
            if item_kind and api_version:
                self._item(piece.raw, piece.line, item_kind, api_version, position)
            elif not self._object(piece.raw, piece.line):
                waiting.append((zlib.compress(piece.raw, 1), piece.line(), position))
                if len(waiting) > MAX_WAITING_ITEMS:
                    raise self._error(
                        piece.line, f"over {MAX_WAITING_ITEMS:,} items have no `kind`, which is the limit."
                    )
        whole = _envelope(piece.raw)
        item_kind, api_version = self._item_header(whole)
        for packed, line, position in waiting:
            if item_kind:
                self._item(zlib.decompress(packed), partial(int, line), item_kind, api_version, position)
            else:
                self._kindless(zlib.decompress(packed), partial(int, line), in_list=whole.kind == "List")
        self._end_list(whole)
        self._namespaces = outer

    def _item_header(self, envelope: Envelope) -> tuple[str, str]:
        kind, api_version = envelope.header
        return kind.removesuffix("List") if kind.endswith("List") else self._file.kind, api_version

    def _end_list(self, envelope: Envelope) -> None:
        kind, api_version = self._item_header(envelope)
        self.recognized |= bool(kind or envelope.kind)
        if capture := self._capture(envelope):
            self._coverage.captures.append(capture)
        elif kind or self._namespaces:
            listed = kind if kind in KINDS and KINDS[kind].serves(api_version) else ""
            continues = bool(_list_metadata(envelope).continue_)
            self._coverage.listings.append(Listing(self._file, listed, dict(self._namespaces), continues))

    def _capture(self, envelope: Envelope) -> Capture | None:
        return read_capture(_list_metadata(envelope).annotations or {}, self._origin.source)

    def _item(self, raw: Json, line: Line, kind: str, api_version: str, position: int) -> None:
        if kind == "ExternalMetricValue" and isinstance(series := msgspec.json.decode(raw), dict):
            raw = msgspec.json.encode({"position": position} | series)
        self._add(raw, line, kind, api_version)

    def _object(self, raw: Json, line: Line) -> bool:
        """False if it does not say what kind it is."""
        usual = _USUAL_START.match(raw)
        if usual and (kind := usual[2].decode()) in KINDS:
            self._add(raw, line, kind, usual[1].decode())
            return True
        envelope = _envelope(raw)
        kind, api_version = envelope.header
        if kind.endswith("List") and envelope.items:
            self._inner_list(envelope, raw, line)
        elif kind == "Status" and envelope.message:
            raise self._error(line, f"it holds the API server's refusal ({envelope.message!r}); capture it again.")
        elif kind:
            self._add(raw, line, kind, api_version)
        return bool(kind) or bytes(raw[:4]) == b"null"

    def _inner_list(self, envelope: Envelope, raw: Json, line: Line) -> None:
        """A list that is an item of another, or whose items are null."""
        if bytes(envelope.items) == b"null":
            outer, self._namespaces = self._namespaces, {}
            self._end_list(envelope)
            self._namespaces = outer
            return
        if not bytes(envelope.items).startswith(b"["):
            raise self._error(line, f"the `items` of this {envelope.kind} are not a list; begin each with `- `.")
        if self._depth == _MAX_NESTED_LISTS:
            raise self._error(line, f"lists are nested more than {_MAX_NESTED_LISTS} deep, which is the limit.")
        self._depth += 1
        pieces = json_pieces(Window(self._origin.source, iter([bytes(raw)])))
        self.take(piece._replace(line=line) for piece in pieces)
        self._depth -= 1

    def _kindless(self, raw: Json, line: Line, in_list: bool = False) -> None:
        """Passes over what is no Kubernetes object at all, unless it stands among some."""
        envelope = _envelope(raw)
        if envelope.version:
            self._inventory.server_version, self.recognized = envelope.version, True
        elif self._file.kind and envelope.metadata:
            self._add(raw, line, self._file.kind, "")
        elif in_list or (envelope.metadata and (envelope.api_version or envelope.spec)):
            raise self._error(line, "this object has no `kind`; add it, or check the indentation.")
        elif self.recognized and (envelope.api_version or envelope.metadata or envelope.spec):
            raise self._error(line, "this is only part of an object; is the file cut off, or a `---` misplaced?")

    def _add(self, raw: Json, line: Line, kind: str, api_version: str) -> None:
        origin = Origin(self._origin.source, line()) if self._lines else self._origin
        try:
            found = self._inventory.add(raw, origin, kind, api_version)
        except InputError as error:
            raise self._error(line, str(error).removeprefix(f"{origin}: ")) from error
        except (UnicodeError, msgspec.DecodeError) as error:
            raise self._error(
                line, f"this {kind} cannot be decoded ({error}); mend it and save it as UTF-8."
            ) from error
        self.recognized = True
        if found is None:
            if mistake := _misnamed(kind, api_version):
                raise self._error(line, mistake)
        elif "{{" in found.metadata.name:
            raise self._error(line, UNRENDERED)
        else:
            self._namespaces[kind].add(found.metadata.namespace)

    def _error(self, line: Line, message: str) -> InputError:
        return InputError(f"{self._origin.source}:{line()}: {message}")


def _envelope(raw: Json) -> Envelope:
    try:
        return msgspec.json.decode(raw or b"{}", type=Envelope)
    except msgspec.ValidationError:
        return Envelope()


def _list_metadata(envelope: Envelope) -> ListMetadata:
    try:
        return msgspec.json.decode(envelope.metadata or b"{}", type=ListMetadata)
    except msgspec.ValidationError:
        return ListMetadata()


@cache
def _misnamed(kind: str, api_version: str) -> str | None:
    """Other projects' groups have a dot, so without one a near miss is a slip, and not a kind to be skipped."""
    if not api_version or "." in api_group(api_version) or (kind in KINDS and KINDS[kind].serves(api_version)):
        return None
    from difflib import get_close_matches

    meant = {name.lower(): known for name, known in KINDS.items()}
    for name in get_close_matches(unicodedata.normalize("NFKC", kind).lower(), meant, n=1, cutoff=0.88):
        return (
            f"Kubernetes has no {kind!r} in {api_version!r}; "
            f"write `apiVersion: {meant[name].api_versions[0]}` and `kind: {meant[name].name}`."
        )
    return None
