"""One pass over a cluster: who it is, how much of it this user may see, its objects, then what they point to."""

from collections.abc import Iterator
from contextlib import closing
from email.utils import mktime_tz, parsedate_tz
from time import time

from whyscale.errors import ClusterError, InputError
from whyscale.kube.inventory import Inventory, Origin, Unread
from whyscale.kube.kinds import KINDS, Kind
from whyscale.kube.objects.meta import Value
from whyscale.progress import Progress
from whyscale.sources.live.autoscaler_traces import EVENT_SELECTORS, config_map_reads
from whyscale.sources.live.concurrency import interleave
from whyscale.sources.live.connection import Connection, RequestError, decoded
from whyscale.sources.live.discovery import Discovery
from whyscale.sources.live.endpoint import Endpoint
from whyscale.sources.live.hpa_metrics import metric_reads
from whyscale.sources.live.listing import Batch, Stream, list_kind, permission

_NO_ANSWER_WITHOUT = {"Pod", "Node", "HorizontalPodAutoscaler"}


class _Version(Value, frozen=True):
    git_version: str


def read(connection: Connection, progress: Progress) -> Inventory:
    inventory, endpoint = Inventory(), connection.endpoint
    inventory.name, inventory.server = endpoint.name, endpoint.url
    progress("Connecting", 0)
    try:
        _read_version(connection, inventory)
        discovery = Discovery(connection)
        only = "" if _sees_all_pods(connection) else endpoint.namespace
    except RequestError as error:
        raise _cannot_read(endpoint, error) from None
    _take(inventory, list(_listings(connection, discovery, only)), "Reading objects", progress)
    _require_some_access(inventory, endpoint)
    follow_ups = config_map_reads(connection, discovery, inventory) + metric_reads(connection, discovery, inventory)
    _take(inventory, follow_ups, "Reading metrics", progress)
    if only:
        refused = any(gap.kind == "Pod" for gap in inventory.unread)
        inventory.only_namespaces = frozenset([] if refused else [only])
        inventory.unread.append(Unread("Pod", "forbidden", permission("list", "pods", "", "")))
    inventory.unread = sorted(set(inventory.unread))
    inventory.listed = set(KINDS) - {gap.kind for gap in inventory.unread}
    return inventory


def _read_version(connection: Connection, inventory: Inventory) -> None:
    """Ages are measured on the server's clock, which also wrote the objects' timestamps."""
    response = connection.get("/version")
    inventory.server_version = decoded(response, _Version).git_version
    date = parsedate_tz(response.headers.get("Date", ""))
    inventory.captured_at = float(mktime_tz(date) if date else int(time()))


def _sees_all_pods(connection: Connection) -> bool:
    try:
        connection.get("/api/v1/pods", {"limit": "1"})
    except RequestError as error:
        if error.status != 403:
            raise
        return False
    return True


def _listings(connection: Connection, discovery: Discovery, only: str) -> Iterator[Stream]:
    """With pods of one namespace only, other namespaces' HPAs and workloads would seem to have none: leave them out."""
    for kind in KINDS.values():
        if kind.plural == "*" or kind.name == "ConfigMap":
            continue
        for fields in EVENT_SELECTORS if kind.name == "Event" else ("",):
            if not kind.namespaced:
                yield list_kind(connection, discovery, kind)
            elif only:
                yield list_kind(connection, discovery, kind, only, fields)
            else:
                yield _list_where_allowed(connection, discovery, kind, fields)


def _list_where_allowed(connection: Connection, discovery: Discovery, kind: Kind, fields: str) -> Stream:
    """Across the cluster; failing that, the gap stands, but the user's own namespace may still be readable."""
    for part in list_kind(connection, discovery, kind, "", fields):
        yield part
        if isinstance(part, Unread) and part.cause == "forbidden":
            nearby = list_kind(connection, discovery, kind, connection.endpoint.namespace, fields)
            yield from (batch for batch in nearby if not isinstance(batch, Unread))


def _take(inventory: Inventory, streams: list[Stream], stage: str, progress: Progress) -> None:
    done = 0
    with closing(interleave(streams)) as parts:
        for part in parts:
            if isinstance(part, Unread):
                _note_gap(inventory, part)
            else:
                _add_batch(inventory, part)
                done += len(part.items)
                progress(stage, done)


def _add_batch(inventory: Inventory, batch: Batch) -> None:
    if batch.starts_over:
        for stale in inventory.of(KINDS[batch.kind].type):
            if stale.kind == batch.kind:
                inventory.remove(stale.ref)
    origin = Origin(inventory.server)
    for item in batch.items:
        try:
            inventory.add(item, origin, batch.kind, batch.api_version)
        except InputError as error:
            _note_gap(inventory, Unread(batch.kind, "partial", str(error).rstrip(".")))


def _note_gap(inventory: Inventory, gap: Unread) -> None:
    """A node with some of its pods missing looks emptier than it is, so a broken list of either is no answer."""
    if gap.kind in ("Pod", "Node") and (gap.cause != "forbidden" or inventory.count(gap.kind)):
        what = f"{KINDS[gap.kind].plural} of {_called(inventory.name, inventory.server)}"
        raise ClusterError(f"Could not list all {what} ({gap.detail}); try again, or read a dump with -f.")
    inventory.unread.append(gap)


def _require_some_access(inventory: Inventory, endpoint: Endpoint) -> None:
    refused = {gap.kind for gap in inventory.unread if gap.cause == "forbidden"}
    if refused >= _NO_ANSWER_WITHOUT:
        raise ClusterError(
            f"This user may not list nodes, pods or HPAs in {_called(endpoint.name, endpoint.url)}, "
            f"even in the namespace {endpoint.namespace!r}; pass -n with a namespace of yours, "
            "or ask for the ClusterRole in whyscale's deploy/rbac."
        )


def _cannot_read(endpoint: Endpoint, error: RequestError) -> ClusterError:
    if error.status not in (401, 403):
        next_step = "check that `kubectl get nodes` works, choose another --context, or read a dump with -f"
    elif endpoint.url.startswith("http:"):
        next_step = "credentials are never sent over plain HTTP, so use the server's https:// address"
    elif endpoint.user.auth_provider:
        next_step = "run `kubectl version` once to refresh the OIDC token"
    elif endpoint.user.as_user and error.status == 403:
        next_step = "check --as and --as-group"
    else:
        next_step = "log in again, or choose another --context"
    return ClusterError(f"Cannot read {_called(endpoint.name, endpoint.url)} ({error}); {next_step}.")


def _called(name: str, url: str) -> str:
    return f"the cluster {name!r} at {url}"
