"""One file for each upstream plugin. A filter turns a shape into checks; most shapes need very few."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from whyscale.cluster.shape import Shape
from whyscale.scheduler.filters import (
    inter_pod_affinity,
    node_affinity,
    node_ports,
    node_resources,
    node_unschedulable,
    node_volume_limits,
    pod_topology_spread,
    taint_toleration,
    volume_binding,
    volume_restrictions,
    volume_zone,
)
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.refusal import Check

Filter: TypeAlias = Callable[[Placement, Shape], Sequence[Check]]

# Upstream's default order, after what its PreFilter stage rules out. NodeName has no part here: a pod that
# names its node never reaches the scheduler, and the autoscalers clear the name before they move one.
FILTERS: tuple[Filter, ...] = (
    node_affinity.conflicting_names,
    volume_binding.unusable_claims,
    node_affinity.named_nodes,
    node_unschedulable.checks,
    taint_toleration.checks,
    node_affinity.checks,
    node_ports.checks,
    node_resources.checks,
    volume_restrictions.checks,
    node_volume_limits.checks,
    volume_binding.checks,
    volume_zone.checks,
    pod_topology_spread.checks,
    inter_pod_affinity.checks,
)
