"""Runs the filters: which nodes take a pod, and why the others do not."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from whyscale.cluster.shape import Shape
from whyscale.scheduler.filters import FILTERS
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Check, Fixed, Refusal

_NODES_NAMED = 10


class _Prepared(NamedTuple):
    checks: list[Check]
    fixed: Mask
    """The nodes that pass every `Fixed` check."""
    changing: list[Check]
    revision: int


def feasible(placement: Placement, shape: Shape, among: Mask | None = None) -> Mask:
    """The nodes that pass every filter, as a new mask. `among` must hold only nodes that are present."""
    prepared = _prepared(placement, shape)
    nodes = prepared.fixed & (placement.present if among is None else among)
    for check in prepared.changing:
        check.narrow(nodes)
    return nodes


def ever_feasible(placement: Placement, shape: Shape) -> Mask:
    """The nodes whose labels, taints and volumes suit the pod, wherever other pods are. Not to be changed."""
    return _prepared(placement, shape).fixed


def refusals(placement: Placement, shape: Shape, among: Mask | None = None) -> list[Refusal]:
    """In the filters' order. As upstream, a node is refused only by the first plugin that fails on it."""
    return refusals_by(placement, _prepared(placement, shape).checks, placement.present if among is None else among)


def refusals_by(placement: Placement, checks: Sequence[Check], among: Mask) -> list[Refusal]:
    """The same, for a controller that has its own list of checks."""
    passing = among.copy()
    found: list[Refusal] = []
    plugin, reached_plugin = "", passing
    for check in checks:
        if check.about.plugin != plugin:
            plugin, reached_plugin = check.about.plugin, passing
        tried = reached_plugin if check.accumulates else passing
        passed = tried.copy()
        check.narrow(passed)
        if count := int(np.count_nonzero(refusing := tried ^ passed)):
            node, refusal = check.evidence(refusing)
            nodes = placement.table.nodes
            names = tuple(nodes[at].name for at in positions(refusing)) if count <= _NODES_NAMED else ()
            found.append(replace(refusal, count=count, names=names, node=nodes[node].name))
            if refusal.whole_pod:
                break
            passing = passing & passed
    return found


def failure_message(node_count: int, refused: Sequence[Refusal]) -> str:
    """Upstream: FitError.Error, without its preemption part."""
    if not node_count:
        return "no nodes available to schedule pods"
    counts: Counter[str] = Counter()
    for refusal in refused:
        counts[refusal.reason] += refusal.count
    reasons = [refused[0].reason] if refused[0].whole_pod else sorted(f"{n} {reason}" for reason, n in counts.items())
    return f"0/{node_count} nodes are available: {', '.join(reasons)}."


def _prepared(placement: Placement, shape: Shape) -> _Prepared:
    tallies = placement.tallies
    prepared: _Prepared | None = placement.memo.get(shape)
    if prepared is None or prepared.revision != tallies.revision:
        tallies.membership(shape)
        checks = [check for prepare in FILTERS for check in prepare(placement, shape)]
        fixed = _passing_all(placement, tuple([check for check in checks if type(check) is Fixed]))
        changing = [check for check in checks if type(check) is not Fixed]
        prepared = placement.memo[shape] = _Prepared(checks, fixed, changing, tallies.revision)
    return prepared


@remembered
def _passing_all(placement: Placement, checks: tuple[Check, ...]) -> Mask:
    nodes = placement.table.everywhere()
    for check in checks:
        check.narrow(nodes)
    return nodes
