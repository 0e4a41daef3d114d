"""Node groups: from the settings file, else the autoscaler's status and `--nodes`, else the nodes' labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.config import NodeGroupConfig
from whyscale.cluster.discovery.config_maps import Report
from whyscale.cluster.discovery.flag_values import sized_group
from whyscale.cluster.discovery.matching import match, pool_in, stem, zone_in
from whyscale.cluster.discovery.provider import may_be_autoscaled, pool_label, pool_of, zone_of
from whyscale.cluster.discovery.status import GroupStatus
from whyscale.cluster.settings import NodeGroup, Provenance
from whyscale.kube.names import BETA_INSTANCE_TYPE, INSTANCE_TYPE
from whyscale.kube.objects.nodes import NodeObject


class Declared(NamedTuple):
    """A group that the autoscaler is known to have."""

    status: GroupStatus
    provenance: Provenance


def declared_groups(reports: Sequence[Report], sizes: Sequence[str], provenance: Provenance) -> list[Declared]:
    """From fresh `reports`, and from the values of `--nodes`, which came from `provenance`."""
    groups: dict[str, Declared] = {}
    for report in reports:
        for group in report.status.groups:
            groups.setdefault(group.id, Declared(group, Provenance("cluster", str(report.ref))))
    ids = {stem(group_id): group_id for group_id in groups}
    for name, size in map(sized_group, sizes):
        name = name.rpartition(":")[2] if "://" not in name else name  # Hetzner writes TYPE:REGION:NAME.
        group_id = name if name in groups else ids.get(stem(name), name)
        if group_id not in groups or provenance.source == "config":
            status = groups[group_id].status if group_id in groups else GroupStatus(group_id)
            groups[group_id] = Declared(status._replace(min=size.min, max=size.max), provenance)
    return list(groups.values())


def discovered_groups(
    declared: Sequence[Declared], nodes: Sequence[NodeObject], provider: str, *, complete: bool
) -> list[NodeGroup]:
    """`complete`: the autoscaler has no groups but those declared."""
    members = match([group.status for group in declared], nodes)
    taken = {node.metadata.name for found in members.values() for node in found}
    left = [node for node in nodes if node.metadata.name not in taken and may_be_autoscaled(node)]
    if complete and _accounted_for(declared, members, left):
        left = []
    pools = frozenset(filter(None, map(pool_of, nodes)))
    zoned = [
        _declared_group(group, members[group.status.id], pools)
        for group in declared
        # One whose nodes were not recognised is among the inferred groups, and is not empty.
        if members[group.status.id] or group.status.registered == 0 or not left
    ]
    zoned = [(_with_template(group, members), zone) for group, zone in zoned]
    return _named(zoned + _inferred_groups(left, by_zone=provider == "gke"))


def stated_groups(
    stated: Sequence[NodeGroupConfig], discovered: Sequence[NodeGroup], nodes: Sequence[NodeObject]
) -> list[NodeGroup]:
    """A node is in the first group that selects it. Where the cluster shows the same group, that fills the gaps."""
    members: dict[str, list[str]] = {group.name: [] for group in stated}
    for node in nodes:
        labels = node.metadata.labels.items()
        if group := next((group for group in stated if group.selector.items() <= labels), None):
            members[group.name].append(node.metadata.name)
    seen = {found.nodes or found.name: found for found in discovered if not found.provenance.assumed}
    groups = []
    for group in stated:
        name, its_nodes, provenance = group.name, tuple(members[group.name]), Provenance("config")
        plain = NodeGroup(name=name, id=name, pool=name, nodes=its_nodes, min=None, max=None, provenance=provenance)
        base = seen.get(its_nodes or name, plain)
        low, high = (base.min if group.min is None else group.min), (base.max if group.max is None else group.max)
        groups.append(
            replace(base, name=name, pool=name, min=low, max=high, template=group.template, provenance=provenance)
        )
    return groups


def _accounted_for(declared: Sequence[Declared], members: dict[str, list[NodeObject]], left: list[NodeObject]) -> bool:
    """Whether the status leaves no room for the remaining nodes to be autoscaled.

    A group may be a node short because the two were read a moment apart. That casts no doubt on another pool.
    """
    pools = set(map(pool_of, left))
    for group, _ in declared:
        found = members[group.id]
        if group.registered is None:
            return False
        if len(found) < group.registered and (not found or "" in pools or pool_of(found[0]) in pools):
            return False
    return True


def _declared_group(declared: Declared, nodes: list[NodeObject], pools: frozenset[str]) -> tuple[NodeGroup, str]:
    status, provenance = declared
    labelled = set(map(pool_of, nodes))
    pool = (labelled.pop() if len(labelled) == 1 else "") or _pool_of_empty(status.id, pools)
    if status.registered is not None and len(nodes) != status.registered:
        provenance = Provenance("inferred", f"{provenance.detail}, which counts {status.registered}")
    group = NodeGroup(
        name=pool,
        id=status.id,
        pool=pool,
        nodes=tuple(node.metadata.name for node in nodes),
        min=status.min,
        max=status.max,
        provenance=provenance,
        target=status.target,
        healthy=status.healthy,
        backoff=status.backoff,
        last_scale_up=status.last_scale_up,
    )
    zones = set(map(zone_of, nodes))
    return group, zone_in(status.id) or (zones.pop() if len(zones) == 1 else "")


def _with_template(group: NodeGroup, members: dict[str, list[NodeObject]]) -> NodeGroup:
    """The zones of a GKE pool have the same nodes, so one that is empty takes after one that is not."""
    if group.nodes or not (zone := zone_in(group.id)):
        return group
    unhashed = stem(group.id).rpartition("-")[0]
    for other, nodes in sorted(members.items()):
        if nodes and zone_in(other) not in ("", zone) and stem(other).rpartition("-")[0] == unhashed:
            node, its_zone = nodes[0], zone_in(other)
            labels = {key: zone if value == its_zone else value for key, value in node.metadata.labels.items()}
            if pool_of(node) == group.pool:
                return replace(group, template=replace(node, metadata=replace(node.metadata, labels=labels)))
    return group


def _pool_of_empty(group_id: str, pools: frozenset[str]) -> str:
    """GKE's ids end with the pool and a hash, so an empty zone of a pool can be told from another pool."""
    name = stem(group_id)
    if zone_in(group_id):
        unhashed = name.rpartition("-")[0]
        return max((pool for pool in pools if unhashed.endswith(f"-{pool}")), key=len, default=name)
    return pool_in(group_id, frozenset()) or name


