"""Upstream: NodeVolumeLimits. A node whose CSINode gives no count has no limit."""

import numpy as np

from whyscale.cluster.shape import Shape
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Amounts, Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Refusal
from whyscale.scheduler.tallies import Tally

_UNLIMITED = 2**31


def checks(placement: Placement, shape: Shape) -> list[Check]:
    by_driver: dict[str, list[Tally]] = {}
    for attachment, holders in placement.tallies.membership(shape).attachments:
        by_driver.setdefault(attachment.driver, []).append(holders)
    return [AttachLimit(placement, driver, by_driver[driver]) for driver in sorted(by_driver)]


@remembered
def _limits(placement: Placement, driver: str) -> Amounts:
    return np.array([node.attach_limits.get(driver, _UNLIMITED) for node in placement.table.nodes], np.int64)


class AttachLimit(Check):
    def __init__(self, placement: Placement, driver: str, volumes: list[Tally]) -> None:
        self.about = Refusal("NodeVolumeLimits", Cause.ATTACH_LIMIT, "node(s) exceed max volume count", driver)
        self._limits = _limits(placement, driver)
        self._attached = placement.attached(driver)
        self._volumes = volumes

    def narrow(self, nodes: Mask) -> None:
        nodes &= self._new_volumes() <= self._room()

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        node = int(refusing.argmax())
        return node, self._with(needed=int(self._new_volumes()[node]), available=int(self._room()[node]))

    def _room(self) -> Amounts:
        room: Amounts = np.maximum(self._limits - self._attached, 0)
        return room

    def _new_volumes(self) -> Amounts:
        new = np.full(len(self._limits), len(self._volumes), np.int64)
        for holders in self._volumes:
            new[list(holders)] -= 1
        return new
