"""Suggests a next command that reads the same cluster as this one did."""

import shlex
from typing import NamedTuple


class Invocation(NamedTuple):
    program: tuple[str, ...] = ("whyscale",)
    input_flags: tuple[str, ...] = ()

    def command(self, *words: str) -> str:
        # An argument need not be UTF-8, but a report must be.
        return shlex.join((*self.program, *words, *self.input_flags)).encode(errors="backslashreplace").decode()
