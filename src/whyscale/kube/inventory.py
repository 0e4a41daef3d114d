"""Everything that was read about one cluster, and what could not be."""

import copy
from collections import defaultdict
from operator import itemgetter
from typing import Any, Literal, NamedTuple, Self, TypeVar

import msgspec

from whyscale.errors import InputError
from whyscale.kube.decode import Json, autoscaler_programs, decode_object, read_header
from whyscale.kube.kinds import KINDS
from whyscale.kube.names import STATUS_LAST_UPDATED
from whyscale.kube.objects.evidence import ConfigMap, Program
from whyscale.kube.objects.meta import Object, Ref
from whyscale.kube.sharing import Sharing

T = TypeVar("T", bound=Object)


class Origin(NamedTuple):
    source: str
    """A file's path, or a server's URL."""
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.source}:{self.line}" if self.line else self.source


class Unread(NamedTuple):
    """A kind that a source tried and failed to read in full."""

    kind: str
    cause: Literal["forbidden", "unavailable", "partial"]
    detail: str
    """The permission that is missing, what the server said, or which part was read."""


class Inventory:
    """Sources fill it; nothing else changes it. To change a cluster on paper, change a `copy()`."""

    def __init__(self) -> None:
        self.name = ""
        """The kubeconfig's context, or the input's name."""
        self.server = ""
        """The API server's URL, or `snapshot` for a snapshot of one; empty for other files."""
        self.server_version = ""
        self.captured_at: float | None = None
        self.renamed_settings = ""
        """JSON, from an anonymized snapshot: the settings that fit its names."""
        self.only_namespaces: frozenset[str] | None = None
        """Set when pods could be read in these namespaces only."""
        self.listed: set[str] = set()
        """Kinds that were listed in full, even if there were none."""
        self.unread: list[Unread] = []
        self.programs: dict[Ref, tuple[Program, ...]] = {}
        self.origins: dict[Ref, Origin] = {}
        """Of everything but pods that have an owner."""
        self.other_kinds: set[str] = set()
        """Of the objects that were skipped."""
        self.replaced: list[tuple[Ref, Origin]] = []
        """Objects that a later one of the same name displaced. Kept only where origins have lines, as is the next."""
        self.without_namespace: set[Ref] = set()
        """Objects that are in `default` only because they state no namespace."""
        self._objects: dict[str, dict[Ref, Object]] = defaultdict(dict)
        self._sharing = Sharing()

    def add(self, raw: Json, origin: Origin, kind: str = "", api_version: str = "") -> Object | None:
        """Decodes one object. Kinds that the engine does not read are skipped.

        Give `kind` and `api_version` for the items of a typed list, which carry neither.
        """
        try:
            if not kind:
                header = read_header(raw)
                kind, api_version = header.kind or "", header.api_version or ""
            if not kind:
                raise msgspec.ValidationError("it has no `kind`")
            known = KINDS.get(kind)
            if known is None or not known.serves(api_version):
                self.other_kinds.add(kind)
                return None
            found = decode_object(raw, known, api_version)
            programs = autoscaler_programs(found, raw)
            metadata = found.metadata
            metadata.name = metadata.name or metadata.generate_name
            states_namespace = bool(metadata.namespace)
            if known.plural != "*":
                metadata.namespace = (metadata.namespace or "default") if known.namespaced else ""
                if not metadata.name:
                    raise msgspec.ValidationError("it has no `metadata.name`")
        except msgspec.ValidationError as error:
            raise InputError(f"{origin}: cannot use {_called(raw, kind)}: {error}.") from error
        if isinstance(found, ConfigMap) and not _is_autoscalers(found):
            return None
        ref = found.ref
        if (earlier := self._objects[kind].get(ref)) and _revision(earlier) > _revision(found) > 0:
            return earlier
        self._sharing.share(found)
        self._objects[kind][ref] = found
        if programs:
            self.programs[ref] = programs
        if origin.line:
            self.replaced += [(ref, self.origins[ref])] if ref in self.origins else []
            self.without_namespace.discard(ref)
            if metadata.namespace and not states_namespace:
                self.without_namespace.add(ref)
        if kind != "Pod" or not metadata.owner_references:
            self.origins[ref] = origin
        return found

    def of(self, wire_type: type[T]) -> list[T]:
        """Sorted by kind, namespace and name, so that the order of the input never matters."""
        found: list[Any] = []
        for kind in sorted(kind.name for kind in KINDS.values() if kind.type is wire_type):
            # Kept in order, so that sorting again costs one pass.
            objects = self._objects[kind] = dict(sorted(self._objects[kind].items(), key=itemgetter(0)))
            found += objects.values()
        return found

    def get(self, ref: Ref) -> Object | None:
        return self._objects[ref.kind].get(ref)

    def count(self, kind: str) -> int:
        return len(self._objects[kind])

    def knows(self, kind: str) -> bool:
        """Whether an object of this kind that is not here can be taken not to exist."""
        if any(unread.kind == kind for unread in self.unread):
            return False
        return kind in self.listed or bool(self._objects[kind])

    def copy(self) -> Self:
        other = copy.copy(self)
        other.listed = {kind for kind in KINDS if self.knows(kind)}
        other.unread, other.programs, other.origins = list(self.unread), dict(self.programs), dict(self.origins)
        other._objects = defaultdict(dict, {kind: dict(objects) for kind, objects in self._objects.items()})
        return other

    def put(self, found: Object) -> None:
        """Adds or replaces an object that is already decoded."""
        self._objects[found.kind][found.ref] = found

    def remove(self, ref: Ref) -> None:
        del self._objects[ref.kind][ref]


def _is_autoscalers(config_map: ConfigMap) -> bool:
    metadata = config_map.metadata
    return "cluster-autoscaler" in metadata.name or STATUS_LAST_UPDATED in metadata.annotations


def _revision(found: Object) -> int:
    version = found.metadata.resource_version
    return int(version) if version.isdecimal() and len(version) < 40 else 0


def _called(raw: Json, kind: str) -> str:
    """Names an object that failed to decode, as far as that is possible."""
    match msgspec.json.decode(raw):
        case {"metadata": {"namespace": str(namespace), "name": str(name)}}:
            return f"{kind or 'object'} {namespace}/{name}"
        case {"metadata": {"name": str(name)}}:
            return f"{kind or 'object'} {name}"
    return f"a {kind}" if kind else "an object"
