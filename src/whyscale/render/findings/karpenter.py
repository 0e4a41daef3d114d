"""Karpenter's findings."""

from whyscale.explain.findings import karpenter_pods as pods
from whyscale.explain.findings import karpenter_pools as pools
from whyscale.karpenter.blockers import Reason
from whyscale.karpenter.consolidation import SPOT_TYPES_NEEDED
from whyscale.kube.names import DO_NOT_DISRUPT, SAFE_TO_EVICT, SCALE_DOWN_DISABLED
from whyscale.kube.times import rfc3339
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.karpenter.blockers import budget_text, displaced_text, miss_text, misses_text
from whyscale.render.refusals import refusals_text
from whyscale.render.words import agree, amount, count, duration, listed

_PROTECT = f'{DO_NOT_DISRUPT}: "true"'


@wording.register
def _stalled(finding: pools.KarpenterStalled) -> Wording:
    if finding.reason is Reason.NOT_SYNCED:
        return Wording(
            "It has not launched, and until every NodeClaim has, Karpenter adds and removes no node anywhere.",
            "If this lasts, read the NodeClaim's Launched condition for the cloud's error",
        )
    return Wording(
        "No NodePool is ready, so Karpenter launches no node, and removes only empty ones.",
        "Read the NodePool's conditions; its node class is the usual cause",
    )


@wording.register
def _budget(finding: pools.BudgetBlocks) -> Wording:
    blocker, risk = finding.blocker, "more nodes may be disrupted at once"
    if blocker.names:
        return Wording(
            budget_text(blocker), f"Repair or finish deleting {listed(blocker.names)}, or raise the budget", risk
        )
    if blocker.limit is None:
        return Wording(budget_text(blocker), "Correct the schedule: five cron fields, or a word such as @daily")
    if blocker.until:
        return Wording(budget_text(blocker))
    return Wording(
        budget_text(blocker), "Allow at least one node in spec.disruption.budgets", "running pods will be moved"
    )


@wording.register
def _disabled(finding: pools.ConsolidationDisabled) -> Wording:
    return Wording(
        "It has consolidateAfter: Never, so Karpenter keeps even its empty nodes.",
        "Give consolidateAfter a duration, such as 5m",
        "running pods may be moved",
    )


@wording.register
def _when_empty(finding: pools.WhenEmpty) -> Wording:
    fates = ((finding.deletable, "deleted"), (len(finding.nodes) - finding.deletable, "replaced by something cheaper"))
    could = listed([f"{count(number, 'node')} could be {fate}" for number, fate in fates if number])
    return Wording(
        f"Its consolidationPolicy is WhenEmpty, so one pod keeps a node. Each on its own, {could}.",
        "Set consolidationPolicy: WhenEmptyOrUnderutilized",
        "running pods will be moved",
    )


@wording.register
def _spot(finding: pools.SpotToSpot) -> Wording:
    types, risk = finding.cheaper_types, "more replacements, and more interruptions"
    few = f"at most {count(types or 0, 'cheaper type')} would do, and Karpenter wants {SPOT_TYPES_NEEDED}"
    if finding.gate_on:
        return Wording(
            f"Its spot nodes are not replaced: {few}.", "Allow more instance types in its requirements", risk
        )
    off = "Its spot nodes are never replaced by cheaper ones, because the feature gate SpotToSpotConsolidation is off."
    if types is not None and types < SPOT_TYPES_NEEDED:
        return Wording(f"{off} Even with it, {few}.", "Turn the gate on, and allow more instance types", risk)
    return Wording(off, "Turn the gate on", risk)


@wording.register
def _limits(finding: pools.Limits) -> Wording:
    miss = finding.miss
    effects = [f"{count(finding.pending, 'pod')} {agree(finding.pending, 'stays', 'stay')} pending"] * bool(
        finding.pending
    )
    effects += ["no replacement can be launched"] * bool(finding.nodes)
    return Wording(
        f"It has limits.{miss.rule}: {amount(miss.rule, finding.limit)}, counted in node capacity and not in requests; "
        f"{miss_text(miss)}. So {listed(effects)}.",
        f"Raise limits.{miss.rule}",
        "the limit may be a deliberate cap on spending",
    )


