"""Pods that may be evicted, but have nowhere to go."""

from whyscale.cluster_autoscaler.blockers import Room
from whyscale.explain.findings.placement import AntiAffinityFloor, HostPortFloor, NoPlaceToMove, TopologySpreadFloor
from whyscale.kube.quantity import PODS
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.refusals import most_telling_first, refusal_text, refusals_text
from whyscale.render.words import amount, count, listed, resource_name
from whyscale.scheduler.refusal import Cause


@wording.register
def _host_port(finding: HostPortFloor) -> Wording:
    ports = listed(finding.ports)
    how = " through hostNetwork" if finding.through_host_network else ""
    return Wording(
        f"Each replica claims host port {ports}{how}, so no two can share a node: "
        f"{count(finding.replicas, 'replica')} need {count(finding.replicas, 'node')}.",
        f"Remove {'hostNetwork' if how else f'hostPort {ports}'} and reach it through a Service",
        "clients that dial the node's port break",
    )


@wording.register
def _anti_affinity(finding: AntiAffinityFloor) -> Wording:
    return Wording(
        f"Its {count(finding.replicas, 'replica')} must stay apart (required anti-affinity to {finding.rule}), "
        "so each keeps a node of its own.",
        "Make the anti-affinity preferred, or run fewer replicas",
        "replicas that share a node fail together",
    )


@wording.register
def _spread(finding: TopologySpreadFloor) -> Wording:
    return Wording(
        f"Its topology spread leaves its pods no other node: {refusal_text(finding.refusal)}.",
        "Raise maxSkew, or use whenUnsatisfiable: ScheduleAnyway",
        "replicas may bunch up in one domain",
    )


@wording.register
def _no_place(finding: NoPlaceToMove) -> Wording:
    if finding.room:
        return _no_room(finding.room)
    blocker = finding.example
    assert blocker.pod is not None
    when = " once its neighbours have moved" if blocker.crowded_out else ""
    message = f"Pod {blocker.pod.name} fits on no other node{when}: {refusals_text(blocker.refusals)}."
    main = most_telling_first(blocker.refusals)[0]
    if main.cause is not Cause.RESOURCE or main.rule not in blocker.pod.shape.requests:
        return Wording(message, "Relax that rule, or add room where it allows", "the rule may be there for a reason")
    requested = amount(main.rule, blocker.pod.shape.requests[main.rule])
    return Wording(
        message,
        f"Lower its request ({requested} of {resource_name(main.rule)}), or those of the pods on {main.node}",
        "less headroom, and an HPA on that resource scales up sooner",
    )


def _no_room(room: Room) -> Wording:
    needed, free, short = (amount(room.resource, value) for value in (room.needed, room.free, room.needed - room.free))
    what = "pod slots" if room.resource == PODS else f"of {resource_name(room.resource)}"
    totals = f"Its pods need {needed} {what} in all, and the other nodes that they may use have {free} free"
    is_short = room.needed > room.free
    message = f"{totals}: {short} short." if is_short else f"{totals}, but in pieces that do not take them all."
    if room.resource == PODS:
        return Wording(message, "Run fewer pods, or allow more on each node", "the latter usually needs a new pool")
    return Wording(
        message,
        f"Lower {resource_name(room.resource)} requests{f' by {short} or more' * is_short}, on this node or on those",
        "less headroom, and an HPA on that resource scales up sooner",
    )
