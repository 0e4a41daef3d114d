"""GKE's autoscaler visibility events. They never mention a node that is too utilized or is waiting out its timer."""

from collections.abc import Iterator
from typing import Any

import msgspec

from whyscale.cluster.discovery.stamps import find_instant
from whyscale.cluster.testimony import (
    Cooldown,
    Increase,
    NodeState,
    NodeVerdict,
    PodVerdict,
    Statement,
    Testimony,
    Trouble,
    collect,
    merge,
)
from whyscale.kube.decode import without_nulls
from whyscale.kube.objects.meta import Value
from whyscale.sources.logs.ledger import Cited

_NODE_REASONS = {
    "scale.down.disabled.annotation": "ScaleDownDisabledAnnotation",
    "node.group.min.size.reached": "NodeGroupMinSizeReached",
    "minimal.resource.limits.exceeded": "MinimalResourceLimitExceeded",
    "no.place.to.move.pods": "NoPlaceToMovePods",
    "unexpected.error": "UnexpectedError",
}
_POD_REASONS = {
    "pod.not.backed.by.controller": "NotReplicated",
    "pod.has.local.storage": "LocalStorageRequested",
    "pod.not.safe.to.evict.annotation": "NotSafeToEvictAnnotation",
    "pod.kube.system.unmovable": "UnmovableKubeSystemPod",
    "pod.not.enough.pdb": "NotEnoughPdb",
    "pod.controller.not.found": "ControllerNotFound",
    "pod.min.replicas.reached": "MinReplicasReached",
    "pod.unexpected.error": "UnexpectedError",
}
_KINDS = ("status", "decision", "resultInfo", "noDecisionStatus")


class _Message(Value, frozen=True):
    message_id: str = ""
    parameters: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.message_id + (f": {', '.join(self.parameters)}" if self.parameters else "")


class _Named(Value, frozen=True):
    name: str = ""
    namespace: str = ""

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name


class _Node(_Named, frozen=True):
    cpu_ratio: int | None = None
    mem_ratio: int | None = None


class _PodGroup(Value, frozen=True):
    sample_pod: _Named = _Named()


class _Part(Value, frozen=True):
    """Any part of an event. They share so many fields that one type reads them all."""

    measure_time: int = 0
    decide_time: int = 0
    event_id: str = ""
    reason: _Message = _Message()
    error_msg: _Message | None = None
    node: _Node = _Node()
    mig: _Named = _Named()
    requested_nodes: int = 0
    pod_group: _PodGroup = _PodGroup()
    triggering_pods: tuple[_Named, ...] = ()
    scale_up: "_Part | None" = None
    scale_down: "_Part | None" = None
    no_scale_up: "_Part | None" = None
    no_scale_down: "_Part | None" = None
    nodes: "tuple[_Part, ...]" = ()
    nodes_to_be_removed: "tuple[_Part, ...]" = ()
    increased_migs: "tuple[_Part, ...]" = ()
    skipped_migs: "tuple[_Part, ...]" = ()
    rejected_migs: "tuple[_Part, ...]" = ()
    unhandled_pod_groups: "tuple[_Part, ...]" = ()
    results: "tuple[_Part, ...]" = ()


