"""YAML as kubectl reads it. libyaml finds the structure; what a scalar means follows go-yaml v2, not PyYAML."""

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Protocol

import msgspec
from yaml import AliasEvent, CBaseLoader, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent
from yaml.error import MarkedYAMLError, YAMLError
from yaml.events import DocumentStartEvent, StreamEndEvent

MAX_DEPTH = 200
MAX_VALUES = 500_000
"""In one object."""
MAX_ALIAS_GROWTH = 8 * 2**20
"""Aliases may add this many bytes, and as many again as the text itself has."""

_WORDS: dict[str, bool | None] = {
    spelling: meaning
    for meaning, words in ((True, "y yes true on"), (False, "n no false off"), (None, "~ null"))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
} | {"": None}
_INTEGER = re.compile(r"([-+]?)(?:(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|[1-9][0-9]{0,19})|(0[0-7]*))")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_RESOLVED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("bool", "int", "float", "null")}


class YamlError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.problem, self.line = problem, line


class Readable(Protocol):
    def read(self, size: int = ..., /) -> bytes: ...


@lru_cache(maxsize=2**14)
def plain_scalar(text: str) -> Any:
    """What unquoted text means. Upstream: go-yaml v2's resolve, then JSON, where a whole float is an integer."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = re.sub(r"(?<=\d)_(?=\d)", "", text) if text[0] == "." else text.replace("_", "")
    if form := _INTEGER.fullmatch(digits):
        integer = int(form[1] + form[2], 0) if form[2] else int(form[1] + form[3], 8)
        if -(2**63) <= integer < 2**64:
            return integer
    # A hash such as 12e345 overflows, and so stays text.
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return int(number) if number.is_integer() and abs(number) < 2**63 else number
    return text


class Parser:
    """Builds values from libyaml's events, so that a caller can take a huge document a part at a time."""

    def __init__(
        self, source: str | Readable, plain: Callable[[str], Any] = plain_scalar, unique_keys: bool = False
    ) -> None:
        self.next_event: Callable[[], Any] = CBaseLoader(source).get_event
        self._plain, self._unique_keys = plain, unique_keys
        self._anchors: dict[str, Any] = {}
        self._growth = self._values = 0

    def documents(self) -> Iterator[Any]:
        """The first event of each document, which the caller must read to its end."""
        while (kind := type(self.next_event())) is not StreamEndEvent:
            if kind is DocumentStartEvent:
                self._anchors.clear()
                yield self.next_event()

    def value(self, event: Any) -> Any:
        """The value that starts with this event."""
        self._values = 0
        return self._value(event, 1)

    def entry(self, event: Any, mapping: dict[str, Any]) -> None:
        """Adds to the mapping the entry whose key starts with this event."""
        self._values = 0
        self._entry(event, mapping, 1)

    def _value(self, event: Any, depth: int) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise _error(event, f"one object holds more than {MAX_VALUES:,} values, which is the limit")
        kind = type(event)
        if kind is ScalarEvent:
            resolved = not event.style if event.tag is None else event.tag in _RESOLVED_TAGS
            value = self._plain(event.value) if resolved else event.value
        elif kind is AliasEvent:
            return self._alias(event)
        elif depth > MAX_DEPTH:
            raise _error(event, f"it is nested more than {MAX_DEPTH} levels deep, which is the limit")
        elif kind is MappingStartEvent:
            value = self._mapping(depth + 1)
        else:
            value = []
            while type(item := self.next_event()) is not SequenceEndEvent:
                value.append(self._value(item, depth + 1))
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        written: set[str] = set()
        while type(key := self.next_event()) is not MappingEndEvent:
            if self._unique_keys and type(key) is ScalarEvent:
                if key.value in written:
                    raise _error(key, f"{key.value!r} is given twice; join the two")
                written.add(key.value)
            self._entry(key, mapping, depth)
        return mapping

    def _entry(self, event: Any, mapping: dict[str, Any], depth: int) -> None:
        key = self._value(event, depth)
        if not isinstance(key, str):
            if not isinstance(key, int | float):
                raise _error(event, "a key must be a word or a number")
            key = str(key).lower()
        value = self._value(self.next_event(), depth)
        if key != "<<" or getattr(event, "style", None):
            mapping[key] = value
            return
        # As in go-yaml v2, a merge also overwrites the keys written above it.
        for merged in reversed(value) if isinstance(value, list) else [value]:
            if not isinstance(merged, dict):
                raise _error(event, "`<<` can merge only mappings")
            mapping.update(merged)

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _error(event, f"*{event.anchor} refers to no anchor above it (quote text that starts with *)")
        value = self._anchors[event.anchor]
        try:
            self._growth += len(msgspec.json.encode(value, enc_hook=str))
        except RecursionError:
            raise _error(event, "its aliases nest too deeply") from None
        if self._growth > MAX_ALIAS_GROWTH + event.end_mark.index:
            raise _error(event, f"its aliases expand it by more than {MAX_ALIAS_GROWTH >> 20} MiB, which is the limit")
        return value


