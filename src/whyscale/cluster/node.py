"""A node, with its quantities parsed."""

from typing import Self

import msgspec

from whyscale.cluster.requests import bounded
from whyscale.kube import names
from whyscale.kube.objects.meta import Condition, condition
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import Resources, resources
from whyscale.kube.times import unix


class Node(msgspec.Struct, frozen=True, eq=False, gc=False, kw_only=True):
    """Compared by identity."""

    name: str
    labels: dict[str, str]
    taints: tuple[Taint, ...]
    cordoned: bool
    allocatable: Resources
    capacity: Resources
    attach_limits: dict[str, int] = {}
    """By CSI driver, from the node's CSINode."""
    source: NodeObject

    @classmethod
    def of(cls, source: NodeObject, attach_limits: dict[str, int] | None = None) -> Self:
        status = source.status
        return cls(
            name=source.metadata.name,
            labels=source.metadata.labels,
            taints=source.spec.taints,
            cordoned=source.spec.unschedulable,
            # The API server defaults allocatable to capacity.
            allocatable=bounded(resources(status.allocatable or status.capacity)),
            capacity=resources(status.capacity or status.allocatable),
            attach_limits=attach_limits or {},
            source=source,
        )

    @property
    def annotations(self) -> dict[str, str]:
        return self.source.metadata.annotations

    @property
    def created(self) -> float | None:
        return unix(self.source.metadata.creation_timestamp)

    @property
    def zone(self) -> str | None:
        return self.labels.get(names.ZONE) or self.labels.get(names.BETA_ZONE)

    @property
    def instance_type(self) -> str | None:
        return self.labels.get(names.INSTANCE_TYPE) or self.labels.get(names.BETA_INSTANCE_TYPE)

    def condition(self, wanted: str) -> Condition | None:
        return condition(self.source.status.conditions, wanted)

    def taint(self, key: str) -> Taint | None:
        return next((taint for taint in self.taints if taint.key == key), None)

    def tainted_at(self, key: str) -> float | None:
        """Cluster Autoscaler's taints hold the Unix time at which they were added."""
        taint = self.taint(key)
        return float(taint.value) if taint and taint.value.isdecimal() and len(taint.value) < 12 else None
