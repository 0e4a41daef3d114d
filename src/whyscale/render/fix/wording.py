"""Each cure, and what it risks, in words."""

from whyscale.fix.karpenter import SETTLING
from whyscale.fix.surplus import ENOUGH_HISTORY
from whyscale.kube.quantity import MEMORY
from whyscale.paper.cures import Action, Cure, Obstacle, Risk
from whyscale.paper.ownership import Manager
from whyscale.render.words import agree, amount, called, count, duration, listed, resource_name

OBSTACLES = {
    Obstacle.ADD_ON: "the provider manages it, and would undo an edit",
    Obstacle.JOB: "a Job's template is immutable, and an evicted Job starts again; it lets go when it finishes",
    Obstacle.BARE_POD: "nothing would recreate this pod; give it a controller, or name it to have it evicted for good",
    Obstacle.NO_TEMPLATE: "its pod template is not in the input, or belongs to a custom resource",
    Obstacle.INJECTED: "the cause is on its pods but not in its template, so look for a webhook",
    Obstacle.HOST_NETWORK: "it uses the host's network, which takes more than a patch to leave",
    Obstacle.NOT_ROLLED_OUT: "a new template would not reach its running pods",
    Obstacle.ROLLOUT_STALLS: "its rollout would stall for lack of room; allow maxUnavailable: 1 in its strategy first",
    Obstacle.UNHEALTHY: "the budget is spent by pods that are not ready; mend those first",
    Obstacle.CLEARS_ITSELF: "it stops blocking by itself once its pods are old enough",
    Obstacle.BUDGETS_UNKNOWN: "the input has no PDBs, and a second one on the same pods would stop every eviction",
    Obstacle.SEVERAL_BUDGETS: "one of its PDBs has to go, and only you know which",
    Obstacle.NODE_OPTS_OUT: "the node itself has karpenter.sh/do-not-disrupt; ask whoever put it there",
    Obstacle.NODES_USE_BUDGET: "nodes that are not ready or still draining use its budget up; mend those first",
    Obstacle.SCHEDULE: "the schedules of its budgets leave no gap, or do not parse; only you know what was meant",
    Obstacle.TWO_REPLICAS: "a looser rule would let most of its replicas share one node",
    Obstacle.DESTRUCTIVE: "Karpenter would then destroy a bare pod or a local volume; mark those do-not-disrupt first",
    Obstacle.NO_PATCH: "no patch is a sound cure",
    Obstacle.NOT_TRIED: "the search stopped before it; name it to have it tried",
    Obstacle.FREES_NOTHING: "curing it frees no node in simulation",
}
_CONSOLIDATES = "any pod in the pool without a PDB or do-not-disrupt may be evicted, Jobs too"


def cure_words(cure: Cure) -> tuple[str, str]:
    """What to do, and its risk."""
    names, quoted = listed(cure.names), listed([f'"{name}"' for name in cure.names])
    lost = f"what is in {agree(len(cure.names), 'that volume', 'those volumes')} is lost on eviction"
    eviction = "one pod at a time may be evicted" if cure.after > 1 else "its only pod is down during each eviction"
    match cure.action:
        case Action.EVICT_VOLUMES:
            return f"Let pods be evicted despite {quoted} (safe-to-evict-local-volumes)", lost
        case Action.EVICT_DESPITE_VOLUMES:
            summary = f"Mark its pods safe-to-evict despite {quoted}; this autoscaler is too old to name volumes"
            return summary, f"{lost}, as is any local volume added later"
        case Action.EVICT_BARE_POD:
            return "Mark it safe-to-evict", "nothing recreates it once it is evicted"
        case Action.PROTECT_BARE_POD:
            summary = "First mark it do-not-disrupt, or Karpenter may destroy it as it repacks the nodes"
            return summary, "its node is kept, even if it drifts, until the pod ends"
        case Action.DROP_OPT_OUT:
            lifted = names or 'safe-to-evict: "false"'
            return f"Lift {lifted}", "someone may have set it to protect work that cannot restart"
        case Action.DROP_HOST_PORTS:
            return f"Remove hostPort {names}", "clients that dial the node's port break; give them a Service first"
        case Action.RELAX_BUDGET:
            return f"Replace {names} with maxUnavailable: 1 in {called(cure.subject)}", eviction
        case Action.ADD_BUDGET:
            return f"Create {called(cure.subject)} with maxUnavailable: 1", eviction
        case Action.PREFER_APART:
            return f"Make its anti-affinity on {names} a preference", "one failure may take several replicas"
        case Action.PREFER_SPREAD:
            skew = f", with a maxSkew of at least {cure.after}" if cure.after else ""
            return f"Make its spread over {names} a preference{skew}", "one failure may take more of its replicas"
        case Action.SPREAD_THINLY:
            spread = f"a preferred spread with maxSkew {cure.after}" if cure.after else "the spread that it already has"
            return f"Replace its anti-affinity on {names} with {spread}", _thin_spread_risk(cure)
        case Action.WIDEN_SKEW:
            summary = f"Raise the maxSkew of its preferred spread over {names} to {cure.after}"
            return summary, f"one failure may take {cure.after} replicas or more"
        case Action.DROP_PREFERENCES:
            return f"Drop its preferred {names}", "its pods may land away from what they preferred"
        case Action.ALLOW_CONSOLIDATION:
            harm = "a burst may have to wait for a new node" if cure.risk is Risk.LOW else _CONSOLIDATES
            return f"Change consolidateAfter from Never to {SETTLING}", harm
        case Action.CONSOLIDATE_UNDERUTILIZED:
            return "Change consolidationPolicy from WhenEmpty to WhenEmptyOrUnderutilized", _CONSOLIDATES
        case Action.OPEN_NODE_BUDGET:
            return "Raise its budget for consolidation from 0 to 10% of nodes; that for drift stays", _CONSOLIDATES
        case Action.SET_WINDOW:
            summary = f"Give its HPA a scale-down window of {duration(cure.after)}, in {called(cure.subject)}"
            summary += f": its cooldownPeriod of {duration(cure.before)} delays only a drop to zero"
            return summary, "replicas stay longer after a peak" if cure.risk is Risk.LOW else "a short window flaps"
        case Action.LOWER_MINIMUM:
            field = "minReplicaCount" if cure.subject.kind == "ScaledObject" else "minReplicas"
            return f"Lower {field} from {cure.before} to {cure.after}", "less spare capacity for a surge"
        case Action.DROP_MEMORY_METRIC:
            return f"Drop the memory metric from {called(cure.subject)}", "real growth in memory no longer adds pods"
        case Action.CUT_REQUEST:
            return _cut_words(cure)
        case Action.LOWER_TARGET:
            summary = f"Lower the {resource_name(names)} target from {cure.before}% to {cure.after}%"
            return f"{summary}, the highest that scales up now", "it runs more replicas at every load"
        case Action.NARROW_TOLERANCE:
            return f"Set behavior.scaleUp.tolerance to {names}", "a narrow band flaps"
        case Action.ADD_REQUEST:
            resource, *containers = cure.names
            size = f"{amount(resource, cure.after)} of {resource_name(resource)}"
            risk = "the HPA starts to act, and the size is only a first guess from its use"
            return f"Request {size} for {listed(containers)}, so that its HPA can work", risk
        case Action.CORRECT_TARGET:
            return f"Point scaleTargetRef at {' '.join(cure.names)}", "the HPA starts to act at once"