def _error(event: Any, problem: str) -> YamlError:
    return YamlError(problem, event.start_mark.line + 1)


def syntax_error(error: MarkedYAMLError) -> YamlError:
    """libyaml's complaint, placed where it gave up and naming where the broken construct began."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    began = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
    if "cannot start any token" in str(error.problem):
        began = ", such as a tab, ` or @"
    return YamlError(f"it is not valid YAML ({error.problem}{began})", line)


def load_yaml(text: str, plain: Callable[[str], Any] = plain_scalar, unique_keys: bool = False) -> Any:
    """The one document in `text`, or None. Raises YamlError.

    `plain` gives unquoted scalars their meaning. Of a repeated key the last counts, unless `unique_keys` forbids it.
    """
    parser, found = Parser(text, plain, unique_keys), None
    try:
        for event in parser.documents():
            if type(event) is ScalarEvent and not event.value and not event.style:
                continue
            if found is not None:
                raise _error(event, "a second document starts here, and only one is expected")
            found = parser.value(event)
    except MarkedYAMLError as error:
        raise syntax_error(error) from error
    except YAMLError as error:
        line = text.encode().count(b"\n", 0, getattr(error, "position", 0)) + 1
        raise YamlError("it holds a control character, which YAML forbids", line) from error
    return found


# Text that starts with a digit is left bare only as a quantity, since other readers see dates and base 60 there.
_BARE = re.compile(r"(?:[A-Za-z_/](?:[-\w./=,()%+@' ]|:(?=[\w/]))*(?<! )|[0-9][0-9.]*(?:[KMGTPE]i|[mkMGTs]))", re.ASCII)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_LONGEST_SIMPLE_KEY = 1000


def dump_yaml(value: Any) -> str:
    """Block style, with keys in the order given. Takes what JSON can hold."""
    lines: list[str] = []
    _write(value, "", "", lines)
    return "".join(lines)


def _write(value: Any, lead: str, indent: str, lines: list[str]) -> None:
    """`lead` begins the first line and `indent` the others."""
    if not _is_block(value):
        lines.append(f"{lead}{_inline(value)}\n")
    elif isinstance(value, dict):
        for key, item in value.items():
            name = _quoted(str(key))
            if len(name) > _LONGEST_SIMPLE_KEY:
                name = f"? {name}\n{indent}"
            if _is_block(item):
                lines.append(f"{lead}{name}:\n")
                inner = indent + "  " if isinstance(item, dict) else indent
                _write(item, inner, inner, lines)
            else:
                lines.append(f"{lead}{name}: {_inline(item)}\n")
            lead = indent
    else:
        for item in value:
            _write(item, lead + "- ", indent + "  ", lines)
            lead = indent


def _is_block(value: Any) -> bool:
    return isinstance(value, (dict, list, tuple)) and bool(value)


def _inline(value: Any) -> str:
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, float) and "e" in (text := repr(value)):
        # YAML 1.1 readers take an exponent for a number only after a decimal point.
        return text if "." in text else text.replace("e", ".0e")
    return msgspec.json.encode(value).decode()


@lru_cache(maxsize=2**14)
def _quoted(text: str) -> str:
    if _BARE.fullmatch(text) and text not in _WORDS:
        return text
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(str(text)).decode())
