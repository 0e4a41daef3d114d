"""A workload's pods over time, and the new ones that its controller makes."""

from collections.abc import Callable
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.scale_in import ordinal
from whyscale.cluster.shape import Shape
from whyscale.kube.objects.meta import Condition, Ref
from whyscale.kube.objects.pods import PodStatus

_UNSCHEDULABLE = PodStatus("Pending", (Condition("PodScheduled", "False", "Unschedulable"),))


class Life(msgspec.Struct, gc=False):
    """What changes about a pod, in Unix seconds."""

    number: int | None = None
    """Which replica it was when a scale-up made it."""
    started: float | None = None
    ready_since: float | None = None
    phase: str = "Pending"


class Replicas:
    def __init__(self, cluster: Cluster, ref: Ref) -> None:
        self.ref = ref
        self.pods: dict[Pod, Life] = {}
        self.ready: dict[Shape, int] = {}
        self.unready: dict[Shape, int] = {}
        self.just_ready: dict[Pod, Life] = {}
        """Pods that became ready during the run, until a scaler has no more use for them."""
        self.on_change: list[Callable[[], None]] = []
        self.model = model_of(cluster, ref)
        """What a new replica is a copy of."""
        self.spec = 0
        self._serial = 0
        self._by_ordinal = {ordinal(pod): pod for pod in cluster.pods_of.get(ref, ())}

    @property
    def ready_count(self) -> int:
        return sum(self.ready.values())

    def count(self, pod: Pod, life: Life, change: int) -> None:
        counts = self.unready if life.ready_since is None else self.ready
        if total := counts.pop(pod.shape, 0) + change:
            counts[pod.shape] = total

    def another(self, now: float) -> Pod:
        """A StatefulSet's next ordinal comes back to the volumes that it had."""
        assert self.model is not None
        if self.ref.kind != "StatefulSet":
            return self.replacement(self.model, now)
        number = max(map(ordinal, self.pods), default=-1) + 1
        return reborn(self._by_ordinal.get(number, self.model), f"{self.ref.name}-{number}", now)

    def replacement(self, pod: Pod, now: float) -> Pod:
        if self.ref.kind == "StatefulSet":
            return reborn(pod, pod.name, now)
        self._serial += 1
        return reborn(pod, f"{self.ref.name}-new-{self._serial}", now)


def can_be_evicted(pod: Pod) -> bool:
    """The others go only with their node."""
    return not (pod.is_daemon or pod.is_mirror or pod.shape.terminating)


def reborn(pod: Pod, name: str, now: float | None) -> Pod:
    """A pod of the same shape, as the scheduler would leave it if no node had room."""
    created = None if now is None else datetime.fromtimestamp(now, UTC)
    metadata = replace(pod.source.metadata, name=name, uid="", creation_timestamp=created)
    source = replace(pod.source, metadata=metadata, status=_UNSCHEDULABLE, node_name="")
    return Pod(key=f"{pod.shape.namespace}/{name}", shape=pod.shape, node=None, workload=pod.workload, source=source)


def model_of(cluster: Cluster, ref: Ref) -> Pod | None:
    """The newest pod shows what webhooks inject, which the template does not. Its own volumes are not shared."""
    workload = cluster.workloads.get(ref)
    living = [pod for pod in cluster.pods_of.get(ref, ()) if not pod.shape.terminating]
    if not living:
        return cluster.new_pod(workload, ref.name, cluster.settings.now) if workload else None
    newest = max(living, key=lambda pod: pod.created or 0)
    shape = newest.shape
    shared = tuple(claim for claim in shape.claims if newest.name not in claim)
    if shared == shape.claims and shape.held == shape.requests:
        return newest
    return replace(newest, shape=replace(shape, claims=shared, held=shape.requests))
