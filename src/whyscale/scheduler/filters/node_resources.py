"""Upstream: NodeResourcesFit. Only requests count, and only for the resources that the pod requests."""

import sys

import numpy as np

from whyscale.cluster.shape import Shape
from whyscale.kube.quantity import CPU, EPHEMERAL_STORAGE, MEMORY, PODS
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Refusal

_REPORTED_FIRST = {PODS: 0, CPU: 1, MEMORY: 2, EPHEMERAL_STORAGE: 3}
_FEW_NODES = 3


def checks(placement: Placement, shape: Shape) -> list[Check]:
    wanted = shape.requests | {PODS: 1}
    in_order = sorted(wanted, key=lambda resource: (_REPORTED_FIRST.get(resource, 4), resource))
    return [_room(placement, resource, wanted[resource]) for resource in in_order]


@remembered
def _room(placement: Placement, resource: str, amount: int) -> Check:
    return Room(placement, resource, amount)


class Room(Check):
    accumulates = True

    def __init__(self, placement: Placement, resource: str, amount: int) -> None:
        reason = "Too many pods" if resource == PODS else sys.intern(f"Insufficient {resource}")
        self.about = Refusal("NodeResourcesFit", Cause.RESOURCE, reason, resource, needed=amount)
        self._free = placement.free(resource)
        self._amount = np.array(amount, np.int64)  # Spares numpy a conversion in every comparison.

    def narrow(self, nodes: Mask) -> None:
        nodes &= self._free >= self._amount

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        closest = int(np.where(refusing, self._free, np.iinfo(np.int64).min).argmax())
        others = sorted(self._free[refusing].tolist())[-2::-1] if np.count_nonzero(refusing) <= _FEW_NODES else []
        return closest, self._with(available=int(self._free[closest]), also_available=tuple(others))
