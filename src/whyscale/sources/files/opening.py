"""Opens what a user names: a file, a pipe or `-`, gzipped or not, in UTF-8 or UTF-16."""

import gzip
import io
import json
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from whyscale.errors import InputError
from whyscale.sources.files.limits import MAX_COMPRESSION_RATIO, MAX_FILE_BYTES, MAX_OBJECT_BYTES, past_limit

STDIN = "-"


def shown(path: str) -> str:
    """A file's name need not be UTF-8, but a report must be."""
    return "stdin" if path == STDIN else path.encode(errors="backslashreplace").decode()


def size_of(path: str) -> int | None:
    """None for a pipe."""
    if path == STDIN:
        return None
    if not path:
        raise InputError("A file's name is empty; is a shell variable not set?")
    with _explained(path):
        status = Path(path).stat()
    return status.st_size if stat.S_ISREG(status.st_mode) else None


class Metered(io.RawIOBase):
    """Counts the bytes read through it and holds them to the limits. Closing it leaves its source open."""

    def __init__(self, source: Any, name: str, compressed: "Metered | None" = None) -> None:
        self._source, self._name, self._compressed = source, name, compressed
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._source.readinto(buffer)
        self.count += size
        if self.count > MAX_FILE_BYTES:
            raise past_limit(self._name, "one file", MAX_FILE_BYTES)
        if self._compressed and self.count > max(MAX_OBJECT_BYTES, MAX_COMPRESSION_RATIO * self._compressed.count):
            raise InputError(
                f"{self._name}: it expands more than {MAX_COMPRESSION_RATIO}-fold, which is the limit; "
                "if you trust it, decompress it first."
            )
        return size


@contextmanager
def open_bytes(path: str) -> Iterator[tuple["io.BufferedReader[Metered]", str, Metered]]:
    """The decompressed content, its encoding, and a meter of how much of the file as stored has been read.

    A failure to open, read, decompress or decode, also inside the block, becomes an InputError.
    """
    name = shown(path)
    if (size_of(path) or 0) > MAX_FILE_BYTES:
        raise past_limit(name, "one file", MAX_FILE_BYTES)
    if path == STDIN and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("stdin: nothing is piped in; pipe a command's output to whyscale, or name a file.")
    with _explained(name), ExitStack() as stack:
        stored = Metered(sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb")), name)
        stream = io.BufferedReader(stored)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(Metered(stack.enter_context(gzip.open(stream)), name, stored))
        yield stream, json.detect_encoding(stream.peek(4)[:4]), stored


@contextmanager
def open_text(path: str, errors: str = "replace") -> Iterator[TextIO]:
    """Text without a BOM, whose lines end in "\\n". Raises InputError."""
    with open_bytes(path) as (stream, encoding, _):
        yield io.TextIOWrapper(stream, encoding, errors)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{name}: there is no such file; check the path.") from error
    except IsADirectoryError as error:
        raise InputError(f"{name}: it is a folder; name a file in it.") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name}: its gzip data is cut off or damaged; copy or capture it again.") from error
    except UnicodeError as error:
        raise InputError(f"{name}: it is neither UTF-8 nor UTF-16 text; save it as UTF-8.") from error
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{name}: it cannot be read ({error.strerror or error}).") from error
