"""The pods that a workload would make. A running replica is the model, since it shows what webhooks add."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.kube.names import PAPER_HASH, POD_TEMPLATE_HASH
from whyscale.kube.objects.meta import Condition, OwnerReference, Ref
from whyscale.kube.objects.pods import ClaimSource, Container, PodObject, PodSpec, PodStatus, Requirements, Volume
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.quantity import Quantity, nano

_SETTLED_SECONDS = 86400
"""A pod made on paper is this old, so that no timer is still running for it."""


class Revision:
    """Carries the change from one template to another over to pods."""

    def __init__(self, cluster: Cluster, old: Workload, new: Workload) -> None:
        self._cluster = cluster
        self._old, self._new = (cluster.new_pod(workload, "", 0).source for workload in (old, new))
        self._replica_set = new.kind == "Deployment" and (
            OwnerReference("ReplicaSet", f"{new.metadata.name}-{PAPER_HASH}", "apps/v1", controller=True),
        )
        # By the identity of a live part, which is kept too. Replicas go on sharing their parts, and hence their shape.
        self._parts: dict[tuple[object, int], tuple[Any, Any]] = {}

    def of(self, pod: Pod) -> Pod:
        """The replacement keeps the name, and with it the samples and the health, of the pod that it replaces."""
        live = pod.source
        metadata = replace(
            live.metadata,
            labels=self._once(Revision._labels, live.metadata.labels),
            annotations=self._once(Revision._annotations, live.metadata.annotations),
            owner_references=self._replica_set or live.metadata.owner_references,
        )
        spec = self._once(Revision._spec, live.spec)
        status = PodStatus(live.status.phase, live.status.conditions, live.status.start_time)
        return self._cluster.shaper.pod(replace(live, metadata=metadata, spec=spec, status=status))

    def _once(self, change: Callable[["Revision", Any], Any], live: Any) -> Any:
        if (change, id(live)) not in self._parts:
            self._parts[change, id(live)] = change(self, live), live
        return self._parts[change, id(live)][0]

    def _labels(self, live: dict[str, str]) -> Any:
        """The scheduler spreads a ReplicaSet's pods apart from one another, and not from the old ones."""
        labels = carried_over(self._old.metadata.labels, self._new.metadata.labels, live)
        return labels | {POD_TEMPLATE_HASH: PAPER_HASH} if self._replica_set else labels

    def _annotations(self, live: dict[str, str]) -> Any:
        return carried_over(self._old.metadata.annotations, self._new.metadata.annotations, live)

    def _spec(self, live: PodSpec) -> Any:
        """In a live pod's rules, the API server has filled label keys in with the old revision's values."""
        new = self._new.spec
        spec = carried_over(self._old.spec, new, live)
        terms = (*new.affinity.pod_affinity.required, *new.affinity.pod_anti_affinity.required)
        if any(term.match_label_keys or term.mismatch_label_keys for term in terms):
            spec = replace(spec, affinity=replace(new.affinity, node_affinity=spec.affinity.node_affinity))
        if any(constraint.match_label_keys for constraint in new.topology_spread_constraints):
            spec = replace(spec, topology_spread_constraints=new.topology_spread_constraints)
        return spec


def same_template(one: Workload, other: Workload) -> bool:
    """A manifest leaves out defaults that the stored object spells out, and may write a quantity another way."""
    return _canonical(one) == _canonical(other)


def _canonical(workload: Workload) -> tuple[object, ...]:
    def exact(amounts: dict[str, Quantity]) -> dict[str, Quantity]:
        return {name: nano(amount) for name, amount in amounts.items()}

    def container(found: Container) -> Container:
        ports = tuple(replace(port, protocol=port.protocol or "TCP") for port in found.ports)
        return replace(
            found, resources=Requirements(exact(found.resources.requests), exact(found.resources.limits)), ports=ports
        )

    metadata, spec = workload.template.metadata, workload.template.spec
    spec = replace(
        spec,
        containers=tuple(map(container, spec.containers)),
        init_containers=tuple(map(container, spec.init_containers)),
        restart_policy=spec.restart_policy or "Always",
        scheduler_name=spec.scheduler_name or "default-scheduler",
    )
    # A Job's controller adds labels of its own.
    return (spec,) if workload.kind == "Job" else (spec, metadata.labels, metadata.annotations)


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
