"""The smallest cuts in requests that free nodes.

A cut restarts the pods, and the scheduler spreads the new ones, so a deeper cut is not always a better one. Depths are
therefore scanned from the top before the best is narrowed down.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.silencing import silences
from whyscale.explain.subjects import POOL
from whyscale.fix.search import Search
from whyscale.fix.sizes import UNIT, Sizing
from whyscale.fix.surplus import CODE, Surplus
from whyscale.karpenter import verdicts as karpenter
from whyscale.kube.names import KARPENTER_POOL
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.paper.changes import Happening
from whyscale.paper.cures import Cure, Risk
from whyscale.scheduler.refusal import Cause

_CONSIDERED = 300
_RUNGS, _COMPARED, _MOST_TOGETHER = 8, 8, 32


class _Cut(NamedTuple):
    surplus: Surplus
    units: int
    gain: float
    too_few: int
    """The deepest cut tried that gains less."""


class RightSizing:
    def __init__(self, search: Search, sizing: Sizing) -> None:
        self._search = search
        self._deciding, self._others = _surpluses(search, sizing)
        self._has_cut = False

    def cut(self, risk: Risk, share_of_work: float) -> None:
        self._cut(self._deciding, risk, share_of_work)
        if risk is Risk.HIGH and self._others and not self._has_cut:
            # Both resources may be above the threshold, and then cutting only the fuller one frees nothing.
            self._cut(self._deciding + self._others, risk, share_of_work)

    def _cut(self, surpluses: list[Surplus], risk: Risk, share_of_work: float) -> None:
        search = self._search
        taken = {(cure.subject, cure.names) for cure in search.bench.kept}
        left = [s for s in surpluses if s.risk <= risk and (s.workload.ref, (s.resource,)) not in taken]
        if not any(found.risk is risk for found in left) and surpluses is self._deciding:
            return
        while left and search.may_go_on(share_of_work):
            cures = self._alone(left[: _COMPARED if search.bench.exact else 1]) or self._together(left[:_MOST_TOGETHER])
            done = {(cure.subject, cure.names[0]) for cure in cures}
            left = [s for s in left if (s.workload.ref, s.resource) not in done] if cures else left[_MOST_TOGETHER:]
            if cures:
                search.keep(cures)
                self._has_cut = True

    def _gain(self, cures: Sequence[Cure]) -> float:
        """A cut that would move the replica count is no use, whatever it frees."""
        outcome = self._search.bench.run(cures)
        return 0 if any(effect.what is Happening.RESCALED for effect in outcome.effects) else outcome.gain

    def _alone(self, surpluses: list[Surplus]) -> list[Cure]:
        """The one workload that gives up the least for each node."""
        scanned = [cut for surplus in surpluses if (cut := self._scan(surplus))]

        def cost(cut: _Cut, units: int) -> tuple[float, ...]:
            return cut.surplus.risk, units * cut.surplus.pods / cut.gain

        best = min((cost(cut, cut.units) for cut in scanned), default=())
        narrowed = [self._narrow(cut, []) for cut in scanned if cost(cut, cut.too_few) <= best]
        chosen = min(narrowed, key=lambda cut: cost(cut, cut.units), default=None)
        return [chosen.surplus.cut(self._search.cluster, chosen.units)] if chosen else []

    def _together(self, surpluses: list[Surplus]) -> list[Cure]:
        """Adds the largest surpluses until a node goes, drops those that it can do without, and eases the rest."""
        cluster = self._search.cluster
        deepest = [surplus.cut(cluster, surplus.depth) for surplus in surpluses]
        sizes = sorted({min(2**power, len(deepest)) for power in range(1, 6)} - {1})
        gain, size = next(((gain, size) for size in sizes if (gain := self._gain(deepest[:size])) > 0), (0.0, 0))
        cures = dict(enumerate(deepest[:size]))
        for position in reversed(range(size)):
            others = [cure for at, cure in cures.items() if at != position]
            if others and self._gain(others) >= gain:
                del cures[position]
        for position in sorted(cures, reverse=True)[: _COMPARED if self._search.bench.exact else 1]:
            surplus, others = surpluses[position], [cure for at, cure in cures.items() if at != position]
            cures[position] = surplus.cut(cluster, self._narrow(_Cut(surplus, surplus.depth, gain, 0), others).units)
        return list(cures.values())

    def _scan(self, surplus: Surplus) -> _Cut | None:
        best, previous = None, 0
        rungs = _RUNGS if self._search.bench.exact else 1
        for units in sorted({-(-surplus.depth * rung // rungs) for rung in range(1, rungs + 1)}):
            gain = self._gain([surplus.cut(self._search.cluster, units)])
            if gain > (best.gain if best else 0):
                best = _Cut(surplus, units, gain, previous)
            previous = units
        return best

    def _narrow(self, cut: _Cut, beside: list[Cure]) -> _Cut:
        """Bisects: to the last unit where the bench is exact, and otherwise to an eighth."""
        too_few, enough = cut.too_few, cut.units
        precision = 1 if self._search.bench.exact else max(cut.surplus.depth // _RUNGS, 1)
        while enough - too_few > precision:
            middle = (too_few + enough) // 2
            if self._gain([*beside, cut.surplus.cut(self._search.cluster, middle)]) >= cut.gain:
                enough = middle
            else:
                too_few = middle
        return cut._replace(units=enough, too_few=too_few)


def _surpluses(search: Search, sizing: Sizing) -> tuple[list[Surplus], list[Surplus]]:
    """On the nodes that requests hold: of the resource that holds them, and of the other. The largest come first."""
    cluster, analysis = search.cluster, search.analysis
    if not cluster.usage.pods and not sizing.history:
        return [], []
    shares: Counter[tuple[Ref, str]] = Counter()
    deciding: set[tuple[Ref, str]] = set()
    for pool, verdict, holding in _held(analysis):
        if silences(cluster, CODE, pool):
            continue
        for pod in verdict.to_move:
            deciding.update((pod.workload, resource) for resource in holding)
            for resource in (CPU, MEMORY):
                room = verdict.node.allocatable.get(resource) or 1
                shares[pod.workload, resource] += pod.shape.requests.get(resource, 0) * 10**6 // room
    wanted = [key for key, share in shares.most_common() if share and search.is_about(key[0])]
    found: list[list[Surplus]] = [[], []]
    for tier, keys in zip(
        found, ([k for k in wanted if k in deciding], [k for k in wanted if k not in deciding]), strict=True
    ):
        for ref, resource in keys[:_CONSIDERED]:
            if (workload := cluster.workloads.get(ref)) and not silences(cluster, CODE, ref):
                tier += filter(None, [Surplus.of(cluster, sizing, workload, resource, analysis.hpa_of.get(ref))])
        search.cut_short |= bool(tier) and len(keys) > _CONSIDERED
        tier.sort(
            key=lambda s: -shares[s.workload.ref, s.resource] * s.depth * UNIT[s.resource] / sum(s.requests.values())
        )
    return found[0], found[1]


def _held(analysis: Analysis) -> Iterator[tuple[Ref, NodeVerdict | karpenter.NodeVerdict, set[str]]]:
    """Each node that requests hold, with its pool and the resources. Under Karpenter the fuller one sets its size."""
    for verdict in analysis.nodes:
        if (holding := _holding(verdict)) and verdict.group:
            yield Ref(POOL, "", verdict.group.pool or verdict.group.name), verdict, holding
    for own in analysis.karpenter.nodes.values() if analysis.karpenter else ():
        if own.needed:
            asked = {
                name: sum(pod.shape.held.get(name, 0) for pod in own.pods) / (own.node.allocatable.get(name) or 1)
                for name in (CPU, MEMORY)
            }
            yield Ref("NodePool", "", own.pool or ""), own, {max(asked, key=asked.__getitem__)}


def _holding(verdict: NodeVerdict) -> set[str]:
    """The resources whose requests keep this node: by its utilization, or by leaving its pods no room elsewhere."""
    if not verdict.blockers or not verdict.utilization or KARPENTER_POOL in verdict.node.labels:
        return set()
    if verdict.blockers[0].reason is Reason.NOT_UNDERUTILIZED:
        return {verdict.utilization.resource} & {CPU, MEMORY}
    if verdict.blockers[0].reason is not Reason.NO_PLACE:
        return set()
    refusals = (refusal for blocker in verdict.blockers for refusal in blocker.refusals)
    return {refusal.rule for refusal in refusals if refusal.cause is Cause.RESOURCE} & {CPU, MEMORY}
