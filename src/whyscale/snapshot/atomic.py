"""Files that appear whole or not at all, and that only their owner can read."""

import errno
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from whyscale.errors import UsageError

_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)


def check_free(path: Path, *, force: bool) -> None:
    """Spares reading a cluster for nothing. `write_all` does not depend on it to keep a file safe."""
    if str(path) == "-":
        raise UsageError("A snapshot goes to a file, not to standard output; name one, such as cluster.json.gz.")
    with _explained(path):
        if path.is_symlink() or (path.exists() and not path.is_file()):
            raise UsageError(f"{path} is not a plain file; name one, such as cluster.json.gz.")
        if path.exists() and not force:
            raise FileExistsError
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder {path.parent}; create it, or name a file elsewhere.")


def write_all(writers: Mapping[Path, Callable[[BinaryIO], object]], *, force: bool) -> None:
    """No file appears until all are on disk."""
    with ExitStack() as cleanup, ExitStack() as undo:
        drafts = {}
        for path, write in writers.items():
            with _explained(path):
                handle, name = tempfile.mkstemp(dir=path.parent, prefix=".whyscale-")
                drafts[path] = Path(name)
                cleanup.callback(drafts[path].unlink, missing_ok=True)
                with os.fdopen(handle, "wb") as stream:
                    write(stream)
                    stream.flush()
                    os.fsync(handle)
        for path, draft in drafts.items():
            with _explained(path):
                if force:
                    draft.replace(path)
                else:
                    _create(path, draft)
                    undo.callback(path.unlink)
        undo.pop_all()


def _create(path: Path, draft: Path) -> None:
    """Unlike a rename, a link fails if the name has been taken meanwhile."""
    try:
        path.hardlink_to(draft)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        path.touch(0o600, exist_ok=False)
        draft.replace(path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise UsageError(f"{path} already exists; choose another name, or pass --force to replace it.") from None
    except OSError as error:
        raise UsageError(f"Cannot write {path} ({error.strerror}); name a file elsewhere.") from error
