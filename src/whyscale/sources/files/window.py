"""The part of a file that is in memory, and the pieces that parsers cut from it."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from whyscale.errors import InputError
from whyscale.kube.decode import Json
from whyscale.sources.files.limits import MAX_OBJECT_BYTES, past_limit

CHUNK_BYTES = 2**18

_SPACE = re.compile(rb"[ \t\r\n]*")


class Piece(NamedTuple):
    """A document as JSON. A list comes as `start`, each `item`, then `end`, so that it need not fit in memory."""

    role: Literal["object", "start", "item", "end"]
    raw: Json
    """At `start`, the list's fields so far; at `end`, all but `items`. Empty for a bare array."""
    line: Callable[[], int]
    """Valid until the next piece is asked for. Counting costs time, and most lines are never needed."""


class Window:
    def __init__(self, source: str, chunks: Iterator[bytes]) -> None:
        self.source = source
        self.data = b""
        self.position = 0
        """What lies before it is dropped by the next `extend`."""
        self._chunks = chunks
        self._counted, self._line = 0, 1

    def extend(self) -> bool:
        """Reads on. False at the end of the file."""
        if len(self.data) - self.position > MAX_OBJECT_BYTES:
            raise past_limit(self.place(), "one object", MAX_OBJECT_BYTES)
        chunk = next(self._chunks, b"")
        if chunk:
            self.line()
            self.data = self.data[self.position :] + chunk
            self.position = self._counted = 0
        return bool(chunk)

    def peek(self, size: int) -> bytes:
        while len(self.data) - self.position < size and self.extend():
            pass
        return self.data[self.position : self.position + size]

    def next_byte(self, keep_indentation: bool = False) -> bytes:
        """Moves to the next byte that is not white space, or to the start of its line. Empty at the end of the file."""
        while True:
            space = _SPACE.match(self.data, self.position)
            assert space
            if space.end() < len(self.data) or not self.extend():
                start, end = space.span()
                self.position = max(start, self.data.rfind(b"\n", start, end) + 1) if keep_indentation else end
                return self.data[end : end + 1]

    def take_line(self) -> bytes:
        while (end := self.data.find(b"\n", self.position)) < 0 and self.extend():
            pass
        start, self.position = self.position, len(self.data) if end < 0 else end + 1
        return self.data[start : self.position]

    def skip_past(self, marker: bytes) -> bool:
        while (found := self.data.find(marker, self.position)) < 0:
            self.position = max(self.position, len(self.data) - len(marker))
            if not self.extend():
                return False
        self.position = found + len(marker)
        return True

    def line(self) -> int:
        if self._counted < self.position:
            import numpy as np  # bytes.count would be the slowest step in reading a large dump.

            passed = np.frombuffer(self.data, np.uint8)[self._counted : self.position]
            self._line += int(np.count_nonzero(passed == ord("\n")))
            self._counted = self.position
        return self._line

    def place(self) -> str:
        return f"{self.source}:{self.line()}"

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place()}: {message}")
