"""Changes to what the workload controllers take as given: flags, versions, nodes, storage and policies."""

from collections.abc import Collection, Sequence

import msgspec
from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import AutoscalerConfig, Config, ControllerManagerConfig, KarpenterConfig
from whyscale.cluster.discovery import discover
from whyscale.cluster.discovery.flag_values import hpa_flags
from whyscale.cluster.discovery.karpenter import FLAGS as KARPENTER_FLAGS
from whyscale.cluster.node import Node
from whyscale.cluster.settings import NodeGroup, Settings
from whyscale.errors import UsageError, did_you_mean, there_are
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.kube.decode import autoscaler_programs
from whyscale.kube.inventory import Inventory
from whyscale.kube.kinds import KINDS
from whyscale.kube.names import ZONE
from whyscale.kube.objects.evidence import Program
from whyscale.kube.objects.karpenter import NodeClaim, NodePool, PoolRequirement
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.nodes import NodeObject
from whyscale.paper.changes import Changes, Patch
from whyscale.paper.patching import can_create, no_such_object, patched

ZONE_LOST = "its zone is lost"
_UNCHANGED = ("now", "kubernetesVersion")


def staged(cluster: Cluster, changes: Changes, patches: Sequence[Patch]) -> Cluster:
    """The cluster under the new settings and with these patches, before any pod has moved."""
    programs = _programs(cluster, changes.patches)
    if not (patches or programs or changes.flags or changes.autoscaler_version):
        return cluster
    inventory, old = cluster.inventory.copy(), cluster.settings
    for patch in patches:
        if (current := inventory.get(patch.ref)) is None and not can_create(patch):
            raise no_such_object(patch.ref, (found.ref for found in inventory.of(KINDS[patch.kind].type)))
        inventory.put(patched(current, patch))
    _put_programs(cluster, inventory, programs)
    new = discover(inventory, _config(old, changes))
    provenance = new.provenance | {key: old.provenance[key] for key in _UNCHANGED}
    return Cluster(inventory, replace(new, now=old.now, kubernetes=old.kubernetes, provenance=provenance))


def _programs(cluster: Cluster, patches: Sequence[Patch]) -> dict[Ref, tuple[Program, ...]]:
    """A new manifest of the autoscaler itself brings its flags and its version."""
    return {
        patch.ref: autoscaler_programs(
            patched(cluster.inventory.get(patch.ref), patch), msgspec.json.encode(patch.patch)
        )
        for patch in patches
        if patch.type == "create" and patch.ref in cluster.inventory.programs and patch.kind != "Pod"
    }


def _put_programs(cluster: Cluster, inventory: Inventory, programs: dict[Ref, tuple[Program, ...]]) -> None:
    for ref, found in programs.items():
        if any(program.command or program.args for program in found):
            inventory.programs |= dict.fromkeys((ref, *(pod.source.ref for pod in cluster.pods_of.get(ref, ()))), found)


def _config(settings: Settings, changes: Changes) -> Config:
    config = settings.config
    flags = {name.lstrip("-").replace("_", "-"): value for name, value in changes.flags.items()}
    of_hpa = {name: value for name, value in flags.items() if name in hpa_flags() or name.startswith("horizontal-pod")}
    has_karpenter = settings.karpenter is not None or bool(changes.to_karpenter)
    of_karpenter = {name: value for name, value in flags.items() if has_karpenter and name in KARPENTER_FLAGS}
    others = {name: value for name, value in flags.items() if name not in of_hpa and name not in of_karpenter}
    if of_karpenter:
        own = config.karpenter or KarpenterConfig()
        config = replace(config, karpenter=replace(own, flags=own.flags | of_karpenter))
    config = replace(config, controller_manager=ControllerManagerConfig(config.controller_manager.flags | of_hpa))
    if not others and not changes.autoscaler_version:
        return config
    if not has_cluster_autoscaler(settings):
        hint = did_you_mean(next(iter(others), ""), KARPENTER_FLAGS) or f" Its flags: {', '.join(KARPENTER_FLAGS)}."
        raise UsageError(f"This cluster has no Cluster Autoscaler to change; it runs Karpenter.{hint}")
    stated = config.cluster_autoscaler or AutoscalerConfig()
    if changes.autoscaler_version:
        stated = replace(stated, profile=settings.autoscaler.profile, version=changes.autoscaler_version)
    return replace(config, cluster_autoscaler=replace(stated, flags=stated.flags | others))


def lost_nodes(cluster: Cluster, changes: Changes) -> set[str]:
    zones = {node.zone for node in cluster.nodes if node.zone}
    for noun, names, known in (
        ("node", changes.lost_nodes, set(cluster.node_named)),
        ("zone", changes.lost_zones, zones),
    ):
        for name in sorted(set(names) - known):
            hint = did_you_mean(name, known) or there_are(known)
            raise UsageError(f"There is no {noun} {name!r}.{hint}")
    return {*changes.lost_nodes, *(node.name for node in cluster.nodes if node.zone in changes.lost_zones)}


def erase_nodes(cluster: Cluster, inventory: Inventory, lost: Collection[str], zones: Sequence[str]) -> None:
    """With their NodeClaims, which would read as nodes on their way. No NodePool can launch in a lost zone."""
    for name in lost:
        inventory.remove(Ref("Node", "", name))
        for pod in cluster.pods_on[name]:
            if pod.shape.terminating and inventory.get(pod.source.ref) is pod.source:
                inventory.remove(pod.source.ref)
    machines = {cluster.node_named[name].source.spec.provider_id for name in lost} - {""}
    for claim in inventory.of(NodeClaim):
        if claim.status.provider_id in machines or claim.metadata.labels.get(ZONE) in zones:
            inventory.remove(claim.ref)
    for pool in inventory.of(NodePool) if zones else ():
        template = pool.spec.template
        spec = replace(
            template.spec, requirements=(*template.spec.requirements, PoolRequirement(ZONE, "NotIn", tuple(zones)))
        )
        inventory.put(replace(pool, spec=replace(pool.spec, template=replace(template, spec=spec))))


def without_nodes(cluster: Cluster, lost: Collection[str], zones: Collection[str]) -> Settings:
    """A group shrinks by what it lost, though the cloud refills it to its minimum if its zone still stands."""

    def shrunk(group: NodeGroup) -> NodeGroup:
        left = tuple(name for name in group.nodes if name not in lost)
        template: NodeObject | None = group.template
        if group.nodes and not left:
            members = [cluster.node_named[name] for name in group.nodes]
            template = min(members, key=lambda node: node.zone in zones).source
        if not left and template and Node.of(template).zone in zones:
            return replace(group, nodes=(), template=template, target=None, backoff=ZONE_LOST)
        if left == group.nodes:
            return group
        target = max(
            (group.target or len(group.nodes)) - len(group.nodes) + len(left), min(group.min or 0, len(group.nodes))
        )
        return replace(group, nodes=left, template=template, target=target)

    settings = cluster.settings
    return replace(
        settings, autoscaler=replace(settings.autoscaler, groups=tuple(map(shrunk, settings.autoscaler.groups)))
    )
