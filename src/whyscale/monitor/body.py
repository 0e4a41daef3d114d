"""A reply's body as a file, which the server's event loop sends: a slow reader holds no thread and needs no disk."""

import io


class Body(io.RawIOBase):
    """Its parts are never joined, so every reader shares one copy of an answer that can be hundreds of megabytes."""

    def __init__(self, *parts: bytes | memoryview) -> None:
        self._parts, self._position = parts, 0
        self.size = sum(map(len, parts))

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        start, pieces = self._position, []
        end = self.size if size < 0 else start + size
        for part in self._parts:
            pieces.append(part[max(start, 0) : max(end, 0)])
            start, end = start - len(part), end - len(part)
        data = b"".join(pieces)
        self._position += len(data)
        return data
