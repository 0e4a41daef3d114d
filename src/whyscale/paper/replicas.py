"""The pods that a workload would make. A running replica is the model, since it shows what webhooks add."""

from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.kube.objects.meta import Condition, Ref
from whyscale.kube.objects.pods import ClaimSource, Container, PodObject, PodSpec, PodStatus, Volume
from whyscale.kube.objects.workloads import Workload

_SETTLED_SECONDS = 86400
"""A pod made on paper is this old, so that no timer is still running for it."""


class Revision:
    """Carries the change from one template to another over to pods."""

    def __init__(self, cluster: Cluster, old: Workload, new: Workload) -> None:
        self._cluster = cluster
        self._old, self._new = (cluster.new_pod(workload, "", 0).source for workload in (old, new))
        # By identity, so that replicas go on sharing their parts and hence their shape.
        self._parts: dict[int, tuple[Any, Any]] = {}

    def of(self, pod: Pod) -> Pod:
        """The replacement keeps the name, and with it the samples and the health, of the pod that it replaces."""
        live, old, new = pod.source, self._old, self._new
        metadata = replace(
            live.metadata,
            labels=self._part(old.metadata.labels, new.metadata.labels, live.metadata.labels),
            annotations=self._part(old.metadata.annotations, new.metadata.annotations, live.metadata.annotations),
        )
        spec = self._part(old.spec, new.spec, live.spec)
        status = PodStatus(live.status.phase, live.status.conditions, live.status.start_time)
        return self._cluster.shaper.pod(replace(live, metadata=metadata, spec=spec, status=status))

    def _part(self, old: Any, new: Any, live: Any) -> Any:
        key = hash((id(old), id(live)))
        if key not in self._parts:
            self._parts[key] = carried_over(old, new, live), live
        return self._parts[key][0]


def carried_over(old: Any, new: Any, live: Any) -> Any:
    """A three-way merge: `live`, changed wherever `new` differs from `old`."""
    if old == new:
        return live
    if old == live or not (type(old) is type(new) is type(live)):
        return new
    if isinstance(new, msgspec.Struct):
        parts = zip(*map(msgspec.structs.astuple, (old, new, live)), strict=True)
        return replace(
            new, **{name: carried_over(*part) for name, part in zip(new.__struct_fields__, parts, strict=True)}
        )
    if isinstance(new, dict):
        keys = [
            key for key in live | new if (key in new and (key in live or old.get(key) != new[key])) or key not in old
        ]
        return {key: carried_over(old.get(key), new.get(key), live.get(key)) for key in keys}
    if not isinstance(new, tuple):
        return new
    if all(isinstance(item, Container | Volume) for item in (*old, *new)):
        return tuple(carried_over(*({item.name: item for item in items} for items in (old, new, live))).values())
    return new + tuple(item for item in live if item not in old and item not in new)


def replica(cluster: Cluster, workload: Workload, name: str, model: Pod | None) -> Pod:
    """One more pod, not yet placed."""
    source = (model or cluster.new_pod(workload, name, 0)).source
    metadata = replace(source.metadata, name=name, creation_timestamp=settled(cluster), deletion_timestamp=None)
    spec = _with_own_volumes(cluster, workload, name, source.spec)
    return cluster.shaper.pod(replace(source, metadata=metadata, spec=spec, status=PodStatus(), node_name=""))


def _with_own_volumes(cluster: Cluster, workload: Workload, name: str, spec: PodSpec) -> PodSpec:
    """A volume that is yet to be provisioned follows its pod, so only claims that exist are mounted."""
    templates = [claim.metadata.name for claim in workload.spec.volume_claim_templates]
    if not templates and not any(volume.ephemeral for volume in spec.volumes):
        return spec
    shared = [volume for volume in spec.volumes if volume.name not in templates and not volume.ephemeral]
    own = [
        Volume(template, persistent_volume_claim=ClaimSource(f"{template}-{name}"))
        for template in templates
        if cluster.inventory.get(Ref("PersistentVolumeClaim", workload.metadata.namespace, f"{template}-{name}"))
    ]
    return replace(spec, volumes=(*shared, *own))


def settled(cluster: Cluster) -> datetime:
    return datetime.fromtimestamp(cluster.settings.now - _SETTLED_SECONDS, UTC)


def as_stored(cluster: Cluster, pod: Pod, node: str | None) -> PodObject:
    """The pod as the API server would hold it, on this node or on none."""
    source, since = pod.source, settled(cluster)
    if node is None:
        if pod.node is None and pod.phase:
            return source
        waiting = Condition("PodScheduled", "False", "Unschedulable", since)
        return replace(source, node_name="", status=PodStatus("Pending", (waiting,)))
    if pod.node is not None and pod.phase:
        return source if node == pod.node else replace(source, node_name=node)
    return replace(source, node_name=node, status=PodStatus("Running", (Condition("Ready", "True", "", since),), since))
