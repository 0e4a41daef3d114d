"""What Cluster Autoscaler says in Events and taints. Its log repeats the Events, so the log reader shares this."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whyscale.cluster.node import Node
from whyscale.cluster.testimony import (
    Increase,
    NodeState,
    NodeVerdict,
    PodVerdict,
    Statement,
    Testimony,
    Trouble,
    collect,
)
from whyscale.kube.inventory import Inventory
from whyscale.kube.names import DELETION_CANDIDATE_TAINT, TO_BE_DELETED_TAINT
from whyscale.kube.objects.evidence import Event
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.times import unix

_INCREASE = re.compile(r"\{([^{}]+) ([0-9]{1,9})->([0-9]{1,9}) \(max: [0-9]+\)\}")
_COUNTED = re.compile(r"([0-9]{1,9}) (.+)")
_REMOVING = re.compile(r'Scale-down: removing (?:empty )?node "?([^\s",]+)')
_REMOVED = re.compile(r"Scale-down: (?:empty )?node (\S+) removed")
_GROUP = re.compile(r"group (\S+?):?(?: |$)")
_TROUBLES = (
    "FailedToScaleUpGroup",
    "ScaleUpTimedOut",
    "FailedToRevertScaleUp",
    "MaxNodesTotalReached",
    "ClusterUnhealthy",
)
_TAINTS: dict[str, NodeState] = {TO_BE_DELETED_TAINT: "removing", DELETION_CANDIDATE_TAINT: "unneeded"}


class Notice(NamedTuple):
    """An Event, wherever it was read."""

    about: Ref
    reason: str
    text: str
    time: float | None
    origin: str = "Event"


def testimony_of(inventory: Inventory) -> Testimony:
    """From its Events and its taints. Neither ever says why a node is kept."""
    return collect([*filter(None, map(statement_of, notices(inventory))), *taint_verdicts(inventory.of(NodeObject))])


def notices(inventory: Inventory) -> list[Notice]:
    """The autoscaler's Events, less those about an earlier pod or node of the same name."""
    found = []
    for event in inventory.of(Event):
        if "cluster-autoscaler" in event.component:
            about = event.about
            ref = Ref(about.kind, "" if about.kind == "Node" else about.namespace, about.name)
            current = inventory.get(ref) if about.kind in ("Pod", "Node") else None
            if not (current and about.uid and current.metadata.uid not in ("", about.uid)):
                found.append(Notice(ref, event.reason, event.text, unix(event.last_seen)))
    return found


def taint_verdicts(nodes: list[NodeObject]) -> Iterator[NodeVerdict]:
    for source in nodes:
        if any(taint.key in _TAINTS for taint in source.spec.taints):
            node = Node.of(source)
            taint = next(filter(None, map(node.taint, _TAINTS)))
            yield NodeVerdict(
                name=node.name,
                state=_TAINTS[taint.key],
                unneeded_since=node.tainted_at(DELETION_CANDIDATE_TAINT),
                quote=f"{taint.key}={taint.value}:{taint.effect}",
                time=node.tainted_at(taint.key),
                origin="taint",
            )


def statement_of(notice: Notice) -> Statement | None:
    about, reason, text, time, origin = notice
    if reason == "TriggeredScaleUp":
        return PodVerdict(
            key=about.key, state="triggered", scale_up=increases(text), quote=text, time=time, origin=origin
        )
    if reason == "NotTriggerScaleUp":
        return PodVerdict(key=about.key, state="refused", reasons=_reasons(text), quote=text, time=time, origin=origin)
    if reason in _TROUBLES:
        group = _GROUP.search(text)
        return Trouble(group=group[1] if group else "", quote=text, time=time, origin=origin)
    if removal := _removal(notice):
        return NodeVerdict(name=removal[0], state=removal[1], quote=text, time=time, origin=origin)
    return None


def increases(plan: str) -> tuple[Increase, ...]:
    """From `[{GROUP 2->3 (max: 5)} …]`."""
    return tuple(Increase(group, int(new) - int(old)) for group, old, new in _INCREASE.findall(plan))


def _reasons(text: str) -> dict[str, int]:
    """A reason may hold commas of its own, so only one before a count ends it."""
    parts = filter(None, re.split(r", (?=[0-9]+ )", text.partition(":")[2].strip()))
    counted = ((part, _COUNTED.fullmatch(part)) for part in parts)
    return dict(sorted((found[2], int(found[1])) if found else (part, 0) for part, found in counted))


def _removal(notice: Notice) -> tuple[str, NodeState] | None:
    if notice.about.kind == "Node" and notice.reason == "ScaleDownFailed":
        return notice.about.name, "removal-failed"
    if notice.about.kind == "Node" and notice.reason == "ScaleDown":
        return notice.about.name, "removed" if "removed" in notice.text else "removing"
    if found := _REMOVING.match(notice.text):
        return found[1], "removing"
    if found := _REMOVED.match(notice.text):
        return found[1], "removed"
    return None
