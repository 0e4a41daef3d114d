"""NodePools whose settings keep nodes, churn them, or stop Karpenter altogether."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from whyscale.cluster.pod import Pod
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.explain.findings.groups import Deliberate
from whyscale.explain.karpenter import KarpenterAnalysis
from whyscale.karpenter.blockers import Blocker, Miss, Obstacle, Reason
from whyscale.karpenter.verdicts import NodeVerdict
from whyscale.kube.objects.meta import Ref
from whyscale.kube.times import unix

Blocked: TypeAlias = tuple[NodeVerdict, Blocker]

_EAGER_SECONDS, _YOUNG_SECONDS, _RECENT_SECONDS, _CHURN = 60, 1800, 3600, 3
_LAUNCH_SECONDS = 60


def pool_ref(name: str) -> Ref:
    return Ref("NodePool", "", name)


def held(blocked: Iterable[Blocked]) -> tuple[str, ...]:
    """A node that its pods fill is not held by a rule that happens to block it too."""
    return tuple(sorted({verdict.node.name for verdict, _ in blocked if not verdict.needed}))


def grouped(blocked: Iterable[Blocked], key: Callable[[NodeVerdict, Blocker], Ref]) -> list[tuple[Ref, list[Blocked]]]:
    groups: dict[Ref, list[Blocked]] = {}
    for pair in blocked:
        groups.setdefault(key(*pair), []).append(pair)
    return [(ref, groups[ref]) for ref in sorted(groups)]


def _by_pool(analysis: Analysis, *reasons: Reason) -> list[tuple[Ref, list[Blocked]]]:
    blocked = analysis.karpenter.blocked_by(*reasons) if analysis.karpenter else ()
    return grouped(blocked, lambda verdict, _: pool_ref(verdict.pool or ""))


class KarpenterStalled(Finding, frozen=True, kw_only=True):
    code = "karpenter-stalled"
    reason: Reason
    fresh: bool = False
    """Every launch passes through this state for a few seconds, and these claims are that young."""

    @property
    def severity(self) -> Severity:
        if self.reason is not Reason.NOT_SYNCED:
            return Severity.ERROR
        return Severity.INFO if self.fresh else Severity.WARNING


def stalled(analysis: Analysis) -> Iterator[Finding]:
    if not (karpenter := analysis.karpenter):
        return
    fleet = karpenter.fleet
    if claims := tuple(claim.ref for claim in fleet.unlaunched):
        nodes = held(karpenter.blocked_by(Reason.NOT_SYNCED))
        oldest = min(unix(claim.metadata.creation_timestamp) or 0 for claim in fleet.unlaunched)
        fresh = fleet.now - oldest < _LAUNCH_SECONDS
        yield KarpenterStalled(subjects=claims, nodes=nodes, reason=Reason.NOT_SYNCED, fresh=fresh)
    if not fleet.launching and (pools := [pool.source.ref for pool in fleet.pools.values() if not pool.static]):
        nodes = held(karpenter.blocked_by(Reason.NO_READY_POOL))
        yield KarpenterStalled(subjects=tuple(sorted(pools)), nodes=nodes, reason=Reason.NO_READY_POOL)


class BudgetBlocks(Finding, frozen=True, kw_only=True):
    code = "karpenter-budget-exhausted"
    blocker: Blocker


def budget_blocks(analysis: Analysis) -> Iterator[Finding]:
    for pool, blocked in _by_pool(analysis, Reason.BUDGET):
        if nodes := held(blocked):
            first = next(blocker for verdict, blocker in blocked if verdict.node.name == nodes[0])
            yield BudgetBlocks(subjects=(pool,), nodes=nodes, blocker=first)


class ConsolidationDisabled(Deliberate, frozen=True, kw_only=True):
    code = "karpenter-consolidation-disabled"


class WhenEmpty(Finding, frozen=True, kw_only=True):
    code = "karpenter-when-empty"
    deletable: int
    """The others could be replaced."""


def policies(analysis: Analysis) -> Iterator[Finding]:
    for pool, blocked in _by_pool(analysis, Reason.DISABLED):
        if nodes := tuple(verdict.node.name for verdict, _ in blocked if verdict.unblocked):
            yield ConsolidationDisabled(subjects=(pool,), nodes=nodes)
    for pool, blocked in _by_pool(analysis, Reason.WHEN_EMPTY):
        if commands := {verdict.node.name: verdict.unblocked for verdict, _ in blocked if verdict.unblocked}:
            deletable = sum(command.action == "delete" for command in commands.values())
            yield WhenEmpty(subjects=(pool,), nodes=tuple(commands), deletable=deletable)


class SpotToSpot(Finding, frozen=True, kw_only=True):
    code = "karpenter-spot-to-spot"
    gate_on: bool
    cheaper_types: int | None
    """The most that any of the nodes has. None without prices."""


def spot_to_spot(analysis: Analysis) -> Iterator[Finding]:
    """A node that nothing cheaper could replace loses nothing by the gate."""
    for pool, blocked in _by_pool(analysis, Reason.SPOT_DISABLED, Reason.SPOT_TOO_FEW):
        if blocked := [(verdict, blocker) for verdict, blocker in blocked if blocker.actual != 0]:
            counts = [int(blocker.actual) for _, blocker in blocked if blocker.actual is not None]
            yield SpotToSpot(
                subjects=(pool,),
                nodes=tuple(verdict.node.name for verdict, blocker in blocked if blocker.actual),
                gate_on=blocked[0][1].reason is Reason.SPOT_TOO_FEW,
                cheaper_types=max(counts, default=None),
            )


class Limits(Finding, frozen=True, kw_only=True):
    code = "karpenter-limits"
    miss: Miss
    limit: int
    pending: int

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if self.pending else Severity.WARNING


def limits(analysis: Analysis) -> Iterator[Finding]:
    if not (karpenter := analysis.karpenter) or not analysis.forecast:
        return
    by_pool: dict[str, list[tuple[Miss, str | None]]] = {}
    for miss, node in _limit_misses(karpenter, analysis.forecast.still_pending):
        by_pool.setdefault(miss.pool, []).append((miss, node))
    for pool, found in sorted(by_pool.items()):
        miss = found[0][0]
        yield Limits(
            subjects=(pool_ref(pool),),
            nodes=tuple(sorted({node for _, node in found if node})),
            miss=miss,
            limit=karpenter.fleet.pools[pool].limits[miss.rule],
            pending=sum(node is None for _, node in found),
        )


def _limit_misses(karpenter: KarpenterAnalysis, still_pending: list[Pod]) -> Iterator[tuple[Miss, str | None]]:
    """Each with the node that it keeps, or None for a pod that it keeps pending."""
    for decision in filter(None, map(karpenter.provisioning.decisions.get, still_pending)):
        yield from ((miss, None) for miss in decision.misses if miss.obstacle is Obstacle.LIMIT)
    for verdict, blocker in karpenter.blocked_by(Reason.PODS_DO_NOT_FIT):
        misses = (miss for one in blocker.displaced for miss in one.misses)
        yield from ((miss, verdict.node.name) for miss in misses if miss.obstacle is Obstacle.LIMIT)
    for verdict, blocker in karpenter.blocked_by(Reason.OVER_LIMIT):
        pool, resource = blocker.names
        left = int((blocker.limit or 0) - (blocker.actual or 0))
        yield Miss(pool, Obstacle.LIMIT, resource, available=left), verdict.node.name


class EagerConsolidation(Finding, frozen=True, kw_only=True):
    code = "karpenter-eager-consolidation"
    consolidate_after: float
    young: int
    removals: int

    @property
    def severity(self) -> Severity:
        return Severity.WARNING


def eager_consolidation(analysis: Analysis) -> Iterator[Finding]:
    """Young nodes alone may be a scale-up, and removals alone a scale-down. Together they are churn."""
    if not (karpenter := analysis.karpenter):
        return
    now = analysis.cluster.settings.now
    removals = sum(
        said.state == "removing" and ("Empty" in said.quote or "Underutilized" in said.quote)
        for said in analysis.testimony.nodes.values()
        if said.time and now - said.time < _RECENT_SECONDS
    )
    for name, pool in sorted(karpenter.fleet.pools.items()) if removals >= _CHURN else ():
        created = [unix(v.node.source.metadata.creation_timestamp) for v in karpenter.nodes.values() if v.pool == name]
        young = sum(time is not None and now - time < _YOUNG_SECONDS for time in created)
        after = pool.consolidate_after
        if after is not None and after <= _EAGER_SECONDS and young >= _CHURN and not pool.static:
            yield EagerConsolidation(
                subjects=(pool_ref(name),), consolidate_after=after, young=young, removals=removals
            )
