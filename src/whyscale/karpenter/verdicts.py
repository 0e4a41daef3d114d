"""Each node's verdict as the sole candidate, with every blocker."""

from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec.structs import replace

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.blockers import NOTHING_TO_GAIN, UNKNOWN, Blocker, Displaced, Reason
from whyscale.karpenter.candidates import (
    Candidate,
    Method,
    budget_blocker,
    candidate,
    may_drift,
    node_blockers,
    pod_blockers,
    pool_blockers,
)
from whyscale.karpenter.consolidation import Command, decide, over_limit, rehouse, stranded
from whyscale.karpenter.disruption import drift
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.provisioning import Launch, Provisioning
from whyscale.karpenter.simulation import Options, evicted_pods, simulate

_PENDING_PODS_REPLAYED = 50


class NodeVerdict(msgspec.Struct, frozen=True, gc=False, kw_only=True):
    node: Node
    pool: str | None = None
    action: Literal["delete", "replace", "none"] = "none"
    method: Method | None = None
    blockers: tuple[Blocker, ...] = ()
    """The first is the one that Karpenter stops at."""
    launches: tuple[Launch, ...] = ()
    unblocked: Command | None = None
    """What the simulation makes of a node that a rule keeps from it."""
    pods: list[Pod] = []
    to_move: list[Pod] = []
    price: float | None = None
    order_dependent: bool = False
    """Upstream picks at random among equally empty domains, and the pick changes the verdict."""

    @property
    def needed(self) -> bool:
        """Its pods have no room elsewhere, and nothing cheaper is known to hold them."""
        last = self.blockers[-1] if self.blockers else None
        if last is None or last.reason not in NOTHING_TO_GAIN:
            return False
        cheaper = last.reason is Reason.SPOT_DISABLED and last.actual
        return not cheaper and bool(last.displaced) and all(one.lacks_room and one.pod.node for one in last.displaced)

    @property
    def unknown(self) -> bool:
        """Nothing is known to keep it, but the input does not show that it goes."""
        return bool(self.blockers) and all(blocker.reason in UNKNOWN for blocker in self.blockers)


def judge_node(fleet: Fleet, at: int, provisioning: Provisioning | None = None) -> NodeVerdict:
    """`provisioning`, the pass that `provision` made, spares replaying a flood of pending pods for every node."""
    if at not in fleet.members:
        return NodeVerdict(node=fleet.node(at), blockers=(Blocker(Reason.NOT_MANAGED),))
    found = candidate(fleet, at)
    verdict = NodeVerdict(
        node=found.node, pool=found.member.pool, pods=found.pods, to_move=found.movable, price=found.price
    )
    blockers = list(rule_blockers(fleet, found))
    emptied_first = found.empty and not blockers and fleet.version in Karpenter.EMPTINESS_BEFORE_DRIFT
    if not emptied_first and found.pool and found.pool.static and may_drift(fleet, found):
        return replace(verdict, action="replace", method=Method.DRIFTED)
    if not emptied_first and (command := drift(fleet, found)) and not over_limit(fleet, command):
        return _acting(verdict, command)

    outcome: Command | Blocker | None = Command(Method.EMPTY, (at,))
    if found.member.deleting or found.pool is None or found.pool.static:
        outcome = None
    elif not found.empty:
        outcome, order_dependent = _consolidation(fleet, found, provisioning)
        verdict = replace(verdict, order_dependent=order_dependent and not blockers)
    if isinstance(outcome, Command):
        outcome = over_limit(fleet, outcome) or outcome
    if isinstance(outcome, Blocker):
        return replace(verdict, blockers=(*blockers, outcome))
    if blockers or outcome is None:
        return replace(verdict, blockers=tuple(blockers), unblocked=outcome)
    return _acting(verdict, outcome)


def _acting(verdict: NodeVerdict, command: Command) -> NodeVerdict:
    return replace(verdict, action=command.action, method=command.method, launches=command.launches)


def rule_blockers(fleet: Fleet, found: Candidate) -> Iterator[Blocker]:
    yield from node_blockers(fleet, found)
    yield from pod_blockers(fleet, found)
    yield from pool_blockers(fleet, found)
    counted = found.pool and not found.pool.static and not found.member.deleting
    if found.pool and counted and (blocker := budget_blocker(fleet, found.pool, found.method)):
        yield blocker


def _consolidation(fleet: Fleet, found: Candidate, provisioning: Provisioning | None) -> tuple[Command | Blocker, bool]:
    """And whether the outcome depends on upstream's random order."""
    if not fleet.launching:
        return Blocker(Reason.NO_READY_POOL), False
    options = Options(explain=True, consolidating=True)
    # For a node that a pod holds, the question is what would happen if it let go.
    pods = found.movable if any(pod_blockers(fleet, found)) else evicted_pods(fleet, [found.at])
    launches = provisioning.launches if provisioning and fleet.catalogue.priced else []
    if len(launches) > 1 and sum(len(launch.pods) for launch in launches) > _PENDING_PODS_REPLAYED:
        # They need several nodes with this one, and no fewer without it.
        alone = simulate(fleet, [found.at], pods, options)
        pod = launches[0].pods[0]
        flood = Blocker(Reason.SEVERAL_NODES, pod, actual=len(launches), displaced=(Displaced(pod),))
        return stranded(fleet, alone) or flood, False
    solution = rehouse(fleet, [found], pods, options)
    outcome = decide(fleet, [found], solution)
    if not solution.broke_tie:
        return outcome, False
    other = decide(fleet, [found], rehouse(fleet, [found], pods, Options(consolidating=True, backwards=True)))
    return outcome, type(other) is not type(outcome)
