"""From one object's JSON to its wire type, keeping only what the engine reads."""

import sys
from typing import Any, TypeAlias, TypeVar

import msgspec

from whyscale.kube.kinds import Kind
from whyscale.kube.names import ANNOTATIONS_READ
from whyscale.kube.objects.evidence import Program, ProgramHolder
from whyscale.kube.objects.meta import Metadata, Object, Wire
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.workloads import Workload

Json: TypeAlias = bytes | memoryview | msgspec.Raw
T = TypeVar("T")

_encode = msgspec.json.Encoder().encode


class Header(Wire):
    api_version: str | None = None
    kind: str | None = None


read_header = msgspec.json.Decoder(Header).decode


def without_nulls(value: Any) -> Any:
    """To Go's decoder a null field is an absent one, and a null label or annotation is an empty string."""
    if isinstance(value, list):
        return [without_nulls(item) for item in value if item is not None]
    if not isinstance(value, dict):
        return value
    for key in ("labels", "annotations", "matchLabels", "nodeSelector"):
        if isinstance(texts := value.get(key), dict):
            value[key] = {name: "" if text is None else text for name, text in texts.items()}
    return {key: without_nulls(item) for key, item in value.items() if item is not None}


def decode(raw: Json, wire_type: type[T]) -> T:
    """Raises msgspec.ValidationError."""
    try:
        return msgspec.json.decode(raw, type=wire_type)
    except msgspec.ValidationError:
        return msgspec.convert(without_nulls(msgspec.json.decode(raw)), wire_type)


def decode_object(raw: Json, kind: Kind, api_version: str) -> Object:
    """Raises msgspec.ValidationError."""
    if kind.upgrade:
        try:
            upgraded = kind.upgrade({"apiVersion": api_version} | without_nulls(msgspec.json.decode(raw)))
        except (AttributeError, TypeError) as error:
            raise msgspec.ValidationError("a field has the wrong form (is it indented wrongly?)") from error
        found = msgspec.convert(upgraded, kind.type)
    else:
        found = decode(raw, kind.type)
    found.kind = kind.name
    found.api_version = sys.intern(found.api_version or api_version or kind.api_versions[0])
    trim_annotations(found.metadata)
    return found


def autoscaler_programs(found: Object, raw: Json) -> tuple[Program, ...]:
    """The command lines of a pod or workload that may be a node autoscaler or a descheduler."""
    if not isinstance(found, PodObject | Workload):
        return ()
    for container in (found.spec if isinstance(found, PodObject) else found.template.spec).containers:
        called = container.name + container.image
        if "autoscaler" in called or "karpenter" in called or "descheduler" in called:
            spec = decode(raw, ProgramHolder).spec
            return (spec.template.spec if spec.template else spec).containers
    return ()


def as_manifest(found: Object) -> dict[str, Any]:
    """The object as plain data, in the form that it was read from."""
    manifest: dict[str, Any] = msgspec.json.decode(_encode(found))
    if isinstance(found, PodObject) and found.node_name:
        manifest["spec"]["nodeName"] = manifest.pop("nodeName")
    if found.kind == "ReplicationController":
        manifest["spec"]["selector"] = manifest["spec"]["selector"].get("matchLabels", {})
    return manifest


def trim_annotations(metadata: Metadata) -> None:
    if annotations := metadata.annotations:
        metadata.annotations = {key: value for key, value in annotations.items() if key.startswith(ANNOTATIONS_READ)}
