"""Wire objects keep only what the engine reads, so a patch may name a field that is real and yet not here.

The wire types tell three cases apart: a field that is kept, one that is a slip of the pen for it, and any other.
"""

import difflib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import inspect

from whyscale.kube.kinds import KINDS

_NEAR_MISS = 0.86


def type_at(kind: str, path: Sequence[str]) -> inspect.Type | None:
    """None where the engine does not read the field. Raises ValueError for a misspelt one."""
    found = _type_of(kind)
    for key in path:
        if isinstance(found, inspect.StructType):
            fields = {field.encode_name: field.type for field in found.fields}
            if key not in fields:
                if close := difflib.get_close_matches(key, fields, 1, _NEAR_MISS):
                    raise ValueError(f"there is no field `{key}`. Did you mean `{close[0]}`?")
                return None
            found = fields[key]
        elif isinstance(found, inspect.DictType):
            found = found.value_type
        elif isinstance(found, inspect.VarTupleType):
            found = found.item_type
        else:
            return None
        if isinstance(found, inspect.UnionType):
            found = found.types[0]
    return found


def is_list(found: inspect.Type | None) -> bool:
    return isinstance(found, inspect.VarTupleType)


def check_spelling(kind: str, value: Any, path: Sequence[str] = ()) -> None:
    for leaf in _leaves(value, tuple(path)):
        type_at(kind, leaf)


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if not value or not isinstance(value, dict | list):
        yield path
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _leaves(item, (*path, str(key)))


@cache
def _type_of(kind: str) -> inspect.Type:
    return inspect.type_info(KINDS[kind].type)
