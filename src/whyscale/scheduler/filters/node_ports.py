"""Upstream: NodePorts."""

from whyscale.cluster.shape import ANY_ADDRESS, Shape
from whyscale.scheduler.filters.exclusive import Exclusive
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.refusal import Cause, Check, Refusal

_REASON = "node(s) didn't have free ports for the requested pod ports"


def checks(placement: Placement, shape: Shape) -> list[Check]:
    tallies = placement.tallies
    return [
        Exclusive(Refusal("NodePorts", Cause.HOST_PORT, _REASON, str(wanted)), placement, tallies.holding(other))
        for wanted in shape.host_ports
        for other in tallies.ports[wanted.port, wanted.protocol]
        if wanted.address == other.address or ANY_ADDRESS in (wanted.address, other.address)
    ]
