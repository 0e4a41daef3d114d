"""Which group grows when several could. Upstream: expander."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from whyscale.cluster.prices import hourly_price
from whyscale.cluster_autoscaler.estimator import Option, counted_requests
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.kube.quantity import CPU, MEMORY

Cost: TypeAlias = Callable[[Fleet, Option], float]


def waste(fleet: Fleet, option: Option) -> float:
    """Of capacity, not allocatable, and counting only the pending pods."""
    wasted = 0.0
    for resource in (CPU, MEMORY):
        if offered := option.node.capacity.get(resource, 0) * option.node_count:
            requested = sum(counted_requests(fleet, pod.shape).get(resource, 0) for pod in option.pods)
            wasted += (offered - requested) / offered
    return wasted


def priority(fleet: Fleet, option: Option) -> float:
    """A group that no pattern matches loses to any that one does."""
    for level, patterns in sorted(fleet.autoscaler.priorities.items(), reverse=True):
        for pattern in patterns:
            with suppress(re.error):
                if re.search(pattern, option.group.id):
                    return -level
    return float("inf")


def price(fleet: Fleet, option: Option) -> float:
    """Stands in for the provider's own price model, which cannot be seen from a cluster."""
    return (hourly_price(fleet.cluster.settings.config, option.node) or 0) * option.node_count / len(option.pods)


COSTS: dict[str, Cost] = {
    "least-waste": waste,
    "most-pods": lambda _, option: -len(option.pods),
    "least-nodes": lambda _, option: option.node_count,
    "priority": priority,
}


def best_options(fleet: Fleet, options: list[Option]) -> list[Option]:
    """Those among which the autoscaler picks at random, or by something that we cannot see. The likeliest is first."""
    for expander in fleet.flags.expander:
        if (cost := COSTS.get(expander)) is None:
            break
        costs = [cost(fleet, option) for option in options]
        options = [option for option, found in zip(options, costs, strict=True) if found == min(costs)]
    if "price" in fleet.flags.expander:
        return sorted(options, key=lambda option: (price(fleet, option), waste(fleet, option)))
    return options
