"""How Karpenter sorts pods: which move, which hold their node, and what moving one costs. Upstream: utils/pod."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import isfinite
from typing import NamedTuple

from whyscale.cluster.budgets import Budget, Budgets
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.cluster.storage import Storage
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.blockers import Blocker, Reason
from whyscale.kube.names import DISRUPTED_TAINT, DO_NOT_DISRUPT, POD_DELETION_COST
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.kube.times import duration_seconds, unix
from whyscale.kube.version import Version

DISRUPTED = Taint(DISRUPTED_TAINT, effect="NoSchedule")


class Traits(NamedTuple):
    daemon: bool
    movable: bool
    cost: float
    """Upstream: EvictionCost."""
    budgets: tuple[Budget, ...]
    """The PodDisruptionBudgets that are consulted for it."""
    may_block: bool


class PodRules:
    def __init__(
        self,
        cluster: Cluster,
        version: Version,
        now: float,
        budgets: Budgets | None = None,
        started: Callable[[Pod], float | None] = lambda pod: unix(pod.source.status.start_time),
    ) -> None:
        """`budgets` and `started` are for a time at which the objects are out of date."""
        self.budgets, self._version, self.now = budgets or cluster.budgets, version, now
        self._started = started
        self._traits: dict[Shape, Traits] = {}
        self._ranks: dict[Pod, tuple[int, int, float, str, str]] = {}
        self._most_ranks = 2 * len(cluster.pods)

    def advance(self, now: float) -> None:
        """Moves on to a time at which the budgets may allow more, or less, and some pods are gone."""
        self.now = now
        self._traits = {
            shape: traits
            for shape, traits in self._traits.items()
            if not traits.budgets or traits.budgets == self.budgets.covering(shape)
        }
        if len(self._ranks) > self._most_ranks:
            self._ranks.clear()

    def traits(self, pod: Pod) -> Traits:
        return self._traits.get(pod.shape) or self._learn(pod)

    def rank(self, pod: Pod) -> tuple[int, int, float, str, str]:
        """The order in which pods are placed. Upstream: byCPUAndMemoryDescending."""
        if pod not in self._ranks:
            cpu, memory = pod.shape.requests.get(CPU, 0), pod.shape.requests.get(MEMORY, 0)
            self._ranks[pod] = -cpu, -memory, pod.created or 0, pod.source.metadata.uid, pod.key
        return self._ranks[pod]

    def opt_out(self, pod: Pod) -> Blocker | None:
        """Upstream: IsDoNotDisruptActive."""
        value = pod.shape.annotations.get(DO_NOT_DISRUPT)
        if value is None or pod.shape.terminating:
            return None
        if value == "true":
            return Blocker(Reason.DO_NOT_DISRUPT_POD, pod)
        seconds, started = protected_seconds(value, self._version), self._started(pod)
        if seconds and (started is None or self.now - started < seconds):
            return Blocker(Reason.DO_NOT_DISRUPT_POD, pod, until=started and started + seconds)
        return None

    def budget_block(self, pod: Pod) -> Blocker | None:
        """Upstream: pdb.Limits.CanEvictPods. The allowance is read, never counted down."""
        budgets = self.traits(pod).budgets
        if len(budgets) > 1 and self._version in Karpenter.SEVERAL_BUDGETS_BLOCK:
            return Blocker(Reason.SEVERAL_PDBS, pod, tuple(budget.ref.key for budget in budgets))
        for budget in budgets:
            if not budget.allowance.disruptions and not _exempts(budget, pod):
                return Blocker(Reason.PDB, pod, (budget.ref.key,))
        return None

    def can_ever_leave(self, pod: Pod) -> bool:
        """Room is made only for these. Upstream: IsCurrentlyReschedulable."""
        if not self.traits(pod).may_block or self._version not in Karpenter.SKIPS_UNEVICTABLE_PODS:
            return True
        budgets = self.traits(pod).budgets
        if self.opt_out(pod) or (len(budgets) > 1 and self._version in Karpenter.SEVERAL_BUDGETS_BLOCK):
            return False
        return all(_exempts(budget, pod) or not _never_allows(budget) for budget in budgets)

    def _learn(self, pod: Pod) -> Traits:
        shape = pod.shape
        owners = {(owner.api_version, owner.kind) for owner in pod.source.metadata.owner_references}
        daemon, mirror = ("apps/v1", "DaemonSet") in owners, ("v1", "Node") in owners
        evicted = not (shape.terminating or mirror or shape.node_rules.tolerates(DISRUPTED))
        budgets = self.budgets.covering(shape) if evicted else ()
        tight = len(budgets) > 1 or any(not budget.allowance.disruptions or _never_allows(budget) for budget in budgets)
        traits = self._traits[shape] = Traits(
            daemon=daemon,
            movable=(not shape.terminating or ("apps/v1", "StatefulSet") in owners) and not daemon and not mirror,
            cost=min(10.0, max(-10.0, 1 + _deletion_cost(shape) / 2**27 + shape.priority / 2**25)),
            budgets=budgets,
            may_block=tight or DO_NOT_DISRUPT in shape.annotations,
        )
        return traits


def protected_seconds(value: str, version: Version) -> float | None:
    """What a pod's do-not-disrupt annotation means as a duration, if anything."""
    with suppress(ValueError):
        if version in Karpenter.DO_NOT_DISRUPT_DURATION and (seconds := duration_seconds(value)) > 0:
            return seconds
    return None


def local_claims(storage: Storage, pod: Pod) -> Iterator[str]:
    """Those whose data is on the pod's node and is meant to outlive the pod. Karpenter takes them to be movable."""
    for claim in storage.claims(pod.shape) if pod.shape.claims else ():
        spec, owned = claim.volume and claim.volume.spec, claim.object and claim.object.metadata.controller
        if spec and (spec.local or spec.host_path) and not (owned and owned.kind == "Pod"):
            yield claim.name


def _exempts(budget: Budget, pod: Pod) -> bool:
    ready = pod.condition("Ready")
    always = budget.source.spec.unhealthy_pod_eviction_policy == "AlwaysAllow"
    return always and ready is not None and ready.status == "False"


def _never_allows(budget: Budget) -> bool:
    return budget.source.spec.max_unavailable in (0, "0%") or budget.source.spec.min_available == "100%"


def _deletion_cost(shape: Shape) -> float:
    with suppress(ValueError):
        if isfinite(cost := float(shape.annotations.get(POD_DELETION_COST, 0))):
            return cost
    return 0
