"""One loop of scale-up. Upstream: ScaleUpOrchestrator."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.settings import NodeGroup
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.balancing import balance, room, similar
from whyscale.cluster_autoscaler.eligibility import GIB
from whyscale.cluster_autoscaler.estimator import Option, estimate
from whyscale.cluster_autoscaler.expanders import best_options
from whyscale.cluster_autoscaler.fleet import Fleet, cores, memory
from whyscale.cluster_autoscaler.readiness import Readiness, too_many_unready
from whyscale.cluster_autoscaler.triage import Outcome
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.scheduler.fit import refusals
from whyscale.scheduler.refusal import Refusal


class Skip(StrEnum):
    """Why a group is passed over before any pod is tried on it."""

    UNHEALTHY = "Unhealthy"
    BACKOFF = "Backoff"
    AT_MAXIMUM = "AtMaximum"
    NO_TEMPLATE = "NoTemplate"
    CLUSTER_LIMIT = "ClusterLimit"


class Skipped(NamedTuple):
    skip: Skip
    reason: str
    """Upstream's words."""


class GroupFit(NamedTuple):
    """Whether a new node of one group would take a pod."""

    skipped: Skipped | None
    refusals: tuple[Refusal, ...]
    """Worked out for a skipped group too, which upstream never does."""

    @property
    def reason(self) -> str:
        if self.skipped:
            return self.skipped.reason
        return ", ".join(refusal.reason for refusal in self.refusals) or "Fits"

    @property
    def usable(self) -> bool:
        return not self.skipped and not self.refusals


class ScaleUp(NamedTuple):
    added: dict[str, int]
    """Group name to new nodes."""
    outcomes: dict[Pod, Outcome]
    fits: dict[Shape, dict[str, GroupFit]]
    equally_likely: tuple[str, ...] = ()
    """When the choice of group is random or hidden from us, the groups that might be chosen."""


def plan_scale_up(fleet: Fleet, pods: Sequence[Pod]) -> ScaleUp:
    """For the pods that triage left. Changes nothing."""
    if fleet.is_unhealthy():
        return ScaleUp({}, dict.fromkeys(pods, Outcome.CLUSTER_UNHEALTHY), {})
    if not pods:
        return _up_to_minimums(fleet, ScaleUp({}, {}, {}))
    if 0 < fleet.flags.max_nodes_total <= len(fleet.ready_nodes()):
        return ScaleUp({}, dict.fromkeys(pods, Outcome.MAX_NODES_TOTAL), {})
    return _up_to_minimums(fleet, _for_pods(fleet, pods))


def _for_pods(fleet: Fleet, pods: Sequence[Pod]) -> ScaleUp:
    replicas: dict[Shape, list[Pod]] = {}
    for pod in pods:
        replicas.setdefault(pod.shape, []).append(pod)
    left = _resources_left(fleet)
    by_group = {group.name: _try_group(fleet, group, list(replicas), left) for group in fleet.groups.values()}
    takes = {name: [shape for shape, fit in fits.items() if fit.usable] for name, fits in by_group.items()}
    peers = {name: _balanced_with(fleet, fleet.groups[name], takes) for name in takes if takes[name]}

    options: list[Option] = []
    for name, groups in peers.items():
        template = fleet.template(groups[0])
        assert template is not None
        most = min(fleet.flags.max_nodes_per_scaleup, _nodes_left(fleet), sum(room(fleet, group) for group in groups))
        option = estimate(fleet, groups[0], template.node, [replicas[shape] for shape in takes[name]], most)
        options += [option] if option.node_count else []

    fits = {shape: {name: by_group[name][shape] for name in by_group} for shape in replicas}
    outcomes = {
        pod: Outcome.AWAITS_LATER_LOOP if options and could_help else Outcome.REMAINS_UNSCHEDULABLE
        for shape, alike in replicas.items()
        for could_help in [any(fit.usable for fit in fits[shape].values())]
        for pod in alike
    }
    if not options:
        return ScaleUp({}, outcomes, fits)
    best, *as_good = best_options(fleet, options)
    count = min(best.node_count, _nodes_left(fleet), _affordable(best.node, left))
    balanced = peers[best.group.name]
    others = [option.group.name for option in as_good if option.group not in balanced]
    outcomes |= dict.fromkeys(best.pods, Outcome.TRIGGERS_SCALE_UP)
    return ScaleUp(balance(fleet, balanced, count), outcomes, fits, (best.group.name, *others) if others else ())


