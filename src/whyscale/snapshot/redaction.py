"""Applies the table of fields to a wire object."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect

from whyscale.snapshot.fields import FIELDS, SHARED
from whyscale.snapshot.names import Names
from whyscale.snapshot.rules import Rule, keep, rename

T = TypeVar("T", bound=msgspec.Struct)


class Step(NamedTuple):
    field: str
    rule: Rule | None
    """None: the field holds structs."""
    shared: bool


class Redactor:
    def __init__(self, names: Names) -> None:
        self.names = names
        self._done: dict[tuple[str, int], Any] = {}
        """By identity, which lasts because the cluster holds on to its objects."""

    def redacted(self, found: T) -> T:
        changes = {}
        for field, rule, shared in _steps(type(found)):
            if not (value := getattr(found, field)):
                continue
            if not shared or (new := self._done.get((field, id(value)))) is None:
                new = rule(value, found, self.names) if rule else self._inside(value)
                if shared:
                    self._done[field, id(value)] = new
            changes[field] = new
        return msgspec.structs.replace(found, **changes) if changes else found

    def _inside(self, value: Any) -> Any:
        return tuple([self.redacted(item) for item in value]) if isinstance(value, tuple) else self.redacted(value)


def undecided(struct: type[msgspec.Struct]) -> Iterator[str]:
    """The fields, at any depth, that can hold text and have no rule."""
    waiting, seen = [struct], {struct}
    while waiting:
        holder = waiting.pop()
        for field, rule, leaves in _fields(holder):
            inner = {leaf.cls for leaf in leaves if isinstance(leaf, inspect.StructType) and not rule} - seen
            seen |= inner
            waiting += inner
            if not rule and _holds_text(leaves):
                yield f"{holder.__name__}.{field.name}"


@cache
def _steps(struct: type[msgspec.Struct]) -> tuple[Step, ...]:
    steps = []
    for field, rule, leaves in _fields(struct):
        if not rule and _holds_text(leaves):
            rule = partial(_undecided, field.default)
        if (rule and rule is not keep) or any(isinstance(leaf, inspect.StructType) for leaf in leaves):
            steps.append(Step(field.name, rule, any(field.name in SHARED.get(base, ()) for base in struct.__mro__)))
    return tuple(steps)


def _undecided(default: Any, value: Any, holder: Any, names: Names) -> Any:
    """Taken for a name, since that cannot leak one."""
    return value if value == default else rename(value, holder, names)


def _fields(struct: type[msgspec.Struct]) -> Iterator[tuple[inspect.Field, Rule | None, list[inspect.Type]]]:
    rules = {name: rule for base in reversed(struct.__mro__) for name, rule in FIELDS.get(base, {}).items()}
    described = inspect.type_info(struct)
    assert isinstance(described, inspect.StructType)
    for field in described.fields:
        yield field, rules.get(field.name), list(_leaves(field.type))


def _leaves(described: inspect.Type) -> Iterator[inspect.Type]:
    match described:
        case inspect.UnionType(types=options):
            for option in options:
                yield from _leaves(option)
        case inspect.VarTupleType(item_type=inner) | inspect.Metadata(type=inner):
            yield from _leaves(inner)
        case _:
            yield described


def _holds_text(leaves: list[inspect.Type]) -> bool:
    harmless = (
        inspect.StructType,
        inspect.NoneType,
        inspect.BoolType,
        inspect.IntType,
        inspect.FloatType,
        inspect.DateTimeType,
        inspect.LiteralType,
    )
    return not all(isinstance(leaf, harmless) for leaf in leaves)
