"""Cordons that bear our mark. The mark and the cordon are written together, so neither is ever found alone."""

from collections.abc import Callable

from whyscale.defrag.steps import Event, Happening
from whyscale.defrag.tracker import DriftError
from whyscale.errors import ClusterError
from whyscale.eviction.client import FIELD_MANAGER, Client, LiveNode
from whyscale.sources.live.connection import RequestError

MARK = "whyscale.io/cordoned-by-defrag"
"""An annotation. Its value tells one run from another."""
_ATTEMPTS = 10


def mark_on(node: LiveNode | None) -> str | None:
    return node.object.metadata.annotations.get(MARK) if node else None


def cordoned_by(node: LiveNode | None) -> str | None:
    """The run whose cordon is on it, if any.

    `kubectl uncordon` leaves the mark behind, and a later cordon by someone else must not pass for ours.
    """
    ours = node and node.object.spec.unschedulable and node.cordoned_by <= {FIELD_MANAGER}
    return mark_on(node) if ours else None


def cordon(client: Client, name: str, run: str) -> None:
    for _ in range(_ATTEMPTS):
        node = client.node(name)
        if node is None or node.object.spec.unschedulable:
            raise DriftError(f"Node {name} has been {'cordoned' if node else 'removed'} since the plan was made.")
        if client.patch_node(node.object, unschedulable=True, annotations={MARK: run}):
            return
    raise ClusterError(f"Node {name} changes too often to be cordoned safely.")


def release(client: Client, name: str, run: str | None = None) -> Event | None:
    """Removes the mark, of this run or else of any, and the cordon if it is ours."""
    for _ in range(_ATTEMPTS):
        node = client.node(name)
        if node is None or mark_on(node) is None or run not in (None, mark_on(node)):
            return None
        ours = cordoned_by(node) is not None
        if client.patch_node(node.object, unschedulable=False if ours else None, annotations={MARK: None}):
            return Event(Happening.UNCORDONED if ours else Happening.LEFT_ALONE, name)
    raise ClusterError(f"Node {name} changes too often to be uncordoned safely.")


def release_all(client: Client, tell: Callable[[Event], None]) -> list[Event]:
    events = []
    try:
        for node in client.nodes():
            if mark_on(node) is not None and (event := release(client, node.object.metadata.name)):
                events.append(event)
                tell(event)
    except RequestError as error:
        raise ClusterError(f"The API server failed a request ({error}); run --undo again.") from None
    return events
