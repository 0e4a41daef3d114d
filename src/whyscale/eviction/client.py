"""The few requests that carrying out a plan needs."""

from typing import Any, NamedTuple

import msgspec

from whyscale.errors import ClusterError
from whyscale.kube.inventory import Inventory, Origin
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.meta import Wire
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.workloads import Workload
from whyscale.sources.live.connection import Connection, RequestError, api_path

FIELD_MANAGER = "whyscale"


class _Listing(Wire):
    items: list[msgspec.Raw] | None = None


class _ScaleSpec(Wire):
    replicas: int = 0


class _Scale(Wire):
    spec: _ScaleSpec


class LiveNode(NamedTuple):
    object: NodeObject
    cordoned_by: set[str]
    """The field managers of `spec.unschedulable`."""


class _Manager(Wire):
    manager: str = ""
    fields_v1: dict[str, dict[str, Any]] = {}


class _Managers(Wire):
    managed_fields: list[_Manager] = []


class _Managed(Wire):
    metadata: _Managers


class Client:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def nodes(self, name: str = "") -> list[LiveNode]:
        found = []
        for raw in self._list(api_path("v1", "", "nodes"), name and f"metadata.name={name}"):
            managers = msgspec.json.decode(raw, type=_Managed).metadata.managed_fields
            owners = {found.manager for found in managers if "f:unschedulable" in found.fields_v1.get("f:spec", {})}
            found.append(LiveNode(self._decode(raw, "Node"), owners))
        return found

    def node(self, name: str) -> LiveNode | None:
        return next(iter(self.nodes(name)), None)

    def pods(self, namespace: str = "", *, fields: str = "", labels: str = "") -> list[PodObject]:
        return [self._decode(raw, "Pod") for raw in self._list(api_path("v1", namespace, "pods"), fields, labels)]

    def pods_on(self, node: str) -> list[PodObject]:
        """For the empty name, those that are on no node."""
        return self.pods(fields=f"spec.nodeName={node}")

    def job(self, namespace: str, name: str) -> Workload | None:
        found = self._list(api_path("batch/v1", namespace, "jobs"), f"metadata.name={name}")
        return self._decode(found[0], "Job") if found else None

    def wanted_replicas(self, controller: Workload) -> int | None:
        """None for a kind that has no scale."""
        kind, metadata = KINDS[controller.kind], controller.metadata
        path = api_path(kind.api_versions[0], metadata.namespace, kind.plural, metadata.name, "scale")
        try:
            return self._connection.read(path, _Scale).spec.replicas
        except RequestError as error:
            if error.status in (403, 404):
                return None
            raise

    def patch_node(self, node: NodeObject, *, unschedulable: bool | None, annotations: dict[str, str | None]) -> bool:
        """False if the node has changed or gone since it was read. None leaves `unschedulable` as it is."""
        patch: dict[str, Any] = {
            "metadata": {"resourceVersion": node.metadata.resource_version, "annotations": annotations},
            "spec": {} if unschedulable is None else {"unschedulable": unschedulable or None},
        }
        response = self._connection.send(
            "PATCH",
            api_path("v1", "", "nodes", node.metadata.name),
            {"fieldManager": FIELD_MANAGER},
            body=patch,
            content_type="application/merge-patch+json",
        )
        if response.status not in (200, 404, 409):
            raise ClusterError(
                f"Node {node.metadata.name} could not be changed ({self._connection.failure(response)})."
            )
        return response.status == 200

    def evict(self, pod: PodObject) -> bool:
        """False when asked to try again later, or when this is no longer the pod of that name."""
        metadata = pod.metadata
        eviction = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"namespace": metadata.namespace, "name": metadata.name},
            "deleteOptions": {"preconditions": {"uid": metadata.uid}},
        }
        path = api_path("v1", metadata.namespace, "pods", metadata.name, "eviction")
        response = self._connection.send("POST", path, body=eviction)
        if response.status not in (200, 201, 404, 409, 429):
            raise ClusterError(f"Pod {pod.ref.key} could not be evicted ({self._connection.failure(response)}).")
        return response.status < 300

    def _list(self, path: str, fields: str = "", labels: str = "") -> list[msgspec.Raw]:
        return self._connection.read(path, _Listing, {"fieldSelector": fields, "labelSelector": labels}).items or []

    def _decode(self, raw: msgspec.Raw, kind: str) -> Any:
        return Inventory().add(raw, Origin(self._connection.endpoint.url), kind, KINDS[kind].api_versions[0])
