"""What keeps a node, with the evidence."""

from typing import NamedTuple

import msgspec

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.scheduler.refusal import Refusal


class Room(NamedTuple):
    """One resource, summed over a node's pods and over the other nodes that they may use."""

    resource: str
    needed: int
    free: int


class Blocker(msgspec.Struct, frozen=True, gc=False):
    reason: Reason
    pod_reason: PodReason | None = None
    pod: Pod | None = None
    names: tuple[str, ...] = ()
    """The volumes, budgets, controller, group or resource that the reason is about."""
    actual: float | None = None
    limit: float | None = None
    """With `actual`, the two sides of the test that failed: sizes, utilizations, replicas or ages."""
    refusals: tuple[Refusal, ...] = ()
    """Why the other nodes refuse `pod`."""
    crowded_out: bool = False
    """`pod` would fit elsewhere, but not once its neighbours have moved."""
    room: Room | None = None
    """When it is crowded out for lack of a resource."""