def _inferred_groups(nodes: Sequence[NodeObject], *, by_zone: bool) -> list[tuple[NodeGroup, str]]:
    members: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for node in nodes:
        labels = node.metadata.labels
        label = pool_label(node) or next((key for key in (INSTANCE_TYPE, BETA_INSTANCE_TYPE) if labels.get(key)), "")
        zone = zone_of(node) if by_zone else ""
        members[labels.get(label, "nodes"), zone, f"label {label}" if label else ""].append(node.metadata.name)
    groups = []
    for (pool, zone, detail), names in sorted(members.items()):
        guess = Provenance("inferred", detail)
        groups.append(
            (NodeGroup(name=pool, id="", pool=pool, nodes=tuple(names), min=None, max=None, provenance=guess), zone)
        )
    return groups


def _named(zoned: list[tuple[NodeGroup, str]]) -> list[NodeGroup]:
    """Gives each the shortest name that no other has."""
    sharing = Counter(group.pool for group, _ in zoned)
    names: dict[str, NodeGroup] = {}
    for group, zone in sorted(zoned, key=lambda pair: (pair[0].pool, pair[1], pair[0].id)):
        name = wanted = f"{group.pool}-{zone}" if zone and sharing[group.pool] > 1 else group.pool
        copies = 1
        while name in names:
            copies += 1
            name = f"{wanted}-{copies}"
        names[name] = replace(group, name=name, id=group.id or name)
    return list(names.values())
