"""What the server serves. To a restricted user, an API that is not installed answers 403, like a forbidden one."""

from whyscale.kube.kinds import Kind
from whyscale.kube.objects.meta import ObjectReference, Value, api_group
from whyscale.sources.live.connection import Connection, RequestError, api_path


class _Version(Value, frozen=True):
    group_version: str


class _Group(Value, frozen=True):
    versions: tuple[_Version, ...]


class _Groups(Value, frozen=True):
    groups: tuple[_Group, ...]


class _Resource(Value, frozen=True):
    name: str
    kind: str = ""


class _Resources(Value, frozen=True):
    resources: tuple[_Resource, ...] | None = None


class Discovery:
    """Its methods may ask the server, and so may raise RequestError."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        groups = connection.read("/apis", _Groups).groups
        self._versions = ["v1", *(version.group_version for group in groups for version in group.versions)]
        self._resources: dict[str, tuple[_Resource, ...]] = {}

    def versions_of(self, group: str) -> list[str]:
        return [version for version in self._versions if api_group(version) == group]

    def candidates(self, kind: Kind) -> list[str]:
        """The versions that may serve the kind and that whyscale can decode, newest first."""
        return [version for version in kind.api_versions if version in self._versions]

    def serves(self, version: str, kind: Kind) -> bool:
        return any(kind.plural in ("*", resource.name) for resource in self.resources(version))

    def locate(self, described: ObjectReference) -> tuple[str, str] | None:
        """An API version that serves the object's kind, and the kind's plural."""
        for version in self.versions_of(api_group(described.api_version)):
            for resource in self.resources(version):
                if resource.kind == described.kind and "/" not in resource.name:
                    return version, resource.name
        return None

    def resources(self, version: str) -> tuple[_Resource, ...]:
        if version not in self._resources:
            try:
                self._resources[version] = self._connection.read(api_path(version), _Resources).resources or ()
            except RequestError as error:
                raise RequestError(f"{version} is registered but does not answer ({error})") from None
        return self._resources[version]
