"""Nodes joined with their NodeClaims. Upstream: state.StateNode."""

from typing import NamedTuple

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.versions import Karpenter
from whyscale.kube import names
from whyscale.kube.objects.karpenter import API_VERSION, NodeClaim, seconds_or_never
from whyscale.kube.objects.meta import Metadata, condition
from whyscale.kube.objects.nodes import NodeObject, NodeSpec, NodeStatus
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import Resources, resources
from whyscale.kube.times import unix
from whyscale.kube.version import Version

_PASSING_TAINTS = {
    ("node.kubernetes.io/not-ready", "NoSchedule"),
    ("node.kubernetes.io/not-ready", "NoExecute"),
    ("node.kubernetes.io/unreachable", "NoSchedule"),
    ("node.cloudprovider.kubernetes.io/uninitialized", "NoSchedule"),
    ("karpenter.sh/unregistered", "NoExecute"),
}


class Member(msgspec.Struct, frozen=True, gc=False, kw_only=True):
    """A node that Karpenter manages."""

    pool: str
    claim: NodeClaim | None = None
    """None when NodeClaims were not read, and for a node launched on paper."""
    taints: tuple[Taint, ...]
    """Without those that are expected to go."""
    capacity: Resources
    awaited: Resources = {}
    """What its NodeClaim promises and the node does not show yet."""
    initialized: bool = True
    ready: bool = True
    deleting: bool = False
    terminated: bool = False
    """The instance is shutting down, and no longer counts in budgets."""
    created: float
    lifetime: float | None = None
    last_pod_event: float | None
    """When `consolidateAfter` began to run. None: it has not."""
    drifted: float | None = None
    bounded_drain: bool = False
    """It has a `terminationGracePeriod`."""


class Roll(NamedTuple):
    members: dict[str, Member]
    """By node name, `upcoming` included."""
    upcoming: list[Node]
    """Launched NodeClaims whose nodes have not registered."""
    unlaunched: list[NodeClaim]


def roll_of(cluster: Cluster, version: Version) -> Roll:
    """Without NodeClaims, or with those of an older API, a node's label has to stand for its claim."""
    claims = cluster.inventory.of(NodeClaim)
    trusted = cluster.knows("NodeClaim") and all(claim.api_version == API_VERSION for claim in claims)
    claims = [claim for claim in claims if claim.api_version == API_VERSION]
    unmatched = {claim.status.provider_id: claim for claim in claims if claim.status.provider_id}
    members = {}
    for node in cluster.nodes:
        claim = unmatched.pop(node.source.spec.provider_id, None)
        if claim or names.KARPENTER_PROVISIONER in node.labels or (names.KARPENTER_POOL in node.labels and not trusted):
            members[node.name] = _member(node, claim, version, cluster.settings.now)
    upcoming = {
        _upcoming(claim): claim for claim in unmatched.values() if claim.metadata.name not in cluster.node_named
    }
    members |= {node.name: _member(node, claim, version, cluster.settings.now) for node, claim in upcoming.items()}
    return Roll(members, list(upcoming), [claim for claim in claims if not claim.status.provider_id])


def _upcoming(claim: NodeClaim) -> Node:
    name = claim.metadata.name
    metadata = Metadata(name=name, labels=claim.metadata.labels | {names.HOSTNAME: name})
    status = NodeStatus(capacity=claim.status.capacity, allocatable=claim.status.allocatable)
    return Node.of(NodeObject("v1", "Node", metadata, NodeSpec(taints=claim.spec.taints), status))


def _member(node: Node, claim: NodeClaim | None, version: Version, now: float) -> Member:
    known = claim or NodeClaim(metadata=node.source.metadata)
    conditions = {found.type: found for found in known.status.conditions if found.status == "True"}
    initialized = node.labels.get(names.KARPENTER_INITIALIZED) == "true"
    created = unix(known.metadata.creation_timestamp) or now
    since = {name: unix(found.last_transition_time) or created for name, found in conditions.items()}
    settling = "Initialized" not in since and condition(known.status.conditions, "Initialized") is not None
    ready = node.condition("Ready")
    labels = node.labels if initialized else known.metadata.labels | node.labels
    promised = {} if initialized else resources(known.status.allocatable)
    return Member(
        pool=labels.get(names.KARPENTER_POOL) or labels.get(names.KARPENTER_PROVISIONER, ""),
        claim=claim,
        taints=node.taints if initialized else _lasting_taints(node, claim, version),
        capacity=node.capacity
        if initialized
        else resources(known.status.capacity) | {k: v for k, v in node.capacity.items() if v},
        awaited={name: amount for name, amount in promised.items() if not node.allocatable.get(name)},
        initialized=initialized,
        ready=ready is not None and ready.status == "True",
        deleting=bool(known.metadata.deletion_timestamp or node.taint(names.DISRUPTED_TAINT))
        or "InstanceTerminating" in since,
        terminated="InstanceTerminating" in since,
        created=created,
        lifetime=seconds_or_never(known.spec.expire_after),
        last_pod_event=None
        if settling
        else unix(known.status.last_pod_event_time) or since.get("Initialized", created),
        drifted=since.get("Drifted"),
        bounded_drain=known.spec.termination_grace_period is not None,
    )


def _lasting_taints(node: Node, claim: NodeClaim | None, version: Version) -> tuple[Taint, ...]:
    """Of a node that is still starting."""
    registered = claim is None or node.labels.get(names.KARPENTER_REGISTERED) == "true"
    passing = _PASSING_TAINTS | {(taint.key, taint.effect) for taint in (claim.spec.startup_taints if claim else ())}
    return tuple(
        taint
        for taint in (claim.spec.taints if claim and not registered else node.taints)
        if (taint.key, taint.effect) not in passing
        and not (taint.key.startswith("readiness.k8s.io/") and version in Karpenter.READINESS_TAINTS_PASS)
    )
