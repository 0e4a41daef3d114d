"""Documents as data."""

from collections.abc import Iterator
from typing import Any

import msgspec


class Part(msgspec.Struct, frozen=True, kw_only=True, rename="camel", gc=False):
    """A part of a document. Every field is always present in JSON: null, or an empty list or map."""


class Document(Part, frozen=True, kw_only=True):
    schema_version: int = 1


def json_chunks(value: object, newline: str = "\n") -> Iterator[str]:
    """An entry at a time: with thousands of pending pods, the whole text would not fit in memory."""
    inner = newline + "  "
    if isinstance(value, Document):
        for position, field in enumerate(msgspec.structs.fields(value)):
            yield f'{"," if position else "{"}{inner}"{field.encode_name}": '
            yield from json_chunks(getattr(value, field.name), inner)
        yield newline + "}" + ("\n" if newline == "\n" else "")
    elif isinstance(value, list) and value:
        for position, entry in enumerate(value):
            yield ("," if position else "[") + inner + _indented(entry, inner)
        yield newline + "]"
    else:
        yield _indented(value, newline)


def _indented(value: object, newline: str) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode().replace("\n", newline)


def yaml_chunks(document: Document) -> Iterator[str]:
    from whyscale.kube.yaml import dump_yaml

    for field in msgspec.structs.fields(document):
        value = getattr(document, field.name)
        if isinstance(value, list) and value:
            yield f"{field.encode_name}:\n"
            yield from (dump_yaml([_plain(entry)]) for entry in value)
        else:
            yield dump_yaml({field.encode_name: _plain(value)})


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def schema_of(document_type: type[Document]) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(document_type)
