"""From what a log last said of each node to its verdict."""

import re
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress

from msgspec.structs import replace

from whyscale.cluster.discovery.stamps import find_instant
from whyscale.cluster.testimony import NodeState, NodeVerdict
from whyscale.kube.times import duration_seconds
from whyscale.sources.logs.ledger import Entry, Ledger
from whyscale.sources.logs.messages import Says

_KEPT = {
    Says.TOO_UTILIZED: "NotUnderutilized",
    Says.AT_MINIMUM: "NodeGroupMinSizeReached",
    Says.AT_RESOURCE_MINIMUM: "MinimalResourceLimitExceeded",
    Says.OPTED_OUT: "ScaleDownDisabledAnnotation",
    Says.UNREADY_KEPT: "ScaleDownUnreadyDisabled",
    Says.NOT_AUTOSCALED: "NotAutoscaled",
    Says.BLOCKED: "BlockedByPod",
    Says.NO_PLACE: "NoPlaceToMovePods",
}
_STATES: dict[Says, NodeState] = {
    Says.UTILIZATION: "eligible",
    Says.SIMULATING: "eligible",
    Says.REMOVABLE: "unneeded",
    Says.UNNEEDED_SINCE: "unneeded",
    Says.UNNEEDED_FOR: "unneeded",
    Says.REMOVING: "removing",
    Says.BEING_DELETED: "removing",
    Says.REMOVAL_FAILED: "removal-failed",
}
_BLOCKERS = {
    "NotReplicated": r"(\S+) is not replicated",
    "UnmovableKubeSystemPod": r".*kube-system pod present: (\S+)",
    "LocalStorageRequested": r"pod with local storage present: (\S+)",
    "NotSafeToEvictAnnotation": r"pod annotated as not safe to evict present: (\S+)",
    "NotEnoughPdb": r"not? enough pod disruption budget to move (\S+)",
    "ControllerNotFound": r"[a-z ]+ for (\S+) is not (?:available|present)",
    "MinReplicasReached": r"replication controller for (\S+) has too few replicas",
}
_SIMULATED = (Says.BLOCKED, Says.NO_PLACE, Says.REMOVABLE, Says.UNNEEDED_SINCE, Says.UNNEEDED_FOR)
_LINGERING = (Says.NOT_AUTOSCALED, Says.AT_MINIMUM, Says.BEING_DELETED)
"""What is said of a node whose machine is going or gone, until its object follows."""
_RECHECK = 300
_SLACK = 60
"""Seconds that a loop may take."""


def node_verdicts(ledger: Ledger, events: dict[str, NodeVerdict]) -> list[NodeVerdict]:
    """`events` is what the Events in the log say."""
    by_node: dict[str, list[Entry]] = defaultdict(list)
    for entry in ledger.entries(*_KEPT, *_STATES):
        by_node[entry.field("node")].append(entry)
    unplaced = ledger.entries(Says.UNPLACED)
    verdicts = {name: _verdict(name, entries, unplaced) for name, entries in by_node.items()}
    for name, event in events.items():
        said = verdicts.get(name)
        since = [entry for entry in by_node[name] if entry.time > (event.time or 0)]
        if said is None or all(entry.message.says in _LINGERING and event.state != "removal-failed" for entry in since):
            same = said and said.state == event.state
            verdicts[name] = said if said and same else _with_figures(event, said)
    return list(verdicts.values())


def unresolved(ledger: Ledger) -> int:
    """How many of the nodes in the last "ignoring N nodes" failed their simulation before the log begins."""
    ignoring = ledger.latest(Says.IGNORING)
    if not ignoring:
        return 0
    timeout = _seconds(ignoring.field("duration")) or _RECHECK
    if ledger.end - ignoring.time > timeout + _SLACK:
        return 0
    loops = ledger.latest(Says.LOOP, Says.NOTHING_PENDING, Says.UNSCHEDULABLE)
    # Only each node's last simulation is kept. One in a later loop may have replaced the one that is meant.
    until = ledger.end if loops and loops.time > ignoring.time else ignoring.time
    explained = {
        entry.field("node")
        for entry in ledger.entries(Says.BLOCKED, Says.NO_PLACE)
        if ignoring.time - timeout - _SLACK <= entry.time <= until
    }
    return max(0, int(ignoring.field("count")) - len(explained))


