"""Hands node groups over to Karpenter, and marks the nodes that a changed NodePool no longer describes."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.discovery.karpenter import discover_karpenter
from whyscale.cluster.node import Node
from whyscale.cluster.prices import capacity_type
from whyscale.cluster_autoscaler.drain import DrainRules
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.errors import UsageError, did_you_mean, there_are
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.karpenter.catalogue import OS, describes_type
from whyscale.karpenter.requirements import of_expressions
from whyscale.kube import names
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects import karpenter as wire
from whyscale.kube.objects.meta import Condition, Metadata, Ref
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.scheduling import Taint
from whyscale.paper.changes import Effect, Happening

_PLATFORM = ("kubernetes.io/arch", OS)
_OF_ONE_MACHINE = (names.HOSTNAME, "beta.kubernetes.io/", "failure-domain.beta.kubernetes.io/", "topology.")
_SPARED = (PodReason.NOT_SAFE_TO_EVICT, PodReason.LOCAL_STORAGE, PodReason.SYSTEM_POD)
_PASSING_TAINTS = ("node.kubernetes.io/", names.TO_BE_DELETED_TAINT, names.DELETION_CANDIDATE_TAINT)


def handed_over(original: Cluster, cluster: Cluster, pools: Sequence[str]) -> tuple[Cluster, list[Effect]]:
    """Karpenter adopts the nodes as they are, under the NodePool of the same name, which is made if there is none."""
    settings, inventory, effects = cluster.settings, cluster.inventory.copy(), []
    if original.settings.karpenter and not all(map(cluster.knows, ("NodePool", "NodeClaim"))):
        raise UsageError("Karpenter already runs here, and its NodePools or NodeClaims were not read; add them.")
    groups = list(settings.autoscaler.groups)
    known = {name for group in groups for name in (group.name, group.pool)}
    for name in dict.fromkeys(pool.rpartition("/")[2] for pool in pools):
        if name not in known:
            hint = did_you_mean(name, known) or there_are(known)
            raise UsageError(f"There is no pool {name!r} outside Karpenter.{hint}")
        moved = [group for group in groups if name in (group.name, group.pool)]
        groups = [group for group in groups if group not in moved]
        nodes = [cluster.node_named[node] for group in moved for node in group.nodes]
        if not (models := nodes or [Node.of(group.template) for group in moved if group.template]):
            raise UsageError(f"Pool {name!r} has no node to model a NodePool on; leave it out, or name it only once.")
        if not inventory.get(ref := Ref("NodePool", "", name)):
            inventory.put(_pool_like(cluster, name, models))
        for node in nodes:
            _adopt(inventory, node, name)
        effects.append(Effect(Happening.MOVED_TO_KARPENTER, ref, after=len(nodes)))
    karpenter, provenance = discover_karpenter(inventory, settings.config, inventory.of(NodeObject))
    # Beside Karpenter it is never supposed, but the groups that stay must be judged as they were before.
    stays = bool(groups) and has_cluster_autoscaler(original.settings)
    autoscaler = replace(settings.autoscaler, groups=tuple(groups), presence="found" if stays else "absent")
    settings = replace(
        settings, autoscaler=autoscaler, karpenter=karpenter, provenance=settings.provenance | provenance
    )
    return Cluster(inventory, settings), effects


def _pool_like(cluster: Cluster, name: str, nodes: Sequence[Node]) -> wire.NodePool:
    """With what the nodes have in common, so that the same pods suit it. Any instance type will do."""
    types = cluster.settings.config.instance_types
    described = [key for key in _PLATFORM if all(key in found.labels for found in types)]
    values = {key: {node.labels.get(key, "") for node in nodes} for key in described}
    values |= {names.ZONE: {node.zone or "" for node in nodes}, names.CAPACITY_TYPE: set(map(capacity_type, nodes))}
    requirements = [wire.PoolRequirement(key, "In", (*sorted(used),)) for key, used in values.items() if "" not in used]
    labels = {
        key: value
        for key, value in nodes[0].labels.items()
        if not describes_type(key)
        and not key.startswith(_OF_ONE_MACHINE)
        and all(node.labels.get(key) == value for node in nodes)
    }
    taints = tuple(taint for taint in nodes[0].taints if _lasts(taint) and all(taint in node.taints for node in nodes))
    template = wire.NodeClaimTemplate(Metadata(labels=labels), wire.NodeClaimSpec(tuple(requirements), taints))
    return wire.NodePool(wire.API_VERSION, "NodePool", Metadata(name=name), wire.NodePoolSpec(template))


def _lasts(taint: Taint) -> bool:
    return not taint.key.startswith(_PASSING_TAINTS)


def _adopt(inventory: Inventory, node: Node, pool: str) -> None:
    source, machine = node.source, node.source.spec.provider_id or f"paper://{node.name}"
    labels = node.labels | {names.KARPENTER_POOL: pool, names.CAPACITY_TYPE: capacity_type(node)}
    labels |= {names.KARPENTER_REGISTERED: "true", names.KARPENTER_INITIALIZED: "true"}
    taints = tuple(taint for taint in source.spec.taints if taint.key != names.DELETION_CANDIDATE_TAINT)
    spec = replace(source.spec, provider_id=machine, taints=taints)
    inventory.put(replace(source, metadata=replace(source.metadata, labels=labels), spec=spec))
    metadata = Metadata(name=node.name, labels=labels, creation_timestamp=source.metadata.creation_timestamp)
    status = wire.NodeClaimStatus(machine, node.name, conditions=(Condition("Initialized", "True"),))
    inventory.put(wire.NodeClaim(wire.API_VERSION, "NodeClaim", metadata, status=status))


def no_longer_spared(original: Cluster, changed: Cluster, removed: Sequence[str]) -> list[Effect]:
    """On the nodes that Karpenter was handed and removes. Bare pods are lost, which is a finding of its own."""
    if not changed.settings.karpenter:
        return []
    rules, evicted = DrainRules(changed, original.settings.autoscaler.flags, changed.settings.now), Counter[Ref]()
    for name in removed:
        was, now = original.node_named.get(name), changed.node_named.get(name)
        if was and now and names.KARPENTER_POOL in now.labels.keys() - was.labels.keys():
            pods = (pod for pod in changed.pods_on[name] if pod.shape.controller)
            evicted.update(pod.workload for pod in pods if any(b.reason in _SPARED for b in rules.judge(pod).blocks))
    return [Effect(Happening.NO_LONGER_SPARED, ref, after=pods) for ref, pods in sorted(evicted.items())]


def drifted(original: Cluster, cluster: Cluster) -> tuple[Cluster, list[Effect]]:
    """Upstream: areStaticFieldsDrifted and areRequirementsDrifted."""
    changed = {
        pool.metadata.name: (old, pool)
        for pool in cluster.inventory.of(wire.NodePool)
        if not isinstance(old := original.inventory.get(pool.ref), wire.NodePool)
        or old.spec.template != pool.spec.template
    }
    if not changed:
        return cluster, []
    inventory, counts = cluster.inventory.copy(), Counter[Ref]()
    mark = Condition("Drifted", "True", last_transition_time=datetime.fromtimestamp(cluster.settings.now, UTC))
    labels_of = {node.source.spec.provider_id: node.labels for node in cluster.nodes}
    for claim in inventory.of(wire.NodeClaim):
        labels = labels_of.get(claim.status.provider_id, {}) | claim.metadata.labels
        old, new = changed.get(labels.get(names.KARPENTER_POOL, ""), (None, None))
        if new and (_is_ruled_out(new, labels) or (isinstance(old, wire.NodePool) and _hashed(old) != _hashed(new))):
            conditions = (*(found for found in claim.status.conditions if found.type != mark.type), mark)
            inventory.put(replace(claim, status=replace(claim.status, conditions=conditions)))
            counts[new.ref] += 1
    effects = [Effect(Happening.DRIFTS, ref, after=nodes) for ref, nodes in sorted(counts.items())]
    return Cluster(inventory, cluster.settings) if counts else cluster, effects


def _is_ruled_out(pool: wire.NodePool, labels: dict[str, str]) -> bool:
    required = of_expressions(pool.spec.template.spec.requirements)
    return any(key in labels and not allowed.has(labels[key]) for key, allowed in required.items())


def _hashed(pool: wire.NodePool) -> tuple[object, ...]:
    """The order of a list does not count."""
    metadata, spec = pool.spec.template.metadata, pool.spec.template.spec
    times = map(wire.seconds_or_never, (spec.expire_after, spec.termination_grace_period))
    return metadata.labels, set(spec.taints), set(spec.startup_taints), spec.node_class_ref, *times
