"""A pod: its shape, and the little that is its own."""

import msgspec

from whyscale.cluster.shape import Shape
from whyscale.kube.names import DAEMONSET_POD, MIRROR
from whyscale.kube.objects.meta import Condition, Ref, condition
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.times import unix


class Pod(msgspec.Struct, frozen=True, eq=False, gc=False, kw_only=True):
    """Compared by identity."""

    key: str
    """`namespace/name`."""
    shape: Shape
    node: str | None
    """Where it was when the cluster was read. A `Placement` knows where it is on paper."""
    workload: Ref
    """The owner that a person would edit: a Deployment, not its ReplicaSet. A bare pod is its own."""
    source: PodObject

    @property
    def name(self) -> str:
        return self.source.metadata.name

    @property
    def namespace(self) -> str:
        return self.shape.namespace

    @property
    def phase(self) -> str:
        return self.source.status.phase

    @property
    def finished(self) -> bool:
        return self.source.status.phase in ("Succeeded", "Failed")

    @property
    def ready(self) -> bool:
        ready = self.condition("Ready")
        return ready is not None and ready.status == "True"

    @property
    def created(self) -> float | None:
        return unix(self.source.metadata.creation_timestamp)

    @property
    def is_mirror(self) -> bool:
        return MIRROR in self.shape.annotations

    @property
    def is_daemon(self) -> bool:
        """As Cluster Autoscaler sees it, which lets an annotation stand for a DaemonSet."""
        owner = self.shape.controller
        return (owner is not None and owner.kind == "DaemonSet") or self.shape.annotations.get(DAEMONSET_POD) == "true"

    @property
    def marked_unschedulable(self) -> bool:
        """The scheduler has tried it and failed, which is what node autoscalers wait for."""
        scheduled = self.condition("PodScheduled")
        return scheduled is not None and scheduled.status == "False" and scheduled.reason == "Unschedulable"

    def condition(self, wanted: str) -> Condition | None:
        return condition(self.source.status.conditions, wanted)
