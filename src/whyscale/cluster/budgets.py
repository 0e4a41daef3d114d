"""PodDisruptionBudgets: whom they cover, what they allow, and what the Eviction API makes of them."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import msgspec

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.cluster.workloads import Workloads
from whyscale.kube.label_index import SelectorIndex
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.policy import BudgetSpec, PodDisruptionBudget
from whyscale.kube.selectors import NOTHING, Selector, compile_selector


class Allowance(NamedTuple):
    disruptions: int
    healthy: int
    desired_healthy: int
    expected: int


class Budget(msgspec.Struct, frozen=True, eq=False, kw_only=True):
    """Compared by identity."""

    ref: Ref
    selector: Selector
    allowance: Allowance
    """Its own status or, for a manifest that has none, what the disruption controller would write."""
    source: PodDisruptionBudget


class EvictionRefusal(StrEnum):
    SEVERAL_BUDGETS = "SeveralBudgets"
    BUDGET_SPENT = "BudgetSpent"


class Budgets:
    def __init__(self, budgets: Iterable[Budget]) -> None:
        self._budgets = list(budgets)
        self._index: SelectorIndex[Budget] = SelectorIndex()
        for budget in self._budgets:
            self._index.add((budget.ref.namespace,), budget.selector, budget)
        self._covering: dict[Shape, tuple[Budget, ...]] = {}

    def __iter__(self) -> Iterator[Budget]:
        return iter(self._budgets)

    def covering(self, shape: Shape) -> tuple[Budget, ...]:
        if shape not in self._covering:
            self._covering[shape] = tuple(self._index.selecting(shape.namespace, shape.labels))
        return self._covering[shape]

    def eviction_refusal(self, pod: Pod) -> EvictionRefusal | None:
        return self.refusal_of(pod.shape, pod.phase, ready=pod.ready) if self.covering(pod.shape) else None

    def refusal_of(self, shape: Shape, phase: str, *, ready: bool) -> EvictionRefusal | None:
        """Upstream: the eviction subresource, pkg/registry/core/pod/storage/eviction.go."""
        covering = self.covering(shape)
        if not covering or phase in ("Pending", "Succeeded", "Failed") or shape.terminating:
            return None
        if len(covering) > 1:
            return EvictionRefusal.SEVERAL_BUDGETS
        allowance = covering[0].allowance
        always = covering[0].source.spec.unhealthy_pod_eviction_policy == "AlwaysAllow"
        if not ready and (always or allowance.healthy >= allowance.desired_healthy > 0):
            return None
        return None if allowance.disruptions > 0 else EvictionRefusal.BUDGET_SPENT


def budget_selector(budget: PodDisruptionBudget) -> Selector:
    selector = compile_selector(budget.spec.selector)
    return NOTHING if not selector and budget.api_version == "policy/v1beta1" else selector


def reported_allowance(budget: PodDisruptionBudget) -> Allowance | None:
    status = budget.status
    # Generators such as `kubectl create --dry-run` write a status of zeros that no controller has seen.
    if status.disruptions_allowed is None or not (
        status.observed_generation or status.expected_pods or status.disruptions_allowed
    ):
        return None
    return Allowance(status.disruptions_allowed, status.current_healthy, status.desired_healthy, status.expected_pods)


def computed_allowance(spec: BudgetSpec, pods: Sequence[Pod], workloads: Workloads) -> Allowance:
    """Upstream: the disruption controller's trySync."""
    healthy = sum(pod.ready and not pod.shape.terminating for pod in pods)
    if isinstance(spec.min_available, int):
        return allowance(spec, len(pods), healthy)
    owners = {pod.workload for pod in pods if pod.shape.controller}
    if any(owner.kind in ("DaemonSet", "Job", "CronJob") for owner in owners):
        return Allowance(0, healthy, 0, 0)  # Without a scale subresource the sync fails.
    expected = 0
    for owner in owners:
        workload = workloads.get(owner)
        expected += workload.replicas if workload else sum(pod.workload == owner for pod in pods)
    return allowance(spec, expected, healthy)


def allowance(spec: BudgetSpec, expected: int, healthy: int) -> Allowance:
    if spec.max_unavailable is not None:
        desired = max(0, expected - _pods(spec.max_unavailable, expected))
    elif spec.min_available is not None:
        desired = _pods(spec.min_available, expected)
    else:
        expected = desired = 0
    return Allowance(max(0, healthy - desired) if expected > 0 else 0, healthy, desired, expected)


def _pods(bound: int | str, of: int) -> int:
    """Percentages round up, for both bounds."""
    return bound if isinstance(bound, int) else -(-int(bound.removesuffix("%")) * of // 100)
