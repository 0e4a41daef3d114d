"""New nodes for pending pods. Upstream: provisioning.Provisioner."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.asks import alternatives
from whyscale.karpenter.blockers import Miss
from whyscale.karpenter.catalogue import Market
from whyscale.karpenter.claims import Claim
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.members import Member
from whyscale.karpenter.requirements import ABSENT, Requirements, conflict, of_labels
from whyscale.karpenter.simulation import Options, Solution, evicted_pods, simulate
from whyscale.kube import names
from whyscale.kube.objects.karpenter import seconds_or_never
from whyscale.kube.objects.meta import Metadata
from whyscale.kube.objects.nodes import NodeCondition, NodeSpec
from whyscale.scheduler.filters.volume_binding import unusable_claims


class Outcome(StrEnum):
    NEW_NODE = "newNode"
    EXISTING_NODE = "existingNode"
    UNSCHEDULABLE = "unschedulable"
    UNKNOWN = "unknown"
    """It takes the NodePools, or a catalogue, to say."""
    NOT_SYNCED = "notSynced"
    NO_POOL = "noPool"
    DEVICE_CLAIMS = "deviceClaims"
    UNSEEN = "unseen"
    """No scheduler has marked it unschedulable, it is preempting, or it belongs to a DaemonSet."""
    OPTED_OUT = "optedOut"
    UNSUPPORTED_SELECTOR = "unsupportedSelector"
    UNUSABLE_CLAIM = "unusableClaim"


class Launch(NamedTuple):
    """A NodeClaim that would be created. The cloud picks among its types."""

    pool: str
    types: tuple[str, ...]
    """Cheapest first. Without a catalogue, only those in use."""
    requirements: Requirements
    pods: tuple[Pod, ...]
    price: float | None
    """Of its cheapest offering, per hour."""


class Decision(NamedTuple):
    outcome: Outcome
    detail: str = ""
    """The existing node, or the selector or claim that is at fault."""
    launch: Launch | None = None
    misses: tuple[Miss, ...] = ()
    """For each pool in turn, why it has no node for the pod."""


class Provisioning(NamedTuple):
    decisions: dict[Pod, Decision]
    launches: list[Launch]
    moves: dict[Pod, int]


def provision(fleet: Fleet, pending: Iterable[Pod]) -> Provisioning:
    """One pass. It launches nothing, but leaves the fleet waiting for these pods and with their nodes nominated."""
    placement = fleet.placement
    decisions = {pod: _set_aside(fleet, pod) for pod in pending}
    forget_pending(fleet)
    for pod in (pod for pod, decision in decisions.items() if decision is None):
        placement.assign(fleet.waiting, pod, None)
    if halt := _halt(fleet):
        return Provisioning({pod: decision or halt for pod, decision in decisions.items()}, [], {})
    solution = truncated(fleet, simulate(fleet, (), [*fleet.waiting, *evicted_pods(fleet, fleet.deleting)], Options()))
    for pod, at in solution.moves.items():
        decisions[pod] = Decision(Outcome.EXISTING_NODE, fleet.node(at).name)
        if at not in fleet.nominated:
            placement.assign(fleet.nominated, at, pod)
    launches = []
    for claim in solution.claims:
        launch = launch_of(fleet, claim)
        launches += [] if claim.guessed else [launch]
        decisions |= dict.fromkeys(
            claim.pods, Decision(Outcome.UNKNOWN if claim.guessed else Outcome.NEW_NODE, launch=launch)
        )
    for pod, misses in solution.failed.items():
        decisions[pod] = Decision(Outcome.UNSCHEDULABLE if misses else Outcome.DEVICE_CLAIMS, misses=misses)
    return Provisioning({pod: decision for pod, decision in decisions.items() if decision}, launches, solution.moves)


def forget_pending(fleet: Fleet) -> None:
    for pod in list(fleet.waiting):
        fleet.placement.discard(fleet.waiting, pod)
    for at in list(fleet.nominated):
        fleet.placement.discard(fleet.nominated, at)


def truncated(fleet: Fleet, solution: Solution) -> Solution:
    """A NodeClaim lists only its cheapest types. Upstream: Results.TruncateInstanceTypes."""
    most = 600 if fleet.version in Karpenter.LISTS_600_TYPES else 60
    for claim in list(solution.claims):
        if np.count_nonzero(claim.types) > most:
            claim.types = fleet.catalogue.cheapest(claim.types, claim.requirements, most)
            if not fleet.settings.relaxes_min_values and (miss := claim.short_of_values(claim.types)):
                solution.claims.remove(claim)
                solution.failed.update(dict.fromkeys(claim.pods, (miss,)))
    return solution


def launch_of(fleet: Fleet, claim: Claim) -> Launch:
    catalogue = fleet.catalogue
    order = catalogue.by_price(claim.types, claim.requirements).tolist()
    price = float(catalogue.best_prices(claim.requirements)[order[0]]) if catalogue.priced else None
    requirements = {key: allowed for key, allowed in claim.requirements.items() if key != names.HOSTNAME}
    return Launch(claim.pool.name, catalogue.names(order), requirements, tuple(claim.pods), price)


def machine_for(fleet: Fleet, launch: Launch) -> Node:
    """The node that a launch becomes: its cheapest type, where that is cheapest."""
    catalogue, pool, name = fleet.catalogue, fleet.pools[launch.pool], fleet.new_name(launch.pool)
    at = catalogue.table.index[launch.types[0]]
    model = catalogue.table.nodes[at]
    market: Market = catalogue.offers(at, launch.requirements)[0][1]
    labels = {
        key: min(allowed.values)
        for key, allowed in launch.requirements.items()
        if allowed.values and not allowed.excluding
    }
    labels |= model.labels | {names.HOSTNAME: name, names.CAPACITY_TYPE: market.capacity_type}
    labels |= {names.ZONE: market.zone} if market.zone else {}
    source = replace(
        model.source,
        metadata=Metadata(name=name, labels=labels),
        spec=NodeSpec(taints=pool.taints),
        status=replace(model.source.status, conditions=(NodeCondition("Ready", "True"),)),
    )
    return replace(model, name=name, labels=labels, taints=pool.taints, source=source)


def start(fleet: Fleet, machines: Sequence[tuple[Node, Launch]]) -> range:
    """Brings the nodes into being, initialized, with their DaemonSet pods and the pods that they were launched for."""
    placement = fleet.placement
    if not machines:
        return range(0)
    started = placement.reserve([node for node, _ in machines])
    for at, (_, launch) in zip(started, machines, strict=True):
        bring_up(fleet, at, launch.pool)
        for pod in launch.pods:
            placement.add(pod, at)
    return started


def bring_up(fleet: Fleet, at: int, pool_name: str) -> None:
    """Opens a reserved position as an initialized node of the pool, with its DaemonSet pods."""
    placement, node, pool, now = fleet.placement, fleet.node(at), fleet.pools[pool_name], fleet.now
    placement.open(at)
    labels, lifetime = of_labels(node.labels), seconds_or_never(pool.source.spec.template.spec.expire_after)
    for pod in pool.daemons:
        if any(conflict(labels, one, lambda _: False) is None for one in alternatives(pod.shape.node_rules)):
            placement.add(replace(pod, key=f"{pod.key}-{node.name}", node=node.name), at)
    member = Member(
        pool=pool.name, taints=node.taints, capacity=node.capacity, created=now, lifetime=lifetime, last_pod_event=now
    )
    fleet.enrol(at, member)


def _halt(fleet: Fleet) -> Decision | None:
    if fleet.unlaunched:
        return Decision(Outcome.NOT_SYNCED, fleet.unlaunched[0].metadata.name)
    if not fleet.knows_pools:
        return Decision(Outcome.UNKNOWN)
    return None if fleet.launching else Decision(Outcome.NO_POOL)


def _set_aside(fleet: Fleet, pod: Pod) -> Decision | None:
    """Upstream: IsProvisionable and Provisioner.Validate."""
    refused = pod.node is not None or pod.marked_unschedulable  # A pod that was bound has been evicted on paper.
    if not refused or pod.source.status.nominated_node_name or not fleet.rules.traits(pod).movable:
        return Decision(Outcome.UNSEEN)
    if fleet.asks(pod.shape)[0].requirements.get(names.KARPENTER_POOL) == ABSENT:
        return Decision(Outcome.OPTED_OUT)
    rules = pod.shape.node_rules
    if rules.required and any(term.match_fields for term in rules.required.node_selector_terms):
        return Decision(Outcome.UNSUPPORTED_SELECTOR, "matchFields")
    for key in (key for choice in alternatives(rules) for key in choice):
        restricted = key == names.HOSTNAME or f".{key.partition('/')[0]}".endswith(".karpenter.sh")
        if restricted and not fleet.catalogue.is_well_known(key):
            return Decision(Outcome.UNSUPPORTED_SELECTOR, key)
    for check in unusable_claims(fleet.placement, pod.shape):
        return Decision(Outcome.UNUSABLE_CLAIM, check.about.reason)
    return None
