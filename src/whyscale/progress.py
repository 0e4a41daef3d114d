"""How long work says that it is still going. The command line draws it; the engine only calls it."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int | None = None) -> None: ...


def silent(stage: str, done: int, total: int | None = None) -> None:
    """The default: report nothing."""
