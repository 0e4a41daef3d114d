"""Whether some nodes can be deleted, or replaced by one that is cheaper. Upstream: computeConsolidation."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.blockers import Blocker, Displaced, Reason
from whyscale.karpenter.candidates import Candidate, Method, candidate
from whyscale.karpenter.catalogue import ON_DEMAND, SPOT
from whyscale.karpenter.claims import Claim
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.provisioning import Launch, launch_of, truncated
from whyscale.karpenter.requirements import ANY, Allowed, joined
from whyscale.karpenter.simulation import Options, Solution, evicted_pods, leaves_too_soon, simulate
from whyscale.kube.names import CAPACITY_TYPE

SPOT_TYPES_NEEDED = 15
_BALANCED_THRESHOLD = 0.5
_SPOT_ONLY = {CAPACITY_TYPE: Allowed.among(SPOT)}


class Command(NamedTuple):
    method: Method
    nodes: tuple[int, ...]
    moves: dict[Pod, int] = {}
    launches: tuple[Launch, ...] = ()

    @property
    def action(self) -> Literal["delete", "replace"]:
        return "replace" if self.launches else "delete"


def rehouse(fleet: Fleet, leaving: Sequence[Candidate], pods: Sequence[Pod], options: Options) -> Solution:
    """With every pending pod, and the pods of nodes that are being deleted."""
    others = [*fleet.waiting, *evicted_pods(fleet, fleet.deleting)]
    nodes = [found.at for found in leaving]
    return truncated(fleet, simulate(fleet, nodes, dict.fromkeys((*pods, *others)), options))


def stranded(fleet: Fleet, solution: Solution) -> Blocker | None:
    """A pending pod that fits nowhere is ignored. Upstream: AllNonPendingPodsScheduled."""
    found = {
        pod.shape: replace(solution.displaced.get(pod.shape) or Displaced(pod), pod=pod, misses=misses)
        for pod, misses in reversed(solution.failed.items())
        if pod not in fleet.waiting
    }
    for pod, at in solution.moves.items() if fleet.uninitialized else ():
        if leaves_too_soon(fleet, pod, fleet.placement.node_of.get(pod), at):
            found.setdefault(pod.shape, Displaced(pod, uninitialized=fleet.node(at).name))
    displaced = tuple(sorted(found.values(), key=lambda one: fleet.rules.rank(one.pod)))
    return Blocker(Reason.PODS_DO_NOT_FIT, displaced[0].pod, displaced=displaced) if displaced else None


def decide(fleet: Fleet, leaving: Sequence[Candidate], solution: Solution) -> Command | Blocker:
    if blocker := stranded(fleet, solution):
        return blocker
    claims = solution.claims
    if claims and (blocker := _refuse_replacement(fleet, leaving, claims)):
        planned = {pod.shape for claim in claims for pod in claim.pods}
        displaced = tuple(one for shape, one in solution.displaced.items() if shape in planned)
        return replace(blocker, pod=displaced[0].pod if displaced else None, displaced=displaced)
    launches = tuple(launch_of(fleet, claim) for claim in claims)
    command = Command(Method.UNDERUTILIZED, tuple(found.at for found in leaving), solution.moves, launches)
    return _not_worth_it(fleet, leaving, command) or command


def over_limit(fleet: Fleet, command: Command) -> Blocker | None:
    """No NodeClaim is created for a pool that is already above a limit. Upstream: Limits.ExceededBy."""
    return next(filter(None, (_pool_over_limit(fleet, launch.pool) for launch in command.launches)), None)


def _pool_over_limit(fleet: Fleet, pool: str) -> Blocker | None:
    for resource, limit in fleet.pools[pool].limits.items():
        if (usage := fleet.usage.get((pool, resource), 0)) > limit:
            return Blocker(Reason.OVER_LIMIT, names=(pool, resource), actual=usage, limit=limit)
    return None


def _refuse_replacement(fleet: Fleet, leaving: Sequence[Candidate], claims: list[Claim]) -> Blocker | None:
    """If it does not, the one claim is left with the types that are cheap enough."""
    claim, prices = claims[0], [found.price for found in leaving if found.price is not None]
    spent = reduce(add, prices, 0.0)  # As upstream rounds: `sum` compensates, and equal prices decide verdicts.
    if len(claims) > 1 and fleet.catalogue.priced:
        return Blocker(Reason.SEVERAL_NODES, actual=len(claims))
    kinds = claim.requirements.get(CAPACITY_TYPE, ANY)
    spot_to_spot = kinds.has(SPOT) and all(found.node.labels.get(CAPACITY_TYPE) == SPOT for found in leaving)
    if spot_to_spot and not fleet.settings.spot_to_spot and not any(one.guessed for one in claims):
        spot_prices = fleet.catalogue.launch_prices(joined(claim.requirements, _SPOT_ONLY))
        cheaper = int(np.count_nonzero(spot_prices[claim.types] < spent))
        return Blocker(Reason.SPOT_DISABLED, actual=cheaper if len(prices) == len(leaving) else None)
    if len(prices) < len(leaving):
        return _pool_over_limit(fleet, claim.pool.name) or Blocker(
            Reason.REPLACEMENT_UNKNOWN, names=(leaving[0].node.instance_type or "",) * fleet.catalogue.priced
        )
    if spot_to_spot:
        claim.requirements = joined(claim.requirements, _SPOT_ONLY)
    if blocker := _keep_cheaper(fleet, claim, spent):
        return blocker
    if spot_to_spot and len(leaving) == 1:
        return _keep_spot_choice(fleet, claim)
    pinned = joined(claim.requirements, _SPOT_ONLY)
    if kinds.has(ON_DEMAND) and (claim.types & fleet.catalogue.offered(pinned)).any():
        claim.requirements = pinned  # It was priced as spot, so it must not fall back to on-demand.
    if len(leaving) > 1:
        # Replacing several nodes with one like any of them is really a deletion. Upstream: filterOutSameInstanceType.
        index = fleet.catalogue.table.index
        same = [found.price or 0 for found in leaving if claim.types[index[found.node.instance_type or ""]]]
        return _keep_cheaper(fleet, claim, min(same, default=np.inf))
    return None


def _keep_cheaper(fleet: Fleet, claim: Claim, price: float) -> Blocker | None:
    """Upstream: RemoveInstanceTypeOptionsByPriceAndMinValues."""
    prices = np.where(claim.types, fleet.catalogue.launch_prices(claim.requirements), np.inf)
    claim.types = prices < price
    if not claim.types.any():
        cheapest = int(prices.argmin())
        return Blocker(
            Reason.NOT_CHEAPER, names=fleet.catalogue.names([cheapest]), actual=float(prices[cheapest]), limit=price
        )
    if miss := claim.short_of_values(claim.types):
        return Blocker(Reason.MIN_VALUES, names=(miss.rule,), actual=miss.available, limit=miss.needed)
    return None


def _keep_spot_choice(fleet: Fleet, claim: Claim) -> Blocker | None:
    """Only the cheapest few are kept, so that the node that is launched is not replaced in its turn."""
    catalogue = fleet.catalogue
    order = catalogue.by_price(claim.types, claim.requirements)
    if len(order) < SPOT_TYPES_NEEDED:
        return Blocker(Reason.SPOT_TOO_FEW, actual=len(order), limit=SPOT_TYPES_NEEDED)
    prefixes = (catalogue.table.only(order[:count]) for count in range(SPOT_TYPES_NEEDED, len(order) + 1))
    claim.types = next(types for types in prefixes if not claim.short_of_values(types))
    return None


def _not_worth_it(fleet: Fleet, leaving: Sequence[Candidate], command: Command) -> Blocker | None:
    """The `Balanced` policy sets a pool's share of the saving against its share of the disruption.

    Upstream: EvaluateBalancedMove.
    """
    balanced = {found.pool.name for found in leaving if found.pool and found.pool.policy == "Balanced"}
    for name in sorted(balanced) if fleet.version in Karpenter.WEIGHS_SAVINGS else ():
        price, disruption = _totals(fleet, name)
        if price is None or any(found.price is None for found in leaving):
            return Blocker(Reason.REPLACEMENT_UNKNOWN)
        spent = sum(found.price or 0 for found in leaving)
        saved = spent - sum(launch.price or 0 for launch in command.launches)
        own = [found for found in leaving if found.member.pool == name]
        saved_here = saved * sum(found.price or 0 for found in own) / spent if spent else 0
        score = (saved_here / price) / (sum(found.disruption for found in own) / disruption) if price else 0
        if score < _BALANCED_THRESHOLD:
            return Blocker(Reason.NOT_WORTH_IT, actual=score, limit=_BALANCED_THRESHOLD)
    return None


def _totals(fleet: Fleet, pool: str) -> tuple[float | None, float]:
    """A pool's price and disruption cost, worked out again only when nodes have come or gone."""
    key, memo = (_totals, fleet, pool), fleet.placement.memo
    if key not in memo or memo[key][0] != fleet.placement.epoch:
        members = [candidate(fleet, at) for at, member in sorted(fleet.members.items()) if member.pool == pool]
        prices = [found.price for found in members if found.price is not None]
        memo[key] = (
            fleet.placement.epoch,
            sum(prices) if len(prices) == len(members) else None,
            sum(found.disruption for found in members),
        )
    _, price, disruption = memo[key]
    return price, disruption
