"""What all objects share."""

from typing import Annotated, NamedTuple, TypeAlias

import msgspec

from whyscale.kube.times import Time

Count: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


class Wire(msgspec.Struct, rename="camel", omit_defaults=True, gc=False):
    """Wire objects are trees, so the garbage collector need not track them. Never change one after it is read."""


class Value(msgspec.Struct, rename="camel", omit_defaults=True, gc=False, frozen=True):
    """A wire object that can serve as a default or as a key."""


class Ref(NamedTuple):
    kind: str
    namespace: str
    name: str

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    def __str__(self) -> str:
        return f"{self.kind}/{self.key}"


class OwnerReference(Value, frozen=True):
    kind: str
    name: str
    api_version: str = ""
    uid: str = ""
    controller: bool = False


class Metadata(Wire):
    name: str = ""
    generate_name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""
    generation: int = 0
    creation_timestamp: Time | None = None
    deletion_timestamp: Time | None = None
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    owner_references: tuple[OwnerReference, ...] = ()

    @property
    def controller(self) -> OwnerReference | None:
        for owner in self.owner_references:
            if owner.controller:
                return owner
        return None


class Object(Wire):
    api_version: str = ""
    kind: str = ""
    metadata: Metadata = msgspec.field(default_factory=Metadata)

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.metadata.namespace, self.metadata.name)


class ObjectReference(Wire):
    api_version: str = ""
    kind: str = ""
    namespace: str = ""
    name: str = ""
    uid: str = ""


class Expression(Value, frozen=True):
    key: str
    operator: str
    values: tuple[str, ...] = ()


class LabelSelector(Wire):
    match_labels: dict[str, str] = {}
    match_expressions: tuple[Expression, ...] = ()


class Condition(Wire):
    type: str
    status: str = ""
    reason: str = ""
    last_transition_time: Time | None = None


def condition(conditions: tuple[Condition, ...], wanted: str) -> Condition | None:
    for found in conditions:
        if found.type == wanted:
            return found
    return None


def api_group(api_version: str) -> str:
    return api_version.rpartition("/")[0]
