"""What keeps one of Karpenter's nodes, and why a pool has no node for a pod."""

from collections.abc import Sequence

from whyscale.karpenter.blockers import Blocker, Displaced, Miss, Obstacle, Reason
from whyscale.kube.objects.karpenter import NodeBudget
from whyscale.kube.times import rfc3339
from whyscale.render.refusals import refusals_text
from whyscale.render.words import agree, amount, count, duration, listed, resource_name

SUMMARIES = {
    Reason.NOT_MANAGED: "not Karpenter's",
    Reason.NOT_SYNCED: "a launch is pending",
    Reason.NOT_INITIALIZED: "not initialized",
    Reason.DELETING: "being deleted",
    Reason.NOMINATED: "awaits a pod",
    Reason.DO_NOT_DISRUPT_NODE: "do-not-disrupt",
    Reason.POOL_NOT_FOUND: "NodePool is gone",
    Reason.DO_NOT_DISRUPT_POD: "do-not-disrupt pod",
    Reason.SEVERAL_PDBS: "several PDBs",
    Reason.PDB: "PDB allows none",
    Reason.POOL_UNKNOWN: "NodePool not read",
    Reason.STATIC_POOL: "static pool",
    Reason.TYPE_NOT_FOUND: "unknown type",
    Reason.LABEL_MISSING: "label missing",
    Reason.DISABLED: "consolidation off",
    Reason.WHEN_EMPTY: "not empty",
    Reason.NOT_YET: "consolidateAfter",
    Reason.BUDGET: "no budget",
    Reason.NO_READY_POOL: "no ready NodePool",
    Reason.PODS_DO_NOT_FIT: "a pod has no place",
    Reason.SEVERAL_NODES: "needs several nodes",
    Reason.SPOT_DISABLED: "spot-to-spot off",
    Reason.REPLACEMENT_UNKNOWN: "depends on prices",
    Reason.MIN_VALUES: "minValues",
    Reason.NOT_CHEAPER: "nothing cheaper",
    Reason.SPOT_TOO_FEW: "too few spot types",
    Reason.NOT_WORTH_IT: "saving too small",
    Reason.OVER_LIMIT: "pool over its limit",
}
_PLAIN = {
    Reason.NOT_MANAGED: "Karpenter does not manage it: no NodeClaim has its provider ID.",
    Reason.DELETING: "Karpenter is already removing it.",
    Reason.DO_NOT_DISRUPT_NODE: 'It is annotated karpenter.sh/do-not-disrupt: "true".',
    Reason.DISABLED: "Its NodePool has consolidateAfter: Never.",
    Reason.NO_READY_POOL: "No NodePool is ready, so Karpenter cannot simulate moving its pods.",
}


def price_text(price: float) -> str:
    """Prices are in whatever currency the settings use."""
    return f"{price:.4g} an hour"


def blocker_text(blocker: Blocker) -> str:
    """The last clause is about the first pod that no existing node takes."""
    text = _PLAIN.get(blocker.reason) or _of_rule(blocker) or _of_simulation(blocker)
    return " ".join(filter(None, (text, *map(displaced_text, blocker.displaced[:1]))))


def displaced_text(displaced: Displaced) -> str:
    pod = f"Pod {displaced.pod.key}" if displaced.pod.node else f"Pending pod {displaced.pod.key}"
    if displaced.device_claims:
        return f"{pod} claims devices (DRA), and Karpenter places no such pod."
    if displaced.uninitialized:
        return f"{pod} would land on {displaced.uninitialized}, which is not initialized yet."
    if not displaced.pod.node and not displaced.misses:
        return f"{pod} needs a new node, which counts as the replacement."
    why = refusals_text(displaced.refusals)
    if displaced.misses:
        return (
            f"No NodePool can launch a node for {pod[0].lower()}{pod[1:]} ({misses_text(displaced.misses)}), "
            f"and no other takes it: {why}."
        )
    if displaced.preference:
        return f"{pod} has room elsewhere, but Karpenter treats its preference as a rule: {why}."
    return f"{pod} fits on no other node: {why}."


def budget_text(blocker: Blocker) -> str:
    budget = blocker.budget or NodeBudget()
    if blocker.limit is None:
        return f"The budget schedule {budget.schedule or ''!r} does not parse, which stops all disruption in the pool."
    if names := blocker.names:
        using = f"{listed(names)}, which {agree(len(names), 'is', 'are')} not ready or being deleted"
        return (
            f"The budget (nodes: {budget.nodes}) allows {count(int(blocker.limit), 'node')} at a time, "
            f"and is used up by {using}."
        )
    reasons = f" for {listed(budget.reasons)}" if budget.reasons else ""
    window = f", from {budget.schedule!r} (UTC) for {budget.duration}" if budget.schedule else ""
    ends = f" It opens at {rfc3339(blocker.until)}." if blocker.until else " It never opens." * bool(budget.schedule)
    return f"The budget allows no disruption{reasons} (nodes: {budget.nodes}{window}).{ends}"


def nearest(misses: Sequence[Miss]) -> Miss:
    """The pool that gets furthest through the tests."""
    return max(misses, key=lambda miss: list(Obstacle).index(miss.obstacle))


def misses_text(misses: Sequence[Miss]) -> str:
    miss = nearest(misses)
    return f"in {miss.pool}, {miss_text(miss)}"


