"""Cuts YAML into objects as it is parsed, so that a long `List` never sits in memory."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from yaml import MappingEndEvent, MappingStartEvent, MarkedYAMLError, SequenceEndEvent, SequenceStartEvent
from yaml.reader import ReaderError

from whyscale.errors import InputError
from whyscale.kube.yaml import Parser, YamlError, syntax_error
from whyscale.sources.files.forms import AFTER_YAML, TEMPLATE_ACTION, UNRENDERED
from whyscale.sources.files.limits import MAX_OBJECT_BYTES, past_limit
from whyscale.sources.files.window import CHUNK_BYTES, Piece, Window

_LOOKAHEAD = 200


class YamlStream:
    """Reads from the window's position to the end of the file, or to where output in another form was appended."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._lines_before = window.line() - 1
        self._head = window.peek(CHUNK_BYTES)
        self._fed = self._fed_at_last_piece = 0
        self._ended = False
        self._parser = Parser(self)

    def pieces(self) -> Iterator[Piece]:
        try:
            for event in self._parser.documents():
                if type(event) is MappingStartEvent:
                    yield from self._mapping(event)
                elif type(event) is SequenceStartEvent:
                    yield self._piece("start", None, event)
                    yield from self._items()
                    yield self._piece("end", None, event)
                elif (value := self._parser.value(event)) is not None:
                    yield self._piece("object", value, event)
        except YamlError as error:
            raise self._explain(error) from error
        except MarkedYAMLError as error:
            raise self._explain(syntax_error(error)) from error
        except ReaderError as error:
            line = self._window.line() - self._window.data.count(
                b"\n", max(0, self._window.position - (self._fed - error.position)), self._window.position
            )
            raise InputError(
                f"{self._window.source}:{line}: it holds a control character or bytes that are not UTF-8; "
                "save it as UTF-8 text, without terminal colours."
            ) from error

    def read(self, size: int = CHUNK_BYTES) -> bytes:
        """libyaml calls this for more text."""
        if self._ended:
            return b""
        if self._fed - self._fed_at_last_piece > MAX_OBJECT_BYTES:
            raise past_limit(self._window.place(), "one object", MAX_OBJECT_BYTES)
        text = self._window.peek(size + _LOOKAHEAD)
        if (other := AFTER_YAML.search(text)) and other.start() < size:
            size, self._ended = other.start() + 1, True
        text = text[:size]
        self._window.position += len(text)
        self._fed += len(text)
        return text

    def _mapping(self, first: Any) -> Iterator[Piece]:
        parser, is_list = self._parser, False
        fields: dict[str, Any] = {}
        while type(key := parser.next_event()) is not MappingEndEvent:
            name = getattr(key, "value", None)
            if name in ("apiVersion", "kind") and name in fields and "apiVersion" in fields:
                # `kubectl get -o yaml >> file` puts no `---` between outputs.
                yield self._last_piece(is_list, fields, first, key)
                fields, is_list, first = {}, False, key
            if name != "items":
                parser.entry(key, fields)
            elif type(event := parser.next_event()) is SequenceStartEvent:
                is_list = True
                yield self._piece("start", fields, first)
                yield from self._items()
            else:
                fields[name] = parser.value(event)
        yield self._last_piece(is_list, fields, first, key)

    def _items(self) -> Iterator[Piece]:
        while type(event := self._parser.next_event()) is not SequenceEndEvent:
            yield self._piece("item", self._parser.value(event), event)

    def _last_piece(self, is_list: bool, fields: dict[str, Any], first: Any, last: Any) -> Piece:
        # Cut-off YAML is usually still YAML, but kubectl writes a list's kind after its items.
        if is_list and "apiVersion" in fields and "kind" not in fields:
            raise YamlError("the list ends without its `kind`, so the file is cut off", last.start_mark.line)
        return self._piece("end" if is_list else "object", fields, first)

    def _piece(self, role: Literal["object", "start", "item", "end"], value: Any, event: Any) -> Piece:
        self._fed_at_last_piece = self._fed
        is_bare_array = value is None and role != "item"
        raw = b"" if is_bare_array else msgspec.json.encode(value)
        return Piece(role, raw, lambda: self._lines_before + int(event.start_mark.line) + 1)

    def _explain(self, error: YamlError) -> InputError:
        lines = self._head.split(b"\n", error.line)
        for line in range(min(error.line, len(lines)), max(error.line - 3, 0), -1):
            if TEMPLATE_ACTION.search(lines[line - 1]):
                return InputError(f"{self._window.source}:{self._lines_before + line}: {UNRENDERED}")
        place = f"{self._window.source}:{self._lines_before + error.line}"
        return InputError(f"{place}: {error.problem}; mend it or capture it again.")
