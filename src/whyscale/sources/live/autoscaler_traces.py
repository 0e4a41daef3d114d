"""The few Events and ConfigMaps in which autoscalers speak. No other ConfigMap is ever requested."""

from collections.abc import Iterator

from whyscale.cluster.discovery.program import command_line_flags, is_cluster_autoscaler
from whyscale.kube.inventory import Inventory
from whyscale.kube.kinds import KINDS
from whyscale.sources.live.connection import Connection, RequestError, api_path
from whyscale.sources.live.discovery import Discovery
from whyscale.sources.live.listing import Batch, Stream, permission, unread

EVENT_SELECTORS = (
    "source=cluster-autoscaler",
    "source=karpenter",
    "source=horizontal-pod-autoscaler",
    "source=sigs.k8s.io.descheduler",
    "reason=FailedCreate",
)
STATUS = "cluster-autoscaler-status"
PRIORITIES = "cluster-autoscaler-priority-expander"


def config_map_reads(connection: Connection, discovery: Discovery, inventory: Inventory) -> list[Stream]:
    places = set(_stated_places(inventory))
    if not places:
        places = {("openshift-machine-api" if discovery.versions_of("machine.openshift.io") else "kube-system", STATUS)}
    places |= {(namespace, PRIORITIES) for namespace, _ in places}
    return [_get_config_map(connection, *place) for place in sorted(places)]


def _stated_places(inventory: Inventory) -> Iterator[tuple[str, str]]:
    """The namespace and name of each Cluster Autoscaler's status."""
    for ref, programs in inventory.programs.items():
        for program in programs:
            if is_cluster_autoscaler(program):
                flags = command_line_flags(program, "namespace", "status-config-map-name")
                namespace = flags.get("namespace", [""])[-1] or "kube-system"
                name = flags.get("status-config-map-name", [""])[-1] or STATUS
                # A variable with no stated value is nearly always the pod's own namespace, from the downward API.
                yield ref.namespace if "$" in namespace else namespace, STATUS if "$" in name else name


def _get_config_map(connection: Connection, namespace: str, name: str) -> Stream:
    kind = KINDS["ConfigMap"]
    try:
        yield Batch(kind.name, "v1", [connection.get(api_path("v1", namespace, kind.plural, name)).data])
    except RequestError as error:
        if error.status != 404:
            yield unread(kind, error, permission("get", f"{kind.plural}/{name}", "", namespace))
