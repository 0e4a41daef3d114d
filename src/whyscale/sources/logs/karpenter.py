"""Karpenter's JSON log, and its Events saved with `kubectl get events -o json`."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from whyscale.cluster.discovery.karpenter_events import statements
from whyscale.cluster.discovery.stamps import find_instant
from whyscale.cluster.testimony import NodeVerdict, PodVerdict, Statement, Testimony, Trouble, collect, merge
from whyscale.errors import InputError
from whyscale.kube.decode import without_nulls
from whyscale.kube.objects.evidence import Event
from whyscale.progress import Progress, silent
from whyscale.sources.files.opening import open_text, shown
from whyscale.sources.logs import read_logs
from whyscale.sources.logs.reader import LogFile, damaged_json

_SIGN = re.compile(r'"logger\\?": ?\\?"controller|"(?:involvedObject|regarding)": ?\{')
_HEAD = 2**16
_OLD_COMMAND = re.compile(r"terminating \d+ nodes \(\d+ pods\) (.+?)(?: and replacing|$)")
_TROUBLES = ("ignoring nodepool, not ready", "skipping, nodepool requirements", "waiting on sync", "failed launching")


def read_either(paths: Sequence[str], *, near: float | None = None, progress: Progress = silent) -> Testimony:
    """Each file is read as Karpenter's or as Cluster Autoscaler's, by how it begins."""
    own = sorted({path for path in paths if is_karpenters(path)})
    others = [path for path in paths if path not in own]
    if not own:
        return read_logs(others, near=near, progress=progress)
    files = [_File(shown(path)) for path in own]
    for path, file in zip(own, files, strict=True):
        with open_text(path) as stream:
            file.read(stream, progress)
        if not file.spoke and file.first_bad_json:
            raise damaged_json(file.name, file.first_bad_json)
    if not others and not any(file.spoke for file in files):
        raise InputError(
            f"{', '.join(file.name for file in files)}: nothing in it is from Karpenter; save its log with "
            "`kubectl logs`, or its Events with `kubectl get events -A --field-selector source=karpenter -o json`."
        )
    testimony = replace(
        collect(statement for file in files for statement in file.said),
        lines_read=sum(file.lines for file in files),
        lines_skipped=sum(file.lines - file.recognised for file in files),
    )
    others = [path for path in others if not is_empty(path)]
    return merge(testimony, read_logs(others, near=near, progress=progress)) if others else testimony


def is_empty(path: str) -> bool:
    """Karpenter logs nothing while all is quiet, so beside other signs of it an empty log is no mistake."""
    return Path(path).is_file() and not Path(path).stat().st_size


def is_karpenters(path: str) -> bool:
    """A pipe can be read only once, so of those only standard input can be looked into."""
    if path == "-":
        peek = getattr(getattr(sys.stdin, "buffer", None), "peek", None)
        return bool(peek and not sys.stdin.isatty() and _SIGN.search(peek(_HEAD).decode(errors="replace")))
    if not Path(path).is_file():
        return False
    with open_text(path) as stream:
        return bool(_SIGN.search(stream.read(_HEAD)))


class _File(LogFile):
    """The forms that a log is saved in are the same for both autoscalers. Only the records differ."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.said: list[Statement] = []
        self.spoke = False

    def _record(self, record: Any, number: int) -> bool:
        before = len(self.said)
        match record:
            case {"items": list(items)}:
                for item in items:
                    self._record(item, number)
            case {"involvedObject": _} | {"regarding": _}:
                try:
                    event = msgspec.convert(without_nulls(record), Event)
                except msgspec.ValidationError as error:
                    raise InputError(f"{self.name}:{number}: cannot use an Event: {error}.") from error
                self.spoke |= event.component == "karpenter"
                self.said += statements([event], f"Event in {self.name}")
            case {"logger": str(), "message": str(message)}:
                self.spoke = True
                self.said += _logged(record, message, find_instant(str(record.get("time"))), f"{self.name}:{number}")
            case {"jsonPayload": payload}:
                self._record(payload, number)
            case _:
                super()._record(record, number)
        return len(self.said) > before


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