def _try_group(fleet: Fleet, group: NodeGroup, shapes: list[Shape], left: dict[str, int]) -> dict[Shape, GroupFit]:
    skipped, placement = _skipped(fleet, group, left), fleet.placement
    if fleet.template(group) is None:
        return dict.fromkeys(shapes, GroupFit(skipped, ()))
    with placement.trial():
        (at,) = fleet.reserve(group, 1)
        fleet.start(at, Readiness.NOT_STARTED)
        new_node = placement.table.only((at,))
        return {shape: GroupFit(skipped, tuple(refusals(placement, shape, new_node))) for shape in shapes}


def _skipped(fleet: Fleet, group: NodeGroup, left: dict[str, int]) -> Skipped | None:
    not_ready = "not ready for scale-up"
    unready = fleet.count(Readiness.UNREADY, group)
    if not group.healthy or too_many_unready(unready, fleet.sizes[group.name], fleet.flags):
        return Skipped(Skip.UNHEALTHY, not_ready)
    if group.backoff is not None:
        return Skipped(Skip.BACKOFF, "in backoff after failed scale-up")
    if not room(fleet, group):
        return Skipped(Skip.AT_MAXIMUM, "max node group size reached")
    if (template := fleet.template(group)) is None:
        return Skipped(Skip.NO_TEMPLATE, not_ready)
    exceeded = ", ".join(name for name, share in _shares(template.node).items() if share > left[name])
    if not exceeded:
        return None
    if fleet.version in ClusterAutoscaler.QUOTA_WORDING:
        return Skipped(Skip.CLUSTER_LIMIT, f'exceeded quota: "cluster-wide", resources: {exceeded}')
    return Skipped(Skip.CLUSTER_LIMIT, f"max cluster {exceeded} limit reached")


def _balanced_with(fleet: Fleet, group: NodeGroup, takes: dict[str, list[Shape]]) -> list[NodeGroup]:
    """The group itself, then those that are like it and take all the pods that it takes."""
    if not fleet.flags.balance_similar_node_groups or (template := fleet.template(group)) is None:
        return [group]
    return [group] + [
        other
        for other in fleet.groups.values()
        if other is not group
        and set(takes[group.name]) <= set(takes[other.name])
        and (theirs := fleet.template(other))
        and similar(template, theirs, fleet.flags, fleet.version)
    ]


def _up_to_minimums(fleet: Fleet, plan: ScaleUp) -> ScaleUp:
    if not fleet.flags.enforce_node_group_min_size:
        return plan
    added = dict(plan.added)
    for group in fleet.groups.values():
        short = (group.min or 0) - fleet.sizes[group.name]
        if short > added.get(group.name, 0) and (template := fleet.template(group)):
            left = _resources_left(fleet)
            if not _skipped(fleet, group, left):
                added[group.name] = min(short, _affordable(template.node, left))
    return plan._replace(added=dict(sorted(added.items())))


def _shares(node: Node) -> dict[str, int]:
    return {CPU: cores(node), MEMORY: memory(node)}


def _resources_left(fleet: Fleet) -> dict[str, int]:
    """Upstream counts each group as so many copies of its template."""
    counted = [(fleet.node(at), 1) for at in fleet.ready_nodes() if at not in fleet.group_name]
    counted += [
        (found.node, fleet.sizes[name]) for name, group in fleet.groups.items() if (found := fleet.template(group))
    ]
    limits = {CPU: fleet.flags.cores_total.max, MEMORY: fleet.flags.memory_total.max * GIB}
    return {name: limit - sum(_shares(node)[name] * n for node, n in counted) for name, limit in limits.items()}


def _affordable(node: Node, left: dict[str, int]) -> int:
    return min((left[name] // share for name, share in _shares(node).items() if share), default=0)


def _nodes_left(fleet: Fleet) -> int:
    limit = fleet.flags.max_nodes_total
    if not limit:
        return fleet.flags.max_nodes_per_scaleup
    return limit - len(fleet.ready_nodes()) - fleet.count(Readiness.NOT_STARTED)
