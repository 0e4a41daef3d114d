"""Reads changes: manifests, the output of `fix`, or a Kustomize component that `fix` wrote."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from yaml import MarkedYAMLError, YAMLError

from whyscale.errors import InputError
from whyscale.kube.yaml import Parser, YamlError, syntax_error
from whyscale.paper.changes import Patch
from whyscale.sources.files import forms
from whyscale.sources.files.limits import past_limit
from whyscale.sources.files.opening import STDIN, open_text, shown

_MOST_BYTES = 64 * 2**20
_SUFFIXES = (".yaml", ".yml", ".json")


class _Fix(msgspec.Struct):
    patches: list[Patch]


class _Target(msgspec.Struct):
    kind: str
    name: str
    namespace: str = ""


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    target: _Target


class _Component(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    api_version: str
    kind: str
    resources: list[str] = []
    patches: list[_Entry] = []


def read_patches(path: str) -> list[Patch]:
    """A file, a folder or `-`. A namespace that the input leaves out stays empty. Raises InputError."""
    if path == STDIN or not Path(path).is_dir():
        return list(_of_file(path))
    if (component := Path(path, "kustomization.yaml")).is_file():
        return list(_of_file(str(component)))
    files = sorted(
        found for found in Path(path).iterdir() if found.suffix in _SUFFIXES and not found.name.startswith(".")
    )
    if not files:
        raise InputError(f"{path}: it holds no YAML or JSON file; name the manifests.")
    return [patch for found in files for patch in _of_file(str(found))]


def _of_file(path: str) -> Iterator[Patch]:
    if not (documents := _documents(path)):
        raise InputError(f"{shown(path)}: it is empty; name manifests, or the output of `whyscale fix -o json`.")
    try:
        for document in documents:
            yield from _of_document(path, document)
    except (msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{shown(path)}: it is not a valid change ({error}).") from error


def _of_document(path: str, document: Any) -> Iterator[Patch]:
    match document:
        case {"fixes": fixes}:
            yield from (patch for fix in msgspec.convert(fixes, list[_Fix]) for patch in fix.patches)
        case {"kind": "Component" | "Kustomization", "apiVersion": str(version)} if version.startswith(
            "kustomize.config"
        ):
            yield from _of_component(path, document)
        case {"patches": _}:
            yield from msgspec.convert(document, _Fix).patches
        case {"type": _, "patch": _}:
            yield msgspec.convert(document, Patch)
        case {"items": list(items)} | list(items):
            yield from (patch for item in items for patch in _of_document(path, item))
        case {"kind": str(kind), "metadata": dict(metadata)} if name := metadata.get("name") or metadata.get(
            "generateName"
        ):
            about = {"apiVersion": document.get("apiVersion") or "", "kind": kind, "name": name}
            namespace = metadata.get("namespace") or ""
            yield msgspec.convert(about | {"namespace": namespace, "type": "create", "patch": document}, Patch)
        case _:
            raise InputError(
                f"{shown(path)}: it holds something without a `kind` and a `metadata.name`; "
                "name manifests, or the output of `whyscale fix -o json`."
            )


def _of_component(path: str, document: dict[str, Any]) -> Iterator[Patch]:
    try:
        component = msgspec.convert(document, _Component)
    except msgspec.ValidationError:
        component = None
    names = [*component.resources, *(entry.path for entry in component.patches)] if component else []
    if not component or component.kind != "Component" or any(Path(name).name != name or name == ".." for name in names):
        raise InputError(f"{shown(path)}: render it first: kubectl kustomize DIR | whyscale what-if --apply -")
    folder = Path(path).parent
    for name in component.resources:
        yield from _of_file(str(folder / name))
    for entry in component.patches:
        target = entry.target
        for body in _documents(str(folder / entry.path)):
            manifest = body if isinstance(body, dict) else {}
            yield Patch(
                api_version=manifest.get("apiVersion") or "",
                kind=target.kind,
                namespace=target.namespace,
                name=target.name,
                type="strategic" if manifest else "json",
                patch=body,
            )


def _documents(path: str) -> list[Any]:
    with open_text(path, errors="strict") as stream:
        text = stream.read(_MOST_BYTES + 1)
    if len(text) > _MOST_BYTES:
        raise past_limit(shown(path), "a file of changes", _MOST_BYTES)
    try:
        return [msgspec.json.decode(text)]
    except (msgspec.DecodeError, RecursionError):
        parser = Parser(text)
    try:
        return [value for event in parser.documents() if (value := parser.value(event)) is not None]
    except (YamlError, YAMLError, RecursionError) as error:
        if forms.TEMPLATE_ACTION.search(text.encode()):
            raise InputError(
                f"{shown(path)}: render it first: helm template CHART | whyscale what-if --apply -"
            ) from error
        problem = syntax_error(error) if isinstance(error, MarkedYAMLError) else error
        said = problem if isinstance(problem, YamlError) else "it is neither YAML nor JSON"
        raise InputError(f"{shown(path)}: {said}; name manifests, or the output of `whyscale fix -o json`.") from error
