"""Each action and each long hold, with its reason."""

from collections import Counter

from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.timers import Cooldown
from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.hpa.verdict import Failure, Proposal, Why
from whyscale.karpenter import blockers as karpenter
from whyscale.karpenter import provisioning
from whyscale.karpenter.candidates import Method
from whyscale.keda.decision import Action
from whyscale.kube.objects.meta import Ref
from whyscale.render.explain.nodes import blocker_report
from whyscale.render.explain.pending import group_fit_text
from whyscale.render.hpa import failure_text, metric_label, tolerance_text, value_text
from whyscale.render.karpenter.blockers import blocker_text, price_text
from whyscale.render.karpenter.pending import decision_text
from whyscale.render.refusals import refusals_text
from whyscale.render.simulate.document import LogEntry
from whyscale.render.words import agree, count, duration, listed, percent, resource_name, sentence
from whyscale.simulate import record as did
from whyscale.simulate.record import Entry, Hold, Poll, Sync, Unhelped, Unprovisioned, Waiting

_UNHELPED = {
    Outcome.EXPENDABLE: "its priority is below the autoscaler's cutoff",
    Outcome.DAEMON_SET_POD: "it belongs to a DaemonSet",
    Outcome.CLUSTER_UNHEALTHY: "too many nodes are not ready",
    Outcome.MAX_NODES_TOTAL: "the cluster is at max-nodes-total",
    Outcome.FITS_EXISTING_NODE: "the autoscaler expects it to fit",
}
_POLLED = {
    Action.PAUSED: "It is paused",
    Action.ACTIVATES: "A trigger is active",
    Action.SCALE_OUT_PAUSED: "A trigger is active, but scale-out is paused",
    Action.TRIGGER_ERROR: "A trigger is failing, which keeps it from dropping to zero",
    Action.SCALE_IN_PAUSED: "No trigger is active, but scale-in is paused",
    Action.COOLING_DOWN: "No trigger is active, and it waits out its cooldownPeriod of {cooldown}",
    Action.DEACTIVATES: "No trigger has been active for its cooldownPeriod of {cooldown}",
    Action.RAISES_TO_MINIMUM: "It was below its minReplicaCount",
    Action.INACTIVE: "No trigger is above its activation threshold",
}


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"


def log_entry(entry: Entry) -> LogEntry:
    action, subject, message = _told(entry)
    until = entry.until if isinstance(entry, Hold) else None
    return LogEntry(seconds=entry.seconds, until=until, action=action, subject=str(subject), message=message)


def _told(entry: Entry) -> tuple[str, Ref, str]:
    match entry:
        case did.Rescaled(_, workload, sync):
            change = f"{sync.replicas} → {count(sync.decision.desired, 'replica')}"
            return "rescale", workload, f"{workload.key}: {change}. {_reason_told(sync)}"
        case did.KedaScaled(_, workload, poll):
            change = f"{poll.replicas} → {count(poll.step.replicas, 'replica')}"
            return "rescale", workload, f"{workload.key}: {change}, by KEDA. {_polled(poll)}."
        case did.NodesOrdered():
            return "scale-up", entry.pool, _ordered(entry)
        case did.Disrupted():
            return "drain", Ref("Node", "", entry.nodes[0]), _disrupted(entry)
        case did.NodeReady(_, node):
            return "node-ready", Ref("Node", "", node), f"{node} is ready."
        case did.DrainBegan():
            return "drain", Ref("Node", "", entry.node), _draining(entry)
        case did.NodeRemoved(_, node):
            return "node-removed", Ref("Node", "", node), f"{node} is gone."
        case did.DrainFailed(_, node, pod, refusal):
            why = "more than one PDB covers it" if refusal == "SeveralBudgets" else "its PDB allowed none in time"
            return "drain-failed", Ref("Node", "", node), f"{node} stays: pod {pod.key} cannot be evicted, as {why}."
        case did.Preempted(_, pod, node, victims):
            names = listed([victim.key for victim in victims], most=2)
            return "preemption", pod.workload, f"Pod {pod.key} preempts {names} on {node}."
        case Hold():
            return "hold", entry.subject, _held(entry)


def reading(sync: Sync) -> str:
    metric = sync.plan.metrics[sync.decision.deciding or 0]
    if isinstance(sync.outcome, Failure):
        return f"It cannot read {metric_label(metric)}: {failure_text(metric, sync.outcome)}"
    current = value_text(metric, sync.outcome.current) if isinstance(sync.outcome, Proposal) else "unread"
    return f"{metric_label(metric)} is {current} against a target of {value_text(metric, metric.target)}"


def _reason_told(sync: Sync) -> str:
    """A custom metric's name keeps its case, even at the start of a sentence."""
    reason = _reason(sync)
    return sentence(reason) if reason.startswith("memory ") else f"{reason}."


