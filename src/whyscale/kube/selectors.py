"""Label selectors, compiled to one hashable form. Upstream: apimachinery pkg/labels."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from whyscale.kube.objects.meta import Expression, LabelSelector

Labels: TypeAlias = Mapping[str, str]

_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_SIGNS = {"In": "=", "NotIn": "!=", "Gt": ">", "Lt": "<"}


class Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def admits(self, value: str | None) -> bool:
        """Whether a label with this value (None: absent) meets the requirement."""
        match self.operator:
            case "In":
                return value in self.values
            case "NotIn":
                return value not in self.values
            case "Exists":
                return value is not None
            case "DoesNotExist":
                return value is None
        if value is None or not self.valid or not _INTEGER.fullmatch(value):
            return False
        return int(value) > int(self.values[0]) if self.operator == "Gt" else int(value) < int(self.values[0])

    @property
    def valid(self) -> bool:
        if self.operator in ("Gt", "Lt"):
            return len(self.values) == 1 and bool(_INTEGER.fullmatch(self.values[0]))
        return self.operator in (("In", "NotIn") if self.values else ("Exists", "DoesNotExist"))

    def __str__(self) -> str:
        if self.operator in ("Exists", "DoesNotExist"):
            return self.key if self.operator == "Exists" else f"!{self.key}"
        if len(self.values) == 1 and self.operator in _SIGNS:
            return f"{self.key}{_SIGNS[self.operator]}{self.values[0]}"
        return f"{self.key} {self.operator.lower()} ({','.join(self.values)})"


Selector: TypeAlias = tuple[Requirement, ...]
"""All must hold, so the empty selector matches everything."""

NOTHING: Selector = (Requirement("", "In"),)
"""What a null selector means."""


def requirement(expression: Expression) -> Requirement:
    return Requirement(expression.key, expression.operator, tuple(sorted(expression.values)))


def equal_to(labels: Labels) -> Selector:
    return tuple(Requirement(key, "In", (value,)) for key, value in sorted(labels.items()))


def compile_selector(selector: LabelSelector | None) -> Selector:
    if selector is None:
        return NOTHING
    return equal_to(selector.match_labels) + tuple(map(requirement, selector.match_expressions))


def matches(selector: Selector, labels: Labels) -> bool:
    return all(term.admits(labels.get(term.key)) for term in selector)


def selector_text(selector: Selector) -> str:
    """The form that kubectl's `-l` and the API's `labelSelector` take."""
    return ",".join(map(str, selector))
