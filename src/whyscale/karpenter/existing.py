"""Whether an existing node takes a pod, topology apart. Upstream: ExistingNode.CanAdd.

Host ports, attach limits and requests are the scheduler's own checks. Taints and labels are not quite: soft taints
repel, a cordon matters only through its taint, and of several node affinity terms one is tried at a time.
"""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from whyscale.cluster.shape import NodeRules
from whyscale.karpenter.asks import Ask, alternatives
from whyscale.karpenter.catalogue import admitted
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.requirements import Allowed, Requirements
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import CPU, MEMORY, PODS
from whyscale.scheduler.filters import node_ports, node_volume_limits
from whyscale.scheduler.filters.node_resources import Room
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Amounts, Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Fixed, Refusal


class Prepared(NamedTuple):
    checks: list[Check]
    fixed: Mask
    """The nodes that pass every `Fixed` check."""
    changing: list[Check]
    revision: int


def prepared(fleet: Fleet, ask: Ask) -> Prepared:
    placement = fleet.placement
    found: Prepared | None = placement.memo.get(ask)
    if found is None or found.revision != placement.tallies.revision:
        fixed = [*_taint_checks(placement, fleet, ask.node_rules)]
        fixed += [_label_check(placement, key, allowed) for key, allowed in ask.requirements.items()]
        if ask.volumes:
            rule = " or ".join(",".join(allowed.describe(key) for key, allowed in one.items()) for one in ask.volumes)
            about = Refusal("VolumeBinding", Cause.VOLUME_LOCATION, "incompatible volume requirements", rule)
            fixed.append(Fixed(about, np.any([matching(placement, one) for one in ask.volumes], axis=0)))
        changing = node_ports.checks(placement, replace(ask.shape, host_ports=ask.ports)) if ask.ports else []
        changing += [_room(placement, fleet, resource, amount) for resource, amount in ask.requests.items()]
        changing += node_volume_limits.checks(placement, ask.shape)
        passing = _passing(placement, tuple(fixed))
        found = placement.memo[ask] = Prepared([*fixed, *changing], passing, changing, placement.tallies.revision)
    return found


def within_allocatable(fleet: Fleet) -> Mask:
    """A node that is overcommitted on any resource takes nothing. Upstream: resources.Fits."""
    placement = fleet.placement
    nodes = placement.table.everywhere()
    for resource, reserve in _reserves(placement, fleet).items():
        nodes &= placement.free(resource) >= reserve
    return nodes


def matching(placement: Placement, requirements: Requirements) -> Mask:
    return _passing(placement, tuple([_label_check(placement, *entry) for entry in requirements.items()]))


def tolerated(fleet: Fleet, rules: NodeRules) -> Mask:
    return _passing(fleet.placement, _taint_checks(fleet.placement, fleet, rules))


@remembered
def _passing(placement: Placement, checks: tuple[Fixed, ...]) -> Mask:
    nodes = placement.table.everywhere()
    for check in checks:
        check.narrow(nodes)
    return nodes


@remembered
def _label_check(placement: Placement, key: str, allowed: Allowed) -> Fixed:
    about = Refusal("NodeAffinity", Cause.NODE_SELECTOR, "incompatible requirements", allowed.describe(key))
    return Fixed(about, admitted(placement.table, key, allowed))


@remembered
def _taint_checks(placement: Placement, fleet: Fleet, rules: NodeRules) -> tuple[Fixed, ...]:
    return tuple(check for taint, check in _taints(placement, fleet).items() if not rules.tolerates(taint))


@remembered
def _taints(placement: Placement, fleet: Fleet) -> dict[Taint, Fixed]:
    carriers: dict[Taint, list[int]] = {}
    for at in range(len(placement.table)):
        for taint in fleet.taints(at):
            carriers.setdefault(taint, []).append(at)
    return {
        taint: Fixed(
            Refusal("TaintToleration", Cause.TAINT, "did not tolerate taint", str(taint)), ~placement.table.only(nodes)
        )
        for taint, nodes in carriers.items()
    }


@remembered
def _room(placement: Placement, fleet: Fleet, resource: str, amount: int) -> Check:
    reserve = _reserves(placement, fleet).get(resource)
    if reserve is None or not reserve.any():
        return Room(placement, resource, amount)
    return _RoomAfterReserve(placement, resource, amount, reserve)


class _RoomAfterReserve(Room):
    def __init__(self, placement: Placement, resource: str, amount: int, reserve: Amounts) -> None:
        super().__init__(placement, resource, amount)
        self._amount, self._reserve = reserve + amount, reserve

    def evidence(self, refusing: Mask) -> tuple[int, Refusal]:
        closest, _ = super().evidence(refusing)
        return closest, self._with(available=int(self._free[closest] - self._reserve[closest]))


@remembered
def _reserves(placement: Placement, fleet: Fleet) -> dict[str, Amounts]:
    """Room kept for DaemonSet pods that have not come yet, less resources that a starting node has yet to show."""
    size = len(placement.table)
    expected = {resource: np.zeros(size, np.int64) for resource in (CPU, MEMORY, PODS, *fleet.requested)}
    for pod in fleet.daemons:
        rules = pod.shape.node_rules
        nodes = tolerated(fleet, rules) & matching(placement, alternatives(rules)[0])
        for resource, amount in (pod.shape.requests | {PODS: 1}).items():
            expected[resource][nodes] += amount
    present = positions(placement.present)
    running = [fleet.daemon_requests(at) for at in present]
    awaiting = [(at, member) for at, member in fleet.members.items() if member.awaited]
    for resource, amounts in expected.items():
        amounts[present] -= np.array([found.get(resource, 0) for found in running], np.int64)
        amounts.clip(0, out=amounts)
        for at, member in awaiting:
            amounts[at] -= member.awaited.get(resource, 0)
    return expected
