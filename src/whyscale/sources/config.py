"""Reads the settings file."""

import json
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect

from whyscale.cluster.config import Config
from whyscale.errors import InputError, UsageError, did_you_mean
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.nodes import NodeObject
from whyscale.sources.files.limits import MAX_OBJECT_BYTES, past_limit
from whyscale.sources.files.opening import open_text, shown


class _Unquoted(str):
    """A scalar as it was typed. Its key decides what it means: 1.30 is a version here and a price there."""


def read_config(path: str) -> Config:
    """YAML or JSON. Raises InputError when the file cannot be read, and UsageError when a setting is wrong."""
    with open_text(path, errors="strict") as stream:
        text = stream.read(MAX_OBJECT_BYTES + 1)
    if len(text) > MAX_OBJECT_BYTES:
        raise past_limit(shown(path), "a settings file", MAX_OBJECT_BYTES)
    try:
        stated = _parse(text)
        if isinstance(stated, dict) and "apiVersion" in stated and "kind" in stated:
            raise ValueError("it holds Kubernetes objects, not settings; pass it with -f instead")
        if not isinstance(stated, dict | None):
            raise ValueError("settings are a mapping, with keys such as `clusterAutoscaler` and `nodeGroups`")
        return msgspec.convert(_conform(stated or {}, inspect.type_info(Config), ""), Config)
    except (ValueError, RecursionError) as error:
        problem = str(error).replace("`$.", "`")
        raise UsageError(f"{shown(path)}: {problem}{'' if problem.endswith(('.', '?')) else '.'}") from error


def settings_for(inventory: Inventory, stated: Config) -> Config:
    """An anonymized snapshot brings its own settings, since its source's name labels that it no longer has."""
    if not inventory.renamed_settings:
        return stated
    try:
        own = msgspec.json.decode(inventory.renamed_settings, type=Config)
    except msgspec.DecodeError as error:
        raise InputError(f"The snapshot's settings are damaged ({error}); take it again.") from error
    selectors = [group.selector for group in own.node_groups or ()]
    labels = [node.metadata.labels.items() for node in inventory.of(NodeObject)]
    for group in stated.node_groups or ():
        if group.selector not in selectors and not any(group.selector.items() <= found for found in labels):
            raise UsageError(
                f"Setting nodeGroups: {group.name!r} selects no node of this anonymized snapshot, whose labels are "
                "renamed; leave out --config, or take the snapshot again with it."
            )
    return own if stated == Config() else stated


def _parse(text: str) -> Any:
    try:
        msgspec.json.decode(text)  # json alone lets through NaN, and half characters that nothing can print.
    except msgspec.DecodeError:
        from whyscale.kube.yaml import load_yaml

        return load_yaml(text, _Unquoted, unique_keys=True)
    return json.loads(text, parse_float=_Unquoted, object_pairs_hook=_unique_keys)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"{key!r} is given twice; join the two")
        mapping[key] = value
    return mapping


def _conform(value: Any, wanted: inspect.Type, path: str) -> Any:
    """Checks keys, drops nulls and gives scalars their meaning. Wrong types are left for msgspec to report."""
    if isinstance(wanted, inspect.UnionType):
        options = [option for option in wanted.types if not isinstance(option, inspect.NoneType)]
        wanted = options[0] if len(options) == 1 else inspect.AnyType()
    if isinstance(value, list):
        return [_conform(item, getattr(wanted, "item_type", wanted), f"{path}[{i}]") for i, item in enumerate(value)]
    if isinstance(value, dict):
        entries = {
            str(key): _conform(item, _type_of(key, wanted, path), f"{path}.{key}".lstrip("."))
            for key, item in value.items()
        }
        if isinstance(wanted, inspect.StructType):
            return {key: item for key, item in entries.items() if item is not None}
        return entries
    if value is None or (isinstance(value, _Unquoted) and value in ("", "~", "null", "Null", "NULL")):
        return None
    if isinstance(wanted, inspect.DateTimeType):
        return _time(str(value), path)
    if isinstance(wanted, inspect.StrType):
        return str(value).lower() if isinstance(value, bool) else str(value)
    is_number = isinstance(wanted, inspect.IntType | inspect.FloatType)
    return _meaning(value) if isinstance(value, str if is_number else _Unquoted) else value


def _meaning(text: str) -> Any:
    try:
        return msgspec.json.decode(str(text), type=int | float)
    except msgspec.DecodeError:
        from whyscale.kube.yaml import plain_scalar

        return plain_scalar(str(text))


def _type_of(key: str, holder: inspect.Type, path: str) -> inspect.Type:
    if not isinstance(holder, inspect.StructType):
        return holder.value_type if isinstance(holder, inspect.DictType) else inspect.AnyType()
    types = {field.encode_name: field.type for field in holder.fields}
    if key in types:
        return types[key]
    # A Node given as a template has many fields that nothing reads, so only a near miss is an error there.
    if not holder.forbid_unknown_fields and not get_close_matches(key, types, cutoff=0.85):
        return inspect.AnyType()
    hint = did_you_mean(key, types) or f" The keys there are {', '.join(types)}."
    raise ValueError(f"unknown key {key!r} {f'in `{path}`' if path else 'at the top level'}.{hint}")


def _time(text: str, path: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"`{path}` is {text!r}, which is not a time (write it like 2026-03-02T12:00:00Z)") from None
    if not 1970 < time.year < 9999:
        raise ValueError(f"`{path}` is {text!r}, which is no time at which a cluster ran")
    # YAML defines a timestamp without a zone as UTC.
    return time if time.tzinfo else time.replace(tzinfo=UTC)
