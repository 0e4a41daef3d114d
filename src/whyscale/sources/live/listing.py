"""Lists one kind, page by page. Each read is a lazy stream of batches, which ends in an `Unread` if it fell short."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import msgspec
from msgspec import field

from whyscale.kube.decode import Json
from whyscale.kube.inventory import Unread
from whyscale.kube.kinds import Kind
from whyscale.kube.objects.meta import Value, Wire
from whyscale.sources.live.connection import Connection, RequestError, api_path
from whyscale.sources.live.discovery import Discovery

PAGE_SIZE = 1000
_EXPIRED_RETRIES = 2


class Batch(NamedTuple):
    kind: str
    api_version: str
    items: Sequence[Json]
    starts_over: bool = False
    """The batches of this kind so far are out of date."""


Stream: TypeAlias = Iterator[Batch | Unread]


class _Cursor(Value, frozen=True):
    token: str = field(default="", name="continue")


class _Page(Wire):
    items: list[msgspec.Raw] | None
    metadata: _Cursor = _Cursor()


def list_kind(
    connection: Connection, discovery: Discovery, kind: Kind, namespace: str = "", fields: str = ""
) -> Stream:
    """In the newest version that is served. A kind that is not installed has no objects, and leaves no gap."""
    try:
        for version in discovery.candidates(kind):
            try:
                path = api_path(version, namespace, kind.plural)
                for items, again in _pages(connection, path, {"fieldSelector": fields}):
                    yield Batch(kind.name, version, items, starts_over=again and not fields)
                return
            except RequestError as error:
                if error.status not in (403, 404) or discovery.serves(version, kind):
                    raise
        require_absent(discovery, kind)
    except RequestError as error:
        yield unread(kind, error, permission("list", kind.plural, kind.group, namespace, kind.namespaced))


def require_absent(discovery: Discovery, kind: Kind) -> None:
    """A kind served only in a version that whyscale cannot decode is unknown, not empty."""
    for version in discovery.versions_of(kind.group):
        if discovery.serves(version, kind):
            raise RequestError(f"the cluster serves it as {version}, which whyscale does not read")


def unread(kind: Kind, error: RequestError, needed: str) -> Unread:
    if error.status == 403:
        return Unread(kind.name, "forbidden", needed)
    return Unread(kind.name, "unavailable", str(error))


def permission(verb: str, resource: str, group: str, namespace: str, namespaced: bool = True) -> str:
    """In the words of `kubectl auth can-i`."""
    scope = f" -n {namespace}" if namespace else " --all-namespaces" if namespaced else ""
    return f"{verb} {resource}{group and '.'}{group}{scope}"


def _pages(connection: Connection, path: str, query: Mapping[str, str]) -> Iterator[tuple[list[msgspec.Raw], bool]]:
    """Each page's items, and whether the list has just begun again."""
    tokens, expiries = [""], 0
    while True:
        try:
            page = connection.read(path, _Page, {**query, "limit": str(PAGE_SIZE), "continue": tokens[-1]})
        except RequestError as error:
            if error.status != 410 or expiries == _EXPIRED_RETRIES:
                raise
            # etcd has compacted the revision being listed.
            tokens, expiries = [""], expiries + 1
            continue
        yield page.items or [], expiries > 0 and not tokens[-1]
        if not page.metadata.token:
            return
        if page.metadata.token in tokens:
            raise RequestError("the server sends the same page again and again")
        tokens.append(page.metadata.token)