def _reason(sync: Sync) -> str:
    plan, decision = sync.plan, sync.decision
    asked = decision.recommendation or 0
    asks = f"{reading(sync)}, which asks for {asked}"
    match decision.why:
        case Why.ABOVE_MAX | Why.BELOW_MIN:
            return f"The count was outside the HPA's bounds of {plan.min} to {plan.max}"
        case Why.DISABLED:
            return "The workload is at zero, which turns its HPA off"
        case Why.WITHIN_TOLERANCE | Why.ROUNDING if decision.desired == sync.replicas:
            return f"{reading(sync)}, and stays within {tolerance_text(plan.tolerance)} or rounds to the same count"
        case Why.CORRECTION | Why.POD_COUNT:
            return f"{reading(sync)}, but pods that are not ready count as idle"
        case Why.MIN_REPLICAS:
            return f"{asks}, but minReplicas is {plan.min}"
        case Why.MAX_REPLICAS:
            return f"{asks}, but maxReplicas is {plan.max}"
        case Why.RATE_LIMIT:
            return f"{asks}, but its scaling policy allows no more in this period"
        case Why.POLICY_DISABLED:
            return f"{asks}, but scaling that way is disabled"
        case Why.STABILIZING:
            window, other = (plan.windows.down, "higher") if asked < decision.desired else (plan.windows.up, "lower")
            return f"{asks}, but it recommended a {other} count within the last {duration(window)}"
        case Why.SCALES_DOWN if plan.windows.down:
            return f"{reading(sync)}, and nothing in the last {duration(plan.windows.down)} asked for more"
    return reading(sync)


def _polled(poll: Poll) -> str:
    if poll.falling_back and poll.step.action in (Action.ACTIVE, Action.ACTIVATES):
        return "A trigger is failing, so its fallback applies"
    return _POLLED[poll.step.action].format(cooldown=duration(poll.scaled.spec.cooldown_period))


def pod_called(waiting: Waiting) -> str:
    return f"replica {waiting.replica} of {waiting.pod.workload.key}" if waiting.replica else f"pod {waiting.pod.key}"


def _ordered(entry: did.NodesOrdered) -> str:
    adds = f"Group {entry.group} adds {count(len(entry.nodes), 'node')}"
    if entry.types:
        types = listed([f"{number} {name}" for name, number in Counter(entry.types).items()])
        adds = f"NodePool {entry.group} launches {types}{_priced(entry.price)}"
    if entry.first is None:
        return f"{adds} for the pods of nodes that are going." if entry.types else f"{adds} to reach its minimum."
    others = f" and {count(entry.pods - 1, 'more pod')}" if entry.pods > 1 else ""
    rivals = [name for name in entry.equally_likely if name != entry.group]
    chance = f" It might as well have chosen {listed(rivals, joiner='or')}." if rivals else ""
    return f"{adds} for {pod_called(entry.first)}{others}: {refusals_text(entry.first.refusals, most=2)}.{chance}"


def _priced(price: float | None) -> str:
    return "" if price is None else f" ({price_text(price)})"


def _disrupted(entry: did.Disrupted) -> str:
    nodes, pods = len(entry.nodes), count(entry.pods, "pod")
    its, it_is = agree(nodes, "its", "their"), agree(nodes, "it is", "they are")
    fit = f"{its} {pods} {agree(entry.pods, 'fits', 'fit')}"
    why = {
        None: "that had begun before the start",
        did.EXPIRED: "it has reached its expireAfter",
        Method.EMPTY: f"{it_is} empty, and past consolidateAfter",
        Method.DRIFTED: "it has drifted",
        Method.UNDERUTILIZED: f"{fit} with one cheaper node" if entry.replaced else f"{fit} on other nodes",
    }[entry.cause]
    return (
        f"Karpenter {'replaces' if entry.replaced else 'deletes'} {listed(entry.nodes)}{_priced(entry.price)}: {why}."
    )


def _draining(entry: did.DrainBegan) -> str:
    begins = (
        f"{entry.node} is drained of {count(entry.pods, 'pod')}" if entry.pods else f"{entry.node} is deleted, empty"
    )
    if entry.unneeded_for is None or entry.utilization is None:
        return f"{begins}: that had begun before the start."
    requested = f"{percent(entry.utilization.ratio)} of its {resource_name(entry.utilization.resource)} is requested"
    return f"{begins}: {requested}, and it has been unneeded for {duration(entry.unneeded_for)}."


def _held(hold: Hold) -> str:
    span = f"for {duration(hold.until - hold.seconds)}" + (", to the end" if hold.ongoing else "")
    match hold.reason:
        case Sync() as sync:
            return f"HPA {sync.hpa.key} holds at {sync.replicas} {span}. {_reason_told(sync)}"
        case Blocker() as blocker:
            return f"{hold.subject.name} stays {span}, though under the threshold. {blocker_report(blocker).message}"
        case karpenter.Blocker(reason=karpenter.Reason.NOT_YET, limit=after):
            quiet = f"It must go {duration(after or 0)} with no pod coming or going (consolidateAfter)"
            return f"{hold.subject.name} stays {span}. {quiet}."
        case karpenter.Blocker() as blocker:
            return f"{hold.subject.name} stays {span}. {blocker_text(blocker)}"
        case Poll() as poll:
            return f"ScaledObject {hold.subject.key} waits {span}. {_polled(poll)}."
        case Unprovisioned(waiting, decision):
            why = decision_text(waiting.pod, decision)
            if decision.outcome is provisioning.Outcome.NEW_NODE:
                why = "The nodes that Karpenter launched for it do not take it; check the labels in instanceTypes."
            return f"{hold.subject.key} has pending pods {span}: {refusals_text(waiting.refusals, most=2)}. {why}"
        case Cooldown(after):
            return f"Unneeded nodes are due, but all scale-down pauses {span}, after each {after}."
        case Unhelped(waiting, outcome, fits):
            groups = "; ".join(f"{name}: {group_fit_text(fit)}" for name, fit in list(fits.items())[:3])
            why = _UNHELPED.get(outcome) or groups or "there is no group to grow"
            pending = f"{hold.subject.key} has pending pods {span}: {refusals_text(waiting.refusals, most=2)}"
            return f"{pending}. No node is added ({why})."
