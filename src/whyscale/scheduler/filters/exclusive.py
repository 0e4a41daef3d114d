"""The check that several plugins share: something that only one pod on a node can have."""

from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.refusal import Check, Refusal
from whyscale.scheduler.tallies import Tally


class Exclusive(Check):
    def __init__(self, about: Refusal, placement: Placement, holders: Tally) -> None:
        self.about = about
        self._placement = placement
        self._holders = holders

    def narrow(self, nodes: Mask) -> None:
        if self._holders:
            nodes[list(self._holders)] = False

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        node = int(refusing.argmax())
        holder = self._placement.one_of(self._holders, node)
        return node, self._with(pod=holder and holder.key)
