"""The form that every finding takes: a code, what it is about, and the numbers behind it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import ClassVar

import msgspec

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.kube.objects.meta import Ref

RUN_TO_COMPLETION = ("Job", "CronJob")


class Severity(StrEnum):
    INFO = "info"
    """Worth knowing; it costs nothing now."""
    WARNING = "warning"
    """It holds nodes, or will get in the way."""
    ERROR = "error"
    """Something cannot scale, schedule or be drained at all."""

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """Each code is a subclass that adds its evidence."""

    code: ClassVar[str]
    subjects: tuple[Ref, ...]
    nodes: tuple[str, ...] = ()
    """The nodes that it holds: ones that the autoscaler would otherwise consider."""
    workload: Ref | None = None
    """The workload under which it is told, when that is not its first subject."""

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.nodes else Severity.INFO


class Broken(Finding, frozen=True, kw_only=True):
    @property
    def severity(self) -> Severity:
        return Severity.ERROR


_ABOUT_PODS = (Reason.BLOCKED_BY_POD, Reason.NO_PLACE, Reason.ON_COMPLETION)


def held_by_pods(verdicts: Iterable[NodeVerdict]) -> tuple[str, ...]:
    """A node that is busy, or that its group needs, is not held by a pod that happens to block it too."""
    return tuple(sorted({v.node.name for v in verdicts if v.blockers and v.blockers[0].reason in _ABOUT_PODS}))


class Blocking(msgspec.Struct):
    """The blockers of one kind that one workload's pods raise."""

    workload: Ref
    verdicts: list[NodeVerdict] = []
    blockers: list[Blocker] = []
    pods: list[Pod] = []

    @property
    def nodes(self) -> tuple[str, ...]:
        return held_by_pods(self.verdicts)


def by_workload(blocked: Iterable[tuple[NodeVerdict, Blocker]]) -> list[Blocking]:
    groups: dict[Ref, Blocking] = {}
    for verdict, blocker in blocked:
        assert blocker.pod is not None
        group = groups.setdefault(blocker.pod.workload, Blocking(blocker.pod.workload))
        group.verdicts.append(verdict)
        group.blockers.append(blocker)
        group.pods.append(blocker.pod)
    return [groups[workload] for workload in sorted(groups)]
