"""Cuts JSON into objects without decoding it, however it is laid out in lines."""

import re
from collections.abc import Iterator

import msgspec

from whyscale.errors import InputError
from whyscale.sources.files.limits import MAX_OBJECT_BYTES, past_limit
from whyscale.sources.files.window import Piece, Window

_check = msgspec.json.Decoder(msgspec.Raw).decode
_COMPLAINT = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")
_LONGEST_TOKEN = len(r"\ud83d\ude00")
_MEMBER_OVERHEAD_BYTES = 100


def json_pieces(window: Window) -> Iterator[Piece]:
    """Reads the one document, an object or an array, that starts at the window's position."""
    line = window.line()
    if window.next_byte() == b"[":
        yield Piece("start", b"", lambda: line)
        yield from _items(window)
        yield Piece("end", b"", lambda: line)
        return
    fields: dict[str, msgspec.Raw] = {}
    is_list, size = False, 0
    for _ in _members(window, b"}"):
        key = _key(window)
        if key == "items" and window.next_byte() == b"[":
            is_list = True
            yield Piece("start", msgspec.json.encode(fields), lambda: line)
            yield from _items(window)
        else:
            value = _value(window)
            fields[key] = msgspec.Raw(bytes(value))
            window.position += len(value)
            size += len(key) + len(value) + _MEMBER_OVERHEAD_BYTES
            if size > MAX_OBJECT_BYTES:
                raise past_limit(f"{window.source}:{line}", "one object", MAX_OBJECT_BYTES)
    yield Piece("end" if is_list else "object", msgspec.json.encode(fields), lambda: line)


def _items(window: Window) -> Iterator[Piece]:
    for _ in _members(window, b"]"):
        item = _value(window)
        yield Piece("item", item, window.line)
        window.position += len(item)


def _members(window: Window, closing: bytes) -> Iterator[None]:
    """Stops at the start of each member of the object or array that opens here."""
    window.position += 1
    more = window.next_byte() != closing
    while more:
        yield
        if more := window.next_byte() != closing:
            _expect(window, b",")
            window.next_byte()
    window.position += 1


def _key(window: Window) -> str:
    if window.next_byte() != b'"':
        raise _invalid(window, "expected a key in double quotes")
    raw = _value(window)
    window.position += len(raw)
    _expect(window, b":")
    window.next_byte()
    key: str = msgspec.json.decode(raw)
    return key


def _expect(window: Window, mark: bytes) -> None:
    if window.next_byte() != mark:
        raise _invalid(window, f"expected {mark.decode()!r}")
    window.position += 1


def _value(window: Window) -> memoryview:
    """The value at the window's position, which does not move.

    msgspec has no incremental decoder, but it checks one value at memory speed and then says where the rest begins.
    """
    while True:
        rest = memoryview(window.data)[window.position :]
        problem, offset = "", len(rest)
        try:
            _check(rest)
        except msgspec.DecodeError as error:
            if complaint := _COMPLAINT.match(str(error)):
                problem, offset = complaint[1], int(complaint[2])
        if len(rest) - offset < _LONGEST_TOKEN and window.extend():
            continue
        if problem == "trailing characters":
            return rest[: offset - 1]
        window.position += offset
        raise _invalid(window, problem)


def _invalid(window: Window, problem: str) -> InputError:
    if not problem or not window.peek(1):
        return window.error("the JSON is cut off here; capture or copy the file again.")
    near = window.data[max(0, window.position - 30) : window.position + 20].decode(errors="replace")
    return window.error(f"it is not valid JSON ({problem}, near {' '.join(near.split())!r}); mend or capture it again.")
