"""What keeps a node from being considered at all. Upstream: NewCandidate and each method's ShouldDisrupt."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter import budgets
from whyscale.karpenter.blockers import Blocker, Reason
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.members import Member
from whyscale.karpenter.pools import Pool
from whyscale.kube.names import CAPACITY_TYPE, DO_NOT_DISRUPT, ZONE


class Method(StrEnum):
    """Under the names that budgets give them."""

    EMPTY = "Empty"
    DRIFTED = "Drifted"
    UNDERUTILIZED = "Underutilized"


class Candidate(NamedTuple):
    at: int
    node: Node
    member: Member
    pool: Pool | None
    pods: list[Pod]
    movable: list[Pod]
    suspects: list[Pod]
    """The few that may hold the node."""
    empty: bool
    price: float | None
    disruption: float
    """Since 1.14: one for the node, plus what moving its pods costs."""
    rank: float
    """Lower goes first."""

    @property
    def method(self) -> Method:
        return Method.EMPTY if self.empty else Method.UNDERUTILIZED


def candidate(fleet: Fleet, at: int) -> Candidate:
    node, member, pods = fleet.node(at), fleet.members[at], fleet.placement.pods_on(at)
    traits = list(map(fleet.rules.traits, pods))
    movable = [pod for pod, found in zip(pods, traits, strict=True) if found.movable]
    suspects = [pod for pod, found in zip(pods, traits, strict=True) if found.may_block]
    price = fleet.catalogue.price_of(node)
    if price is None and _catalogue_is_whole(fleet):
        price = 0.0  # The offering is gone, so nothing is cheaper.
    disruption = 1 + sum([found.cost for found in traits if found.movable and found.cost > 0])
    if fleet.version in Karpenter.WEIGHS_SAVINGS:
        empty, rank = disruption <= 1, -(price or 1) / disruption
    else:
        left = min(1, max(0, 1 - (fleet.now - member.created) / member.lifetime)) if member.lifetime else 1
        empty, rank = not movable, (sum([found.cost for found in traits]) + fleet.finished_cost[node.name]) * left
    pool = fleet.pools.get(member.pool)
    return Candidate(at, node, member, pool, pods, movable, suspects, empty, price, disruption, rank)


def node_blockers(fleet: Fleet, found: Candidate) -> Iterator[Blocker]:
    """These stop every method. Upstream: ValidateNodeDisruptable."""
    member = found.member
    if fleet.unlaunched:
        yield Blocker(Reason.NOT_SYNCED, names=tuple(claim.metadata.name for claim in fleet.unlaunched))
    if not member.initialized:
        conditions = member.claim.status.conditions if member.claim else ()
        yield Blocker(
            Reason.NOT_INITIALIZED,
            names=tuple(c.reason for c in conditions if c.type == "Initialized" and c.status != "True"),
        )
    if member.deleting:
        yield Blocker(Reason.DELETING)
    if found.at in fleet.nominated:
        yield Blocker(Reason.NOMINATED, fleet.nominated[found.at])
    if found.node.annotations.get(DO_NOT_DISRUPT) == "true":
        yield Blocker(Reason.DO_NOT_DISRUPT_NODE)
    if found.pool is None and fleet.knows_pool_of(found.node):
        yield Blocker(Reason.POOL_NOT_FOUND, names=(member.pool,))
    if fleet.version not in Karpenter.UNKNOWN_TYPE_MAY_BE_EMPTY:
        yield from _unpriceable(fleet, found)


def pod_blockers(fleet: Fleet, found: Candidate) -> Iterator[Blocker]:
    """Upstream: ValidatePodsDisruptable."""
    yield from filter(None, map(fleet.rules.opt_out, found.suspects))
    yield from filter(None, map(fleet.rules.budget_block, found.suspects))


def pool_blockers(fleet: Fleet, found: Candidate) -> Iterator[Blocker]:
    """What stops emptiness for an empty node, and consolidation for any other. Budgets come after."""
    pool = found.pool
    if pool is None:
        if not fleet.knows_pool_of(found.node):
            yield Blocker(Reason.POOL_UNKNOWN, names=(found.member.pool,))
        return
    if pool.static:
        yield Blocker(Reason.STATIC_POOL, limit=pool.source.spec.replicas)
        return
    if not found.empty and fleet.version in Karpenter.UNKNOWN_TYPE_MAY_BE_EMPTY:
        yield from _unpriceable(fleet, found)
    if pool.consolidate_after is None:
        yield Blocker(Reason.DISABLED)
    if pool.policy == "WhenEmpty" and not found.empty:
        yield Blocker(Reason.WHEN_EMPTY, actual=len(found.movable))
    if pool.consolidate_after is not None and found.member.initialized and not fleet.has_settled(found.member):
        yield Blocker(Reason.NOT_YET, limit=pool.consolidate_after, until=fleet.settles_at(found.member))


def allowance(fleet: Fleet, pool: Pool, method: Method) -> float:
    """How many more of its nodes may be disrupted. Upstream: BuildDisruptionBudgetMapping."""
    return max(0, _cap(fleet, pool, method).nodes - len(_disrupted(fleet, pool)))


def budget_blocker(fleet: Fleet, pool: Pool, method: Method) -> Blocker | None:
    """`names` are the nodes that use the budget up."""
    if allowance(fleet, pool, method):
        return None
    cap = _cap(fleet, pool, method)
    if cap.nodes:
        names = sorted(fleet.node(at).name for at in _disrupted(fleet, pool))
        return Blocker(Reason.BUDGET, names=tuple(names), actual=len(names), limit=cap.nodes, budget=cap.budget)
    return Blocker(
        Reason.BUDGET, limit=None if cap.invalid else 0, until=_opens_at(fleet, pool, method), budget=cap.budget
    )


def may_drift(fleet: Fleet, found: Candidate) -> bool:
    """A grace period lifts what pods hold, for drift alone."""
    if found.member.drifted is None or found.pool is None or any(node_blockers(fleet, found)):
        return False
    unheld = found.member.bounded_drain or not any(pod_blockers(fleet, found))
    return unheld and allowance(fleet, found.pool, Method.DRIFTED) > 0


def may_consolidate(fleet: Fleet, found: Candidate) -> bool:
    """Budgets apart."""
    return not (any(node_blockers(fleet, found)) or any(pool_blockers(fleet, found)) or any(pod_blockers(fleet, found)))


def _cap(fleet: Fleet, pool: Pool, method: Method) -> budgets.Cap:
    when = (_opens_at(fleet, pool, method) if fleet.patient else None) or fleet.now
    return budgets.cap(pool.source.spec.disruption.budgets, method, fleet.sizes.get(pool.name, 0), when)


def _opens_at(fleet: Fleet, pool: Pool, method: Method) -> float | None:
    return budgets.opens_at(pool.source.spec.disruption.budgets, method, fleet.sizes.get(pool.name, 0), fleet.now)


def _disrupted(fleet: Fleet, pool: Pool) -> list[int]:
    return [at for at, member in fleet.disrupted.items() if member.pool == pool.name]


def _catalogue_is_whole(fleet: Fleet) -> bool:
    """Otherwise what it lacks is unknown to us, not to Karpenter."""
    return fleet.catalogue.priced and fleet.cluster.settings.config.complete_input


def _unpriceable(fleet: Fleet, found: Candidate) -> Iterator[Blocker]:
    node = found.node
    if _catalogue_is_whole(fleet) and node.instance_type not in fleet.catalogue.table.index:
        yield Blocker(Reason.TYPE_NOT_FOUND, names=(node.instance_type or "",))
    if missing := tuple(key for key in (CAPACITY_TYPE, ZONE) if key not in node.labels):
        yield Blocker(Reason.LABEL_MISSING, names=missing)
