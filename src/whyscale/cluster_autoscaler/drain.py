"""The drain rules: may this pod be moved? Upstream: simulator/drainability/rules.

Upstream stops at the first rule with an opinion. We stop only at one that lets the pod go, so the first blocker is
upstream's and the rest are those that would surface once it was cured.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from whyscale.cluster.budgets import Budgets
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.kube.names import PAPER_HASH, POD_TEMPLATE_HASH, SAFE_TO_EVICT, SAFE_TO_EVICT_LOCAL_VOLUMES
from whyscale.kube.objects.meta import Ref, api_group
from whyscale.kube.objects.pods import Volume
from whyscale.kube.version import Version

SYSTEM_NAMESPACE = "kube-system"
_REPLICATING_KINDS = ("ReplicaSet", "ReplicationController", "Job", "StatefulSet")
_TERMINATION_SLACK = 30


class Fate(Enum):
    """What becomes of a pod when its node is drained."""

    MOVES = auto()
    GOES_WITH_NODE = auto()
    RUNS_TO_COMPLETION = auto()


class Block(NamedTuple):
    reason: PodReason
    names: tuple[str, ...] = ()
    actual: float | None = None
    limit: float | None = None

    def by(self, pod: Pod) -> Blocker:
        return Blocker(Reason.BLOCKED_BY_POD, self.reason, pod, self.names, self.actual, self.limit)


class Drainability(NamedTuple):
    fate: Fate
    blocks: tuple[Block, ...]


class DrainRules:
    """The rules under one set of flags, at one time."""

    def __init__(self, cluster: Cluster, flags: AutoscalerFlags, now: float, budgets: Budgets | None = None) -> None:
        self.cluster = cluster
        self.flags = flags
        self.now = now
        self.budgets = budgets or cluster.budgets
        self.version = cluster.settings.autoscaler.version
        self._rules = RULES if self.version in ClusterAutoscaler.RULE_LIST else RULES_BEFORE_THE_LIST
        self._known: dict[Shape | Pod, Drainability] = {}

    def judge(self, pod: Pod) -> Drainability:
        shape = pod.shape
        # Replicas share a verdict, except where a rule reads a pod's own age.
        key = pod if shape.terminating or (shape.namespace == SYSTEM_NAMESPACE and not pod.is_daemon) else shape
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._apply(pod)
        return known

    def _apply(self, pod: Pod) -> Drainability:
        blocks: list[Block] = []
        for rule in self._rules:
            opinion = rule(pod, self)
            if isinstance(opinion, Block):
                blocks.append(opinion)
            elif opinion is not None:
                return Drainability(opinion, tuple(blocks))
        return Drainability(Fate.MOVES, tuple(blocks))


Opinion: TypeAlias = Fate | Block | None


def mirror(pod: Pod, drain: DrainRules) -> Opinion:
    return Fate.GOES_WITH_NODE if pod.is_mirror else None


def long_terminating(pod: Pod, drain: DrainRules) -> Opinion:
    return Fate.GOES_WITH_NODE if is_long_terminating(pod, drain.version, drain.now) else None


def replica_count(pod: Pod, drain: DrainRules) -> Opinion:
    """A controller whose kind was not captured is taken to exist."""
    owner = pod.shape.controller
    if not drain.flags.skip_nodes_with_custom_controller_pods or owner is None:
        return None
    ignores_foreign = {
        "DaemonSet": ClusterAutoscaler.IGNORES_FOREIGN_DAEMON_SETS,
        "StatefulSet": ClusterAutoscaler.IGNORES_FOREIGN_STATEFUL_SETS,
    }.get(owner.kind)
    if ignores_foreign and drain.version in ignores_foreign and api_group(owner.api_version) != "apps":
        return None
    if owner.kind != "DaemonSet" and (pod.is_daemon or owner.kind not in _REPLICATING_KINDS):
        return None
    ref = Ref(owner.kind, pod.namespace, owner.name)
    controller = drain.cluster.workloads.get(ref)
    if controller is None:
        is_gone = drain.cluster.knows(owner.kind) and pod.shape.labels.get(POD_TEMPLATE_HASH) != PAPER_HASH
        return Block(PodReason.CONTROLLER_NOT_FOUND, (str(ref),)) if is_gone else None
    if owner.kind in ("ReplicaSet", "ReplicationController") and controller.replicas < drain.flags.min_replica_count:
        return Block(PodReason.MIN_REPLICAS, (str(ref),), controller.replicas, drain.flags.min_replica_count)
    return None


def daemon_set(pod: Pod, drain: DrainRules) -> Opinion:
    return Fate.GOES_WITH_NODE if pod.is_daemon else None


def safe_to_evict(pod: Pod, drain: DrainRules) -> Opinion:
    """Only the exact word counts; "True" does not."""
    return Fate.MOVES if pod.shape.annotations.get(SAFE_TO_EVICT) == "true" else None


def on_completion(pod: Pod, drain: DrainRules) -> Opinion:
    asked = pod.shape.annotations.get(SAFE_TO_EVICT) == "on-completion"
    return Fate.RUNS_TO_COMPLETION if asked and drain.version in ClusterAutoscaler.ON_COMPLETION else None


def replicated(pod: Pod, drain: DrainRules) -> Opinion:
    owner = pod.shape.controller
    if owner is None:
        return Block(PodReason.NOT_REPLICATED)
    # Pods made on paper name their Deployment, where real ones name its ReplicaSet.
    on_paper = owner.kind == "Deployment" and not pod.source.metadata.uid
    if drain.flags.skip_nodes_with_custom_controller_pods and owner.kind not in _REPLICATING_KINDS and not on_paper:
        return Block(PodReason.NOT_REPLICATED, (owner.kind,))
    return None


def system(pod: Pod, drain: DrainRules) -> Opinion:
    """Once old enough, such a pod skips every later rule too."""
    if not drain.flags.skip_nodes_with_system_pods or pod.namespace != SYSTEM_NAMESPACE:
        return None
    if drain.budgets.covering(pod.shape):
        return None
    timeout = drain.flags.blocking_system_pod_distruption_timeout
    age = None if pod.created is None else drain.now - pod.created
    return Fate.MOVES if age is not None and age > timeout else Block(PodReason.SYSTEM_POD, (), age, timeout)


def not_safe_to_evict(pod: Pod, drain: DrainRules) -> Opinion:
    return Block(PodReason.NOT_SAFE_TO_EVICT) if pod.shape.annotations.get(SAFE_TO_EVICT) == "false" else None


def local_storage(pod: Pod, drain: DrainRules) -> Opinion:
    if not drain.flags.skip_nodes_with_local_storage:
        return None
    volumes = blocking_volumes(pod.shape, drain.version)
    return Block(PodReason.LOCAL_STORAGE, tuple(volume.name for volume in volumes)) if volumes else None


def disruption_budget(pod: Pod, drain: DrainRules) -> Opinion:
    """It does not count pods: a budget of one lets a node with three such pods through."""
    spent = [budget for budget in drain.budgets.covering(pod.shape) if budget.allowance.disruptions < 1]
    return Block(PodReason.NOT_ENOUGH_PDB, tuple(budget.ref.key for budget in spent)) if spent else None


Rule: TypeAlias = Callable[[Pod, DrainRules], Opinion]

# Upstream's Terminal rule has no place here: finished pods never enter the snapshot.
RULES: tuple[Rule, ...] = (
    mirror,
    long_terminating,
    replica_count,
    daemon_set,
    safe_to_evict,
    on_completion,
    replicated,
    system,
    not_safe_to_evict,
    local_storage,
    disruption_budget,
)


def _unless_safe_to_evict(rule: Rule) -> Rule:
    return lambda pod, drain: None if safe_to_evict(pod, drain) else rule(pod, drain)


RULES_BEFORE_THE_LIST: tuple[Rule, ...] = (
    mirror,
    long_terminating,
    replica_count,
    daemon_set,
    *map(_unless_safe_to_evict, (replicated, system, local_storage, not_safe_to_evict)),
    disruption_budget,
)


def is_long_terminating(pod: Pod, version: Version, now: float) -> bool:
    deleted = pod.source.metadata.deletion_timestamp
    if deleted is None or version not in ClusterAutoscaler.SKIPS_LONG_TERMINATING:
        return False
    return now > deleted.timestamp() + pod.shape.spec.termination_grace_period_seconds + _TERMINATION_SLACK


def blocking_volumes(shape: Shape, version: Version) -> list[Volume]:
    """The list in the annotation is split on commas with no trimming."""
    exempt = shape.annotations.get(SAFE_TO_EVICT_LOCAL_VOLUMES, "").split(",")
    if version not in ClusterAutoscaler.SAFE_TO_EVICT_LOCAL_VOLUMES:
        exempt = []
    memory_is_local = version not in ClusterAutoscaler.MEMORY_EMPTY_DIR_IS_NOT_LOCAL
    return [
        volume
        for volume in shape.spec.volumes
        if volume.name not in exempt
        and (volume.host_path or (volume.empty_dir and (memory_is_local or volume.empty_dir.medium != "Memory")))
    ]