def _verdict(name: str, entries: list[Entry], unplaced: list[Entry]) -> NodeVerdict:
    deciding = _deciding(entries)
    says = deciding.message.says
    utilization, resource = _utilization(entries, deciding)
    verdict = NodeVerdict(
        name=name,
        state=_STATES.get(says, "kept"),
        reason=_KEPT.get(says),
        utilization=utilization,
        resource=resource,
        **deciding.cited(),
    )
    if says is Says.BLOCKED:
        return _blocked(verdict, deciding.field("error"))
    if says is Says.NO_PLACE:
        return replace(verdict, pod=_homeless(deciding, entries, unplaced))
    return replace(verdict, unneeded_since=_since(entries)) if verdict.state == "unneeded" else verdict


def _deciding(entries: list[Entry]) -> Entry:
    """The last, unless it only leads up to a verdict that the log was cut before, or trails a removal."""
    last = entries[-1]
    if last.message.says in _LINGERING:
        before = next((entry for entry in reversed(entries) if entry.message.says not in _LINGERING), last)
        return before if before.message.says is Says.REMOVING else last
    if _STATES.get(last.message.says) == "eligible":
        before = next((entry for entry in reversed(entries) if _STATES.get(entry.message.says) != "eligible"), last)
        # Up to 1.28 every node's figure is logged, before it is compared with the threshold.
        if before.message.says is Says.TOO_UTILIZED and float(last.field("fraction") or 0) >= float(
            before.field("fraction") or "inf"
        ):
            return before
        return before if before.message.says in _SIMULATED and last.time - before.time < _RECHECK + _SLACK else last
    return last


def _utilization(entries: list[Entry], deciding: Entry) -> tuple[float | None, str | None]:
    """Only 20 eligible nodes a loop have theirs logged, so the last figure may belong to an older verdict."""
    for entry in reversed(entries):
        percent, fraction = entry.field("percent"), entry.field("fraction")
        if percent or fraction:
            if entry is not deciding and (
                entry.message.says is Says.TOO_UTILIZED or deciding.time - entry.time > _SLACK
            ):
                break
            return float(fraction) if fraction else round(float(percent) / 100, 12), entry.field("resource") or None
    return None, None


def _blocked(verdict: NodeVerdict, error: str) -> NodeVerdict:
    for reason, pattern in _BLOCKERS.items():
        if found := re.match(pattern, error):
            namespace = "kube-system/" if reason == "UnmovableKubeSystemPod" and "/" not in found[1] else ""
            return replace(verdict, pod_reason=reason, pod=namespace + found[1])
    return replace(verdict, reason="UnexpectedError")


def _homeless(verdict: Entry, entries: list[Entry], unplaced: list[Entry]) -> str | None:
    """Up to 1.25 the verdict names the pod. Later, a line between the simulation's start and its verdict may."""
    if named := re.match(r"failed to find place for (\S+)", verdict.field("error")):
        return named[1]
    start = next((entry for entry in entries if entry.message.says is Says.SIMULATING), None)
    index = bisect_left(unplaced, verdict.position, key=lambda entry: entry.position)
    if start and index and start.position < unplaced[index - 1].position:
        return unplaced[index - 1].field("pod")
    return None


def _since(entries: list[Entry]) -> float | None:
    """From the present unbroken run only."""
    for entry in reversed(entries):
        says = entry.message.says
        if says is Says.UNNEEDED_SINCE:
            return find_instant(entry.text)
        if says is Says.UNNEEDED_FOR and (waited := _seconds(entry.field("duration"))) is not None:
            return entry.time - waited if 0 <= waited < entry.time else None
        if says in _KEPT:
            break
    return None


def _with_figures(event: NodeVerdict, said: NodeVerdict | None) -> NodeVerdict:
    return replace(event, utilization=said.utilization, resource=said.resource) if said else event


def _seconds(text: str) -> float | None:
    with suppress(ValueError):
        return duration_seconds(text)
    return None