def _thin_spread_risk(cure: Cure) -> str:
    """The scheduler's default constraints are only for a pod that has none of its own."""
    harm = f"one failure may take {cure.after or 'several'} replicas at once"
    return harm if cure.before else f"{harm}, and the scheduler's default spread over zones no longer applies"


def _cut_words(cure: Cure) -> tuple[str, str]:
    (resource,), basis = cure.names, cure.basis
    assert basis is not None
    before, after, used = (amount(resource, value) for value in (cure.before, cure.after, basis.used))
    if basis.history_seconds:
        measure = "peak" if resource == MEMORY else "95th percentile"
        evidence = f"{measure} over {duration(basis.history_seconds)}: {used}"
    else:
        evidence = f"it uses {used} now"
    summary = f"Lower its {resource_name(resource)} request from {before} to {after} a pod ({evidence})"
    for old, new in basis.targets:
        summary += f", and raise its HPA's target from {old}% to {new}% so that replicas stay"
    harm = "a pod above its request is evicted first when memory runs short"
    harm = harm if resource == MEMORY else "a pod gets less CPU when its node is busy"
    if basis.history_seconds < ENOUGH_HISTORY:
        harm = (
            f"{'less than a day' if basis.history_seconds else 'one sample'} is weak evidence and misses peaks; {harm}"
        )
    if any(new > 100 for _, new in basis.targets):
        harm += "; with a target above 100%, pods outgrow their request before the HPA acts"
    return summary, harm + ("; its pods lose the Guaranteed class" if basis.loses_guarantee else "")


def managed_note(subject: str, manager: Manager) -> str:
    if manager.tool == "operator":
        return f"{subject} belongs to {manager.name}, whose operator will undo a patch: make the change there."
    owner = f"{manager.tool} ({manager.name})" if manager.name else manager.tool
    if manager.tool == "Helm":
        return f"{owner} manages {subject}: make the change in the chart's values, or an upgrade may undo it."
    return f"{owner} manages {subject}: make the change in Git, or the next sync will undo it."


def monthly(hourly: float) -> str:
    return f"{hourly * 730:,.0f}"


def freed_text(nodes: int, cores: float, memory: int, hourly_saving: float | None) -> str:
    """A replacement may trade one resource for the other, and then only what is freed is told."""
    saves = hourly_saving is not None and round(hourly_saving, 6) > 0
    money = monthly(hourly_saving or 0) + " a month"
    if nodes <= 0 and saves:
        return f"saves {money} with cheaper nodes" + (f", {-nodes:,} more of them" if nodes else "")
    if nodes <= 0:
        return f"needs {count(-nodes, 'more node')}" if nodes else "frees no node"
    parts = {count(round(cores), "core"): cores > 0, amount(MEMORY, max(memory, 0)): memory > 0, money: saves}
    told = ", ".join(text for text, freed in parts.items() if freed)
    return f"frees {count(nodes, 'node')}" + (f" ({told})" if told else "")