@wording.register
def _eager(finding: pools.EagerConsolidation) -> Wording:
    return Wording(
        f"Nodes churn: {finding.young:,} of its nodes are under half an hour old, and Karpenter consolidated "
        f"{finding.removals:,} in the cluster in the last hour. "
        f"Its consolidateAfter is {duration(finding.consolidate_after)}.",
        "Lengthen consolidateAfter, or tighten the budget for Underutilized",
        "idle nodes are paid for longer",
    )


@wording.register
def _do_not_disrupt(finding: pods.DoNotDisrupt) -> Wording:
    if not finding.pods:
        annotated = f"{agree(len(finding.nodes), 'It is', 'They are')} annotated {_PROTECT}."
        return Wording(annotated, "Remove the annotation if its purpose has passed", "running pods will be moved")
    said = f"{count(finding.pods, 'pod')} {agree(finding.pods, 'has', 'have')} the annotation {DO_NOT_DISRUPT}"
    if finding.until:
        return Wording(f"{said}, which runs out by {rfc3339(finding.until)}.")
    return Wording(
        f"{said}, and each keeps its whole node.",
        "Remove it, or gather such pods in a NodePool of their own",
        "without it they may be evicted in the middle of their work",
    )


@wording.register
def _preferences(finding: pods.PreferencesAsRules) -> Wording:
    return Wording(
        "Its pods have room elsewhere, but Karpenter gives up a preference only when no new node could meet it: "
        f"{refusals_text(finding.refusals)}. So it plans a new node, which saves nothing.",
        "Drop the preference" + ", or run Karpenter with PREFERENCE_POLICY=Ignore" * finding.ignorable,
        "replicas may then share a node or a zone",
    )


@wording.register
def _one_into_two(finding: pods.OneIntoTwo) -> Wording:
    return Wording(
        f"Rehousing the pods of {listed(finding.nodes)} takes {finding.needs} new nodes, "
        "and Karpenter launches one at most.",
        "Relax the selector, spread or affinity that splits them, or allow a type large enough for all",
        "the split may be intended",
    )


@wording.register
def _no_place(finding: pods.NoNodeTakesIt) -> Wording:
    return Wording(
        displaced_text(finding.example),
        "Relax that rule, or let a NodePool launch a node that meets it"
        if finding.example.misses
        else "Relax that rule",
        "the rule may be there for a reason",
    )


@wording.register
def _no_pool_fits(finding: pods.NoPoolFits) -> Wording:
    pending, misses = (
        f"{count(finding.pods, 'pod')} {agree(finding.pods, 'stays', 'stay')} pending",
        finding.decision.misses,
    )
    if not misses:
        ignored = f"{pending}: Karpenter ignores a pod that selects nodes by {finding.decision.detail}."
        return Wording(ignored, "Select by a label that a NodePool sets")
    return Wording(
        f"{pending}: no NodePool can launch a node that would do. The nearest miss is {misses_text(misses)}.",
        "Change the pod's demand, or widen that NodePool",
    )


@wording.register
def _bare_pod(finding: pods.LosesBarePod) -> Wording:
    return Wording(
        "It has no controller, and that does not stop Karpenter: "
        f"when {listed(finding.going)} goes, the pod is gone for good.",
        f"Annotate it {_PROTECT}, or run it under a controller",
        "the annotation keeps the node",
    )


@wording.register
def _local_volume(finding: pods.LosesLocalVolume) -> Wording:
    return Wording(
        f"Karpenter takes its local volume ({listed(finding.claims)}) for movable, and would remove "
        f"{listed(finding.going)}. The data goes with the node, and the pod cannot start again.",
        f"Annotate its pods {_PROTECT}",
        "the annotation keeps their nodes",
    )


@wording.register
def _ignored(finding: pods.IgnoredAnnotation) -> Wording:
    on_nodes, stated = finding.subjects[0].kind == "Node", f'{finding.annotation}: "{finding.value}"'
    owner = "Karpenter" if finding.by_karpenter else "Cluster Autoscaler"
    if not finding.by_karpenter:
        right = f'{SCALE_DOWN_DISABLED}: "true"' if on_nodes else f'{SAFE_TO_EVICT}: "false"'
    elif finding.annotation == DO_NOT_DISRUPT:
        return Wording(f"{stated} protects nothing: Karpenter does not accept that value here.", f"Write {_PROTECT}")
    else:
        right = _PROTECT
    return Wording(
        f"{stated} protects nothing here: {owner} manages {'the node' if on_nodes else 'its nodes'}, and ignores it.",
        f"Add {right}",
        "that keeps the node" + "s that its pods are on" * (not on_nodes),
    )
