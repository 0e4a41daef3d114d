"""Release numbers, as servers, image tags and people write them."""

import re
from typing import NamedTuple, Self

NEWEST_PATCH = 9999

_FORM = re.compile(r"v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?(?:[-+].*)?", re.ASCII)


class Version(NamedTuple):
    major: int
    minor: int
    patch: int = NEWEST_PATCH
    """A bare minor means its newest patch."""

    @classmethod
    def parse(cls, text: str) -> Self:
        form = _FORM.fullmatch(text.strip())
        if not form:
            raise ValueError(f'{text!r} is not a version (write it like "1.34" or "1.34.1")')
        return cls(*(int(part) for part in form.groups() if part))

    @property
    def line(self) -> tuple[int, int]:
        return self.major, self.minor

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}" + ("" if self.patch == NEWEST_PATCH else f".{self.patch}")
