"""Which nodes belong to which of the autoscaler's groups.

The autoscaler asks the cloud. All that a cluster shows is how the names resemble each other, and how many nodes each
group should have.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from whyscale.cluster.discovery.provider import may_be_autoscaled, pool_of, zone_of
from whyscale.cluster.discovery.status import GroupStatus
from whyscale.kube.objects.nodes import NodeObject

_ZONE = re.compile(r"/zones/([^/]+)/")
_SCALE_SET = re.compile(r"/virtualMachineScaleSets/([^/]+)/", re.IGNORECASE)
_POOL_IN_ID = re.compile(
    r"eks-(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|eksctl-.+?-nodegroup-(.+)-NodeGroup-\w+"
    r"|aks-([a-z0-9]+)-\d+-vmss"
)


def stem(group_id: str) -> str:
    """An id without the path and the suffix that its nodes' names lack."""
    return group_id.rpartition("/")[2].removesuffix("-grp")


def zone_in(group_id: str) -> str:
    found = _ZONE.search(group_id)
    return found[1] if found else ""


def pool_in(group_id: str, pools: frozenset[str]) -> str:
    """The pool that the id's form names, or else the longest of `pools` that it holds as whole words."""
    name = stem(group_id)[:255]
    if form := _POOL_IN_ID.fullmatch(name):
        return form[form.lastindex or 0]
    cuts = [-1, *(found.start() for found in re.finditer(r"[-_.]", name)), len(name)]
    runs = (name[start + 1 : end] for index, start in enumerate(cuts) for end in cuts[index + 1 :])
    return max((run for run in runs if run in pools), key=len, default="")


def match(groups: Sequence[GroupStatus], nodes: Sequence[NodeObject]) -> dict[str, list[NodeObject]]:
    """By group id. A node that could be in several groups, or in none, is left out."""
    members: dict[str, list[NodeObject]] = {group.id: [] for group in groups}
    for step in (_by_name, _by_pool, _by_count) if groups else ():
        taken = {node.metadata.name for found in members.values() for node in found}
        free = [node for node in nodes if node.metadata.name not in taken and may_be_autoscaled(node)]
        for group, node in step([group for group in groups if not members[group.id]], free):
            members[group.id].append(node)
    return members


def _by_name(groups: list[GroupStatus], nodes: list[NodeObject]) -> Iterator[tuple[GroupStatus, NodeObject]]:
    by_stem: dict[str, list[GroupStatus]] = defaultdict(list)
    for group in groups:
        by_stem[stem(group.id).lower()].append(group)
    for node in nodes if groups else ():
        named = next((by_stem[name] for name in map(str.lower, _parents(node)) if name in by_stem), [])
        named = [group for group in named if zone_in(group.id) in ("", zone_of(node)) or not zone_of(node)]
        if len(named) == 1:
            yield named[0], node


def _parents(node: NodeObject) -> Iterator[str]:
    """What the thing that made this node may be called."""
    metadata = node.metadata
    if scale_set := _SCALE_SET.search(node.spec.provider_id):
        yield scale_set[1]
    if pool_id := metadata.labels.get("doks.digitalocean.com/node-pool-id"):
        yield pool_id
    if owner := metadata.annotations.get("cluster.x-k8s.io/owner-name"):
        yield owner
        yield owner.rpartition("-")[0]  # A MachineSet is named after its MachineDeployment.
    if metadata.name[:-6].endswith("-vmss"):
        yield metadata.name[:-6]
    yield metadata.name.partition(".")[0].rpartition("-")[0]


def _by_pool(groups: list[GroupStatus], nodes: list[NodeObject]) -> Iterator[tuple[GroupStatus, NodeObject]]:
    pools = frozenset(filter(None, map(pool_of, nodes)))
    by_pool: dict[str, list[GroupStatus]] = defaultdict(list)
    for group in groups:
        pool = pool_in(group.id, pools)
        # The id of an empty group for pool `web-gpu` also holds `web`.
        if pool and (pool == group.id or group.registered != 0 or group.target):
            by_pool[pool].append(group)
    for node in nodes:
        named, zone = by_pool.get(pool_of(node), []), zone_of(node)
        named = [group for group in named if zone_in(group.id) in ("", zone)]
        if len(named) > 1:
            named = [group for group in named if zone and zone in group.id]
        if len(named) == 1:
            yield named[0], node


def _by_count(groups: list[GroupStatus], nodes: list[NodeObject]) -> Iterator[tuple[GroupStatus, NodeObject]]:
    """When one group is left and it has exactly as many nodes as are left."""
    occupied = [group for group in groups if group.registered != 0]
    if len(occupied) == 1 and occupied[0].registered == len(nodes):
        for node in nodes:
            yield occupied[0], node