def miss_text(miss: Miss) -> str:
    rule, needed, available = miss.rule, miss.needed or 0, miss.available or 0
    allows = f", and the pool has {miss.offered}" if miss.offered else ", which no new node would have"
    match miss.obstacle:
        case Obstacle.NO_TYPES:
            return "the pool's requirements match no instance type"
        case Obstacle.LIMIT if available < 0:
            return f"the pool is {amount(rule, -available)} over its limit on {resource_name(rule)}"
        case Obstacle.LIMIT:
            smallest = f", and {miss.offered} has {amount(rule, needed)}" if miss.offered else ""
            return f"the limit on {resource_name(rule)} leaves {amount(rule, available)}{smallest}"
        case Obstacle.TAINT:
            return f"it does not tolerate the taint {rule}"
        case Obstacle.HOST_PORT:
            return f"a DaemonSet takes host port {rule}"
        case Obstacle.UNDEFINED_LABEL:
            return f"it needs {rule}, a label that the pool does not set"
        case Obstacle.REQUIREMENT:
            return f"it needs {rule}{allows}"
        case Obstacle.VOLUME:
            return f"its volume needs {rule}{allows}"
        case Obstacle.TOPOLOGY:
            return f"no new node would satisfy its spread or affinity ({rule})"
        case Obstacle.NO_MATCHING_TYPE:
            return f"none of the pool's types matches {rule}"
        case Obstacle.NO_OFFERING:
            return f"no type that suits it is on offer for {rule}"
        case Obstacle.TOO_SMALL:
            room = f"{amount(rule, available)} of the {amount(rule, needed)} {resource_name(rule)} that it needs"
            return f"the closest type, {miss.offered}, has {room}, after DaemonSets"
        case Obstacle.MIN_VALUES:
            return f"the types that fit have {count(available, 'value')} of {rule}, and minValues is {needed}"


def _of_rule(blocker: Blocker) -> str | None:
    names, pod, limit = listed(blocker.names), blocker.pod.key if blocker.pod else "", blocker.limit or 0
    until = f", until {rfc3339(blocker.until)}" if blocker.until else ""
    match blocker.reason:
        case Reason.NOT_SYNCED:
            return f"NodeClaim {names} has not launched, and until it does Karpenter does nothing anywhere."
        case Reason.NOT_INITIALIZED:
            return f"It is not initialized{f' ({names})' * bool(names)}, and there is no timeout."
        case Reason.NOMINATED:
            return f"Karpenter has planned pod {pod} onto it."
        case Reason.POOL_NOT_FOUND:
            return f"Its NodePool {names} does not exist." if names else "It has no karpenter.sh/nodepool label."
        case Reason.DO_NOT_DISRUPT_POD:
            return f"Pod {pod} is annotated karpenter.sh/do-not-disrupt{until}."
        case Reason.SEVERAL_PDBS:
            return f"Pod {pod} is under several PDBs ({names}), so it cannot be evicted."
        case Reason.PDB:
            return f"Pod {pod} is under PDB {names}, which allows no disruption."
        case Reason.POOL_UNKNOWN:
            return f"The input has no karpenter.sh/v1 NodePool {names} that can be used, so its policy is not known."
        case Reason.STATIC_POOL:
            return f"Its NodePool is static (replicas: {limit:g}), so it is never consolidated."
        case Reason.TYPE_NOT_FOUND:
            return f"Its instance type {names} is not in the catalogue."
        case Reason.LABEL_MISSING:
            return f"It lacks the label {names}, so Karpenter cannot price it."
        case Reason.WHEN_EMPTY:
            return (
                "Its NodePool consolidates only WhenEmpty, "
                f"and it has {count(int(blocker.actual or 0), 'pod')} to move."
            )
        case Reason.NOT_YET:
            return f"A pod came or went within consolidateAfter ({duration(limit)}), so it waits{until.lstrip(',')}."
        case Reason.BUDGET:
            return budget_text(blocker)
    return None


def _of_simulation(blocker: Blocker) -> str:
    names, actual, limit = blocker.names, blocker.actual or 0, blocker.limit or 0
    match blocker.reason:
        case Reason.SEVERAL_NODES:
            return f"It would take {actual:g} new nodes, and Karpenter launches one at most."
        case Reason.SPOT_DISABLED:
            return "One spot node replaces another only with the feature gate SpotToSpotConsolidation."
        case Reason.REPLACEMENT_UNKNOWN:
            lacking = f"has no price for {names[0]} as this node runs it" if names else "gives no prices"
            return f"Whether it goes depends on prices, and the setting instanceTypes {lacking}."
        case Reason.MIN_VALUES:
            return f"The cheaper types have {count(int(actual), 'value')} of {names[0]}, and minValues is {limit:g}."
        case Reason.NOT_CHEAPER:
            best = (
                f"the best that would do, {names[0]}, costs {actual:.4g}"
                if actual < float("inf")
                else "no spot type would do"
            )
            return f"No replacement is cheaper. It costs {price_text(limit)}, and {best}."
        case Reason.SPOT_TOO_FEW:
            return f"Only {count(int(actual), 'cheaper spot type')} would do, and Karpenter wants {limit:g}."
        case Reason.NOT_WORTH_IT:
            return (
                f"Its share of the pool's cost is too small for the disruption (Balanced score {actual:.2f}, "
                f"under {limit:g})."
            )
        case Reason.OVER_LIMIT:
            usage = (
                f"{amount(names[1], actual)} of {resource_name(names[1])}, over its limit of {amount(names[1], limit)}"
            )
            return f"It needs a replacement, but NodePool {names[0]} has {usage}, and launches nothing."
    return ""