class Visibility:
    """Takes events in any order: `gcloud logging read` gives the newest first."""

    def __init__(self) -> None:
        self._said: list[Statement] = []
        self._earlier = Testimony()
        self.removals: dict[str, list[str]] = {}
        """The nodes of each decision to scale down, by event id."""
        self.successes: dict[str, tuple[float, str]] = {}
        self.count = 0

    def note(self, payload: dict[str, Any], origin: str) -> bool:
        """False if it is not a visibility event."""
        try:
            found = next(payload[kind] for kind in _KINDS if kind in payload)
            event = msgspec.convert(without_nulls(found), _Part, strict=False)
        except (StopIteration, msgspec.ValidationError, RecursionError):
            return False
        stated = event.measure_time or event.decide_time
        time = stated if 0 < stated < 2**35 else find_instant(str(payload.get("timestamp")))
        if not time or ("status" in payload and not stated):
            return False
        self.count += 1
        self._said += self._statements(event, Cited(quote="", time=time, origin=origin))
        if len(self._said) > 100_000:
            self._earlier, self._said = self.testimony(), []
        return True

    def testimony(self) -> Testimony:
        return merge(self._earlier, collect(self._said))

    def _statements(self, event: _Part, at: Cited) -> Iterator[Statement]:
        yield Statement(**at)
        if event.no_scale_down:
            yield from _kept(event.no_scale_down, at)
        if event.no_scale_up:
            yield from _refused(event.no_scale_up, at)
        if up := event.scale_up:
            grown = tuple(Increase(part.mig.name, part.requested_nodes) for part in up.increased_migs)
            for pod in up.triggering_pods:
                yield PodVerdict(key=pod.key, state="triggered", scale_up=grown, **_quoting(at, "decision.scaleUp"))
        if event.scale_down:
            nodes = [part.node for part in event.scale_down.nodes_to_be_removed]
            self.removals[event.event_id] = [node.name for node in nodes]
            yield from (_verdict(node, "removing", _quoting(at, "decision.scaleDown")) for node in nodes)
        for result in event.results:
            if result.error_msg:
                yield from _failure(result.error_msg, _quoting(at, result.error_msg))
            else:
                self.successes[result.event_id] = at["time"], at["origin"]


def removed(files: list[Visibility]) -> Iterator[NodeVerdict]:
    """A result names only its decision, which may be in another file."""
    removals = {event_id: nodes for file in files for event_id, nodes in file.removals.items()}
    for file in files:
        for event_id, (time, origin) in file.successes.items():
            for name in removals.get(event_id, ()):
                yield NodeVerdict(name=name, state="removed", quote="resultInfo", time=time, origin=origin)


def _quoting(at: Cited, quote: object) -> Cited:
    return Cited(quote=str(quote), time=at["time"], origin=at["origin"])


def _verdict(node: _Node, state: NodeState, at: Cited) -> NodeVerdict:
    ratios = [(ratio, name) for name, ratio in (("cpu", node.cpu_ratio), ("memory", node.mem_ratio)) if ratio]
    percent, resource = max((found for found in ratios if 0 < found[0] < 10**6), default=(0, None))
    return NodeVerdict(
        name=node.name, state=state, utilization=percent / 100 if resource else None, resource=resource, **at
    )


def _kept(report: _Part, at: Cited) -> Iterator[Statement]:
    waiting = report.reason.message_id == "no.scale.down.in.backoff"
    yield Cooldown(active=waiting, **_quoting(at, str(report.reason) or "noScaleDown"))
    for part in report.nodes:
        ending = part.reason.message_id.removeprefix("no.scale.down.node.")
        by_pod = ending.startswith("pod.")
        yield msgspec.structs.replace(
            _verdict(part.node, "kept", _quoting(at, part.reason)),
            reason="BlockedByPod" if by_pod else _NODE_REASONS.get(ending),
            pod_reason=_POD_REASONS.get(ending),
            pod=next(iter(part.reason.parameters), None) if by_pod else None,
        )


def _refused(report: _Part, at: Cited) -> Iterator[Statement]:
    if report.reason.message_id:
        yield Trouble(group="", **_quoting(at, report.reason))
    for pods in report.unhandled_pod_groups:
        migs = report.skipped_migs + pods.skipped_migs + pods.rejected_migs
        groups = dict(sorted((part.mig.name, _why(part.reason)) for part in migs))
        yield PodVerdict(key=pods.pod_group.sample_pod.key, state="refused", groups=groups, **_quoting(at, "noScaleUp"))


def _why(message: _Message) -> str:
    """A failing predicate gives its plugin's name first, then the reasons."""
    if message.message_id.endswith("mig.failing.predicate"):
        return ", ".join(message.parameters[1:] or message.parameters) or message.message_id
    return ", ".join(message.parameters) or message.message_id


def _failure(error: _Message, at: Cited) -> Iterator[Statement]:
    subject = next(iter(error.parameters), "")
    if not error.message_id.startswith("scale.down."):
        yield Trouble(group=subject, **at)
    elif subject:
        yield NodeVerdict(name=subject, state="removal-failed", **at)
