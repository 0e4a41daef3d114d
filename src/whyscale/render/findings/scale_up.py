"""Pending pods for which Cluster Autoscaler will not get a node."""

from whyscale.explain.findings.scale_up import (
    AddressExhaustion,
    CloudQuotaBackoff,
    DaemonSetPodPending,
    GroupAtMaximum,
    MultiZoneGroup,
    NoPoolMatchesPod,
    PodLargerThanNode,
    ScaleFromZeroTemplate,
    Unscheduled,
    ZoneStockOut,
)
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.refusals import refusal_text
from whyscale.render.words import agree, amount, count, listed, resource_name


def _pending(finding: Unscheduled) -> str:
    return f"{count(finding.pods, 'pod')} {agree(finding.pods, 'is', 'are')} pending"


def _groups(finding: Unscheduled) -> str:
    return f"{agree(len(finding.groups), 'group', 'groups')} {listed(finding.groups)}"


def _failed(finding: CloudQuotaBackoff, why: str) -> str:
    quoted = f": {finding.error.rstrip('.')}" if finding.error else "; only the cloud's log says why"
    return f"{_pending(finding)}, and {_groups(finding)} failed to grow{why}{quoted}."


@wording.register
def _at_maximum(finding: GroupAtMaximum) -> Wording:
    risk = "it may be a deliberate spending cap"
    if not finding.groups:
        message = f"{_pending(finding)}, and the cluster is at the autoscaler's limit on nodes, cores or memory."
        return Wording(message, "Raise max-nodes-total, cores-total or memory-total", risk)
    full = agree(len(finding.groups), f"is at its maximum of {finding.maximum}", "are at their maximums")
    message = f"{_pending(finding)}. Only {_groups(finding)} would suit, and {full}."
    return Wording(message, f"Raise the maximum of {listed(finding.groups, joiner='or')}", risk)


@wording.register
def _backoff(finding: CloudQuotaBackoff) -> Wording:
    return Wording(
        _failed(finding, ""),
        "Cure that error (often a quota), or add a group of another machine type or zone",
        "that takes time, and can cost more",
    )


@wording.register
def _stock_out(finding: ZoneStockOut) -> Wording:
    return Wording(
        _failed(finding, " because the cloud has no such machines"),
        "Add a group of another machine type or zone",
        "it can cost more",
    )


@wording.register
def _addresses(finding: AddressExhaustion) -> Wording:
    return Wording(
        _failed(finding, " for lack of IP addresses"),
        "Add an address range, or allow fewer pods per node",
        "either usually needs a new pool",
    )


@wording.register
def _from_zero(finding: ScaleFromZeroTemplate) -> Wording:
    verdict = (
        "The autoscaler says that it will add no node, so the tags may lack" if finding.certain else "Those may lack"
    )
    return Wording(
        f"{_pending(finding)}, and no group that has nodes would suit. The autoscaler knows the empty "
        f"{_groups(finding)} only by tags in the cloud. {verdict} a label or a resource that the pod needs.",
        "Give the group node-template tags for its labels, taints and resources",
        "wrong tags start nodes that the pod cannot use",
    )


@wording.register
def _multi_zone(finding: MultiZoneGroup) -> Wording:
    if len(finding.zones) > 1:
        where = f"spans {listed(finding.zones)}, and the autoscaler cannot choose the zone of a new node"
    else:
        where = f"is in {finding.zones[0]}" if finding.zones else "is not there"
    return Wording(
        f"{_pending(finding)} and tied to {finding.refusal.rule}, but {_groups(finding)} {where}.",
        "Make one group for each zone",
        "there are more groups to run, each with its own minimum",
    )


@wording.register
def _larger(finding: PodLargerThanNode) -> Wording:
    name, refusal = finding.refusal.rule, finding.refusal
    return Wording(
        f"{_pending(finding)} with a request for {amount(name, refusal.needed or 0)} of {resource_name(name)}. A new "
        f"node of {_groups(finding)} comes closest, with {amount(name, refusal.available or 0)} beside its DaemonSets.",
        "Request less, or add a group with larger nodes",
        "the pod gets less headroom, or the node costs more",
    )


@wording.register
def _no_pool(finding: NoPoolMatchesPod) -> Wording:
    return Wording(
        f"{_pending(finding)}, and no group would suit. The closest is {finding.groups[0]}: "
        f"{refusal_text(finding.refusal, 'a new node')}.",
        "Change the pod or that group",
        "the pod may land where it was meant to be kept out",
    )


@wording.register
def _daemon(finding: DaemonSetPodPending) -> Wording:
    message = f"{_pending(finding)}: {refusal_text(finding.refusal, finding.refusal.node)}. A new node would not help."
    return Wording(message, "Give it a higher priority, or let it ask for less", "it will preempt other pods")
