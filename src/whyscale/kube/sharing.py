"""Makes objects share their equal parts, which saves memory and lets later layers cache by identity."""

import sys
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from whyscale.kube.decode import trim_annotations
from whyscale.kube.objects.meta import Object
from whyscale.kube.objects.pods import Container, ContainerStatus, PodObject, PodSpec, Requirements, Volume
from whyscale.kube.objects.scheduling import NodeAffinity
from whyscale.kube.objects.workloads import Workload

T = TypeVar("T")

_POD_CONDITIONS_READ = ("Ready", "PodScheduled", "PodResizePending")
_encode = msgspec.json.Encoder().encode


class Sharing:
    def __init__(self) -> None:
        # By hash alone, since keeping each value's JSON as its key would double what distinct pods cost.
        self._by_hash: dict[int, Any] = {}

    def share(self, found: Object) -> None:
        metadata = found.metadata
        metadata.namespace = sys.intern(metadata.namespace)
        metadata.labels = self._texts(metadata.labels)
        metadata.annotations = self._texts(metadata.annotations)
        if isinstance(found, PodObject):
            self._share_pod(found)
        elif isinstance(found, Workload):
            template = found.template
            trim_annotations(template.metadata)
            template.spec = self._spec(template.spec)

    def _share_pod(self, pod: PodObject) -> None:
        metadata, spec, status = pod.metadata, pod.spec, pod.status
        metadata.generate_name = ""
        metadata.owner_references = self._shared(metadata.owner_references)
        pod.node_name, spec.node_name = sys.intern(spec.node_name), ""
        # Token volumes have a random name in each pod, and like ConfigMaps and Secrets they decide nothing.
        spec.volumes = tuple([volume for volume in spec.volumes if volume != Volume(volume.name)])
        if pod.node_name and (owner := metadata.controller) and owner.kind == "DaemonSet":
            # Its affinity names its own node, and it is never placed again.
            spec.affinity = replace(spec.affinity, node_affinity=NodeAffinity())
        pod.spec = self._spec(spec)
        status.conditions = tuple([found for found in status.conditions if found.type in _POD_CONDITIONS_READ])
        status.phase = sys.intern(status.phase)
        for found in status.conditions:
            found.type, found.status = sys.intern(found.type), sys.intern(found.status)
        if statuses := status.container_statuses:
            status.container_statuses = self._shared(_only_resizes(statuses, spec.containers))
        if statuses := status.init_container_statuses:
            status.init_container_statuses = self._shared(_only_resizes(statuses, spec.init_containers))

    def _shared(self, value: T) -> T:
        """The first value that was equal to this one."""
        first: T = self._by_hash.setdefault(hash(_encode(value)), value)
        return first if first == value else value

    def _texts(self, texts: dict[str, str]) -> dict[str, str]:
        if (first := self._shared(texts)) is texts:
            texts.update({key: sys.intern(text) for key, text in texts.items()})
        return first

    def _spec(self, spec: PodSpec) -> PodSpec:
        """Pods that differ, as when each has requests of its own, still have most of their parts in common."""
        if (first := self._shared(spec)) is spec:
            for part in (
                "tolerations",
                "affinity",
                "topology_spread_constraints",
                "volumes",
                "node_selector",
                "overhead",
            ):
                setattr(spec, part, self._shared(getattr(spec, part)))
            for container in spec.containers + spec.init_containers:
                container.name, container.image = sys.intern(container.name), sys.intern(container.image)
                container.ports = self._shared(container.ports)
                container.resources = Requirements(
                    container.resources.requests, self._shared(container.resources.limits)
                )
        return first


def _only_resizes(
    statuses: tuple[ContainerStatus, ...], containers: tuple[Container, ...]
) -> tuple[ContainerStatus, ...]:
    """A status that only repeats what its container requests says nothing."""
    for status in statuses:
        for container in containers:
            if container.name == status.name and status.resources:
                requests = container.resources.requests
                if status.resources.requests == requests and status.allocated_resources in (requests, {}):
                    status.resources, status.allocated_resources = None, {}
    return statuses
