"""When a removable node will go. Upstream: core/scaledown/unneeded, and isScaleDownInCooldown."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from msgspec.structs import replace

from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.settings import Activity
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.readiness import Readiness
from whyscale.kube.names import DELETION_CANDIDATE_TAINT


class Cooldown(NamedTuple):
    after: Literal["scale-up", "scale-down", "failure"]
    until: float


class Wait(NamedTuple):
    unneeded_since: float | None
    """None: the autoscaler has not marked the node."""
    unneeded_time: float
    cooldown: Cooldown | None
    seconds_left: float
    """The two waits overlap, unless the cooldown is the group's own. Negative when the node is overdue."""


def cooldown(activity: Activity, flags: AutoscalerFlags, now: float) -> Cooldown | None:
    """It covers the whole cluster and empty nodes too, so a scale-up anywhere stops all scale-down."""
    running = []
    if activity.last_scale_up is not None:
        running.append(Cooldown("scale-up", activity.last_scale_up + flags.scale_down_delay_after_add))
    if activity.last_scale_down is not None:
        running.append(Cooldown("scale-down", activity.last_scale_down + flags.scale_down_delay_after_delete))
    if activity.last_scale_down_failure is not None:
        running.append(Cooldown("failure", activity.last_scale_down_failure + flags.scale_down_delay_after_failure))
    return max((found for found in running if found.until > now), key=lambda found: found.until, default=None)


def unneeded_time(fleet: Fleet, at: int) -> float:
    unready = fleet.readiness[at] is Readiness.UNREADY
    return fleet.flags.scale_down_unready_time if unready else fleet.flags.scale_down_unneeded_time


def wait(fleet: Fleet, at: int, growing: Collection[str]) -> Wait:
    """From the autoscaler's soft taint, status and Events, and the groups that it is about to grow."""
    activity, group = fleet.autoscaler.activity, fleet.group_of(at)
    local = fleet.flags.scale_down_delay_type_local
    if local and group:
        activity = Activity(last_scale_up=fleet.now if group.name in growing else group.last_scale_up)
    elif growing:
        activity = replace(activity, last_scale_up=fleet.now)
    since, needed = fleet.node(at).tainted_at(DELETION_CANDIDATE_TAINT), unneeded_time(fleet, at)
    cooling = cooldown(activity, fleet.flags, fleet.now)
    # A group's own cooldown takes its nodes out of the candidates, so their timers start again when it ends.
    due = (cooling.until if local and cooling else since or fleet.now) + needed
    return Wait(since, needed, cooling, (max(due, cooling.until) if cooling else due) - fleet.now)
