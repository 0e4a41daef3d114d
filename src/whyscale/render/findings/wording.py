"""The form of a finding's sentences."""

from functools import singledispatch
from typing import NamedTuple

from whyscale.explain.findings.finding import Finding


class Wording(NamedTuple):
    message: str
    """What is so, and why. It is read under a heading that names the subject."""
    advice: str | None = None
    risk: str | None = None
    """Of following the advice."""


@singledispatch
def wording(finding: Finding) -> Wording:
    raise NotImplementedError(f"{finding.code} has no wording")
