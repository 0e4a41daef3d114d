"""Why nodes refuse a pod, in plain words."""

from collections.abc import Sequence

from whyscale.kube.quantity import PODS
from whyscale.render.data import Part
from whyscale.render.words import agree, amount, count, listed, resource_name
from whyscale.scheduler.refusal import Cause, Refusal


class RefusalReport(Part, frozen=True, kw_only=True):
    """One scheduling rule, and how many nodes it is the first to rule out."""

    plugin: str
    cause: str
    rule: str
    nodes: int
    names: list[str]
    """Of the nodes, when there are at most ten."""
    closest_node: str | None
    pod: str | None
    needed: int | None
    available: int | None
    message: str


def refusal_reports(refusals: Sequence[Refusal]) -> list[RefusalReport]:
    return [
        RefusalReport(
            plugin=refusal.plugin,
            cause=refusal.cause.value,
            rule=refusal.rule,
            nodes=refusal.count,
            names=list(refusal.names),
            closest_node=refusal.node,
            pod=refusal.pod,
            needed=refusal.needed,
            available=refusal.available,
            message=refusal_text(refusal),
        )
        for refusal in most_telling_first(refusals)
    ]


def most_telling_first(refusals: Sequence[Refusal]) -> list[Refusal]:
    """The nodes that a pod may never use matter less than why those that it may use refuse it."""
    never = (Cause.CORDONED, Cause.TAINT, Cause.NODE_NAME, Cause.NODE_SELECTOR)
    return sorted(refusals, key=lambda refusal: (refusal.cause in never, -refusal.count))


def refusals_text(refusals: Sequence[Refusal], most: int = 3) -> str:
    if not refusals:
        return "there is no other node that could take it"
    told = most_telling_first(refusals)
    return "; ".join([*map(refusal_text, told[:most]), *(["and more"] if len(told) > most else [])])


def refusal_text(refusal: Refusal, nodes: str | None = None) -> str:
    """`nodes` replaces the count as the subject, and is singular."""
    number = 1 if nodes else refusal.count
    nodes, rule = nodes or count(number, "node"), refusal.rule
    has, lacks, is_ = agree(number, "has", "have"), agree(number, "lacks", "lack"), agree(number, "is", "are")
    like = f" ({agree(number, '', 'such as ')}{refusal.pod})" if refusal.pod else ""
    match refusal.cause:
        case Cause.RESOURCE if rule == PODS:
            return f"{nodes} {has} no room for another pod (the limit on pods per node)"
        case Cause.RESOURCE:
            short, *more = (
                amount(rule, (refusal.needed or 0) - (free or 0))
                for free in (refusal.available, *refusal.also_available)
            )
            others = f", the {agree(len(more), 'other', 'others')} {listed(more)}" if more else ""
            return (
                f"{nodes} {lacks} {resource_name(rule)}; {agree(number, 'it', 'the closest')} is {short} short{others}"
            )
        case Cause.OVERCOMMITTED:
            return f"{nodes} {is_} overcommitted, counting DaemonSet pods that have yet to come"
        case Cause.UNSETTLED:
            return f"{nodes} {is_} still within consolidateAfter, and so no destination"
        case Cause.CORDONED:
            return f"{nodes} {is_} cordoned"
        case Cause.TAINT:
            return f"{nodes} {has} the taint {rule}"
        case Cause.NODE_NAME:
            return f"it may run only on {rule}" if rule else "its node affinity names no node that could satisfy it"
        case Cause.NODE_SELECTOR:
            return f"{nodes} {agree(number, 'does', 'do')} not match {rule or 'its empty node affinity'}"
        case Cause.HOST_PORT:
            return f"{nodes} {has} host port {rule} taken{like}"
        case Cause.DISK_IN_USE:
            return f"{nodes} {has} {rule} in use{like}"
        case Cause.CLAIM_IN_USE:
            return f"its ReadWriteOncePod claim {rule} is in use by {refusal.pod}"
        case Cause.ATTACH_LIMIT:
            return f"{nodes} can attach no more {rule} volumes"
        case Cause.CLAIM_UNUSABLE:
            return refusal.reason if rule in refusal.reason else f"{refusal.reason} (claim {rule})"
        case Cause.VOLUME_LOCATION:
            return f"{nodes} cannot reach its volume, which needs {rule}"
        case Cause.NO_VOLUME:
            return f"{nodes} can get no volume for claim {rule}"
        case Cause.SPREAD:
            return (
                f"{nodes} would skew its spread over {rule} by {refusal.needed} or more (maxSkew {refusal.available})"
            )
        case Cause.TOPOLOGY_LABEL:
            return f"{nodes} {lacks} the label {rule}, which it spreads over"
        case Cause.POD_AFFINITY:
            return f"{nodes} {lacks} the pod that it must be near ({rule})"
        case Cause.ANTI_AFFINITY:
            return f"{nodes} {is_} ruled out by its anti-affinity to {rule}{like}"
        case Cause.OTHERS_ANTI_AFFINITY:
            return f"{nodes} {is_} ruled out by another pod's anti-affinity to {rule}{like}"
