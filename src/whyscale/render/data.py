"""Documents as data."""

from typing import Any

import msgspec


class Part(msgspec.Struct, frozen=True, kw_only=True, rename="camel", gc=False):
    """A part of a document. Every field is always present in JSON: null, or an empty list or map."""


class Document(Part, frozen=True, kw_only=True):
    schema_version: int = 1


def as_json(document: Document) -> str:
    return msgspec.json.format(msgspec.json.encode(document), indent=2).decode() + "\n"


def as_yaml(document: Document) -> str:
    from whyscale.kube.yaml import dump_yaml

    return dump_yaml(msgspec.json.decode(msgspec.json.encode(document)))


def schema_of(document_type: type[Document]) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(document_type)
