"""Karpenter's JSON log, and its Events saved with `kubectl get events -o json`."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from whyscale.cluster.discovery.karpenter_events import statements
from whyscale.cluster.discovery.stamps import find_instant
from whyscale.cluster.testimony import NodeVerdict, PodVerdict, Statement, Trouble
from whyscale.errors import InputError
from whyscale.kube.decode import without_nulls
from whyscale.kube.objects.evidence import Event

_OLD_COMMAND = re.compile(r"terminating \d+ nodes \(\d+ pods\) (.+?)(?: and replacing|$)")
_TROUBLES = ("ignoring nodepool, not ready", "skipping, nodepool requirements", "waiting on sync", "failed launching")


def said_by_karpenter(record: Any, file: str, line: int) -> list[Statement] | None:
    """None for a record that is not Karpenter's."""
    match record:
        case {"logger": str(logger), "message": str(message)} if logger.startswith("controller"):
            time = find_instant(str(record.get("time") or record.get("timestamp")))
            return list(_logged(record, message, time, f"{file}:{line}"))
        case {"involvedObject": _} | {"regarding": _}:
            try:
                event = msgspec.convert(without_nulls(record), Event)
            except (msgspec.ValidationError, RecursionError) as error:
                raise InputError(f"{file}:{line}: cannot use an Event: {error}.") from error
            if event.component == "karpenter":
                return list(statements([event], f"Event in {file}"))
    return None


def _logged(record: dict[str, Any], message: str, time: float | None, origin: str) -> Iterator[Statement]:
    error, command = str(record.get("error", "")), str(record.get("command", ""))
    quote = f"{message}: {error or command}".removesuffix(": ")
    if message.startswith("disrupting node"):
        listed = record.get("disrupted-nodes")
        names = [_name(entry, "Node") for entry in listed] if isinstance(listed, list) else []
        if old := _OLD_COMMAND.search(message):  # Until 1.3 the nodes were in the message.
            names = [entry.partition("/")[0] for entry in old[1].split(", ")]
        for name in filter(None, names):
            yield NodeVerdict(name=name, state="removing", quote=quote, time=time, origin=origin)
    elif message == "deleted node" and (name := _name(record, "Node")):
        yield NodeVerdict(name=name, state="removed", quote=quote, time=time, origin=origin)
    elif message.startswith(("could not schedule pod", "ignoring pod")) and (key := _name(record, "Pod")):
        yield PodVerdict(key=key, state="refused", quote=quote, time=time, origin=origin)
    elif message == "found provisionable pod(s)":
        for key in re.findall(r"[\w.-]+/[\w.-]+", str(record.get("Pods", ""))):
            yield PodVerdict(key=key, state="unschedulable", quote=quote, time=time, origin=origin)
    elif message.startswith(_TROUBLES) or "resource usage exceeds limit" in error:
        yield Trouble(group=_name(record, "NodePool"), quote=quote, time=time, origin=origin)


def _name(record: Any, kind: str) -> str:
    match record.get(kind) if isinstance(record, dict) else None:
        case {"name": str(name), "namespace": str(namespace)} if namespace:
            return f"{namespace}/{name}"
        case {"name": str(name)}:
            return name
    return ""
