"""Pods that wait for a preemption to finish. Upstream: RunFilterPluginsWithNominatedPods.

A node must pass both with and without the pods nominated for it. They count for that node alone, not for its zone.
"""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.scheduler.fit import feasible, refusals
from whyscale.scheduler.node_table import Mask
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.refusal import Cause, Refusal
from whyscale.scheduler.tallies import disk_uses


def filter_beside(
    placement: Placement, shape: Shape, nominees: Mapping[int, Sequence[Pod]]
) -> tuple[Mask, list[Refusal]]:
    """The nodes that pass, and why the others do not."""
    passing, table = feasible(placement, shape), placement.table
    found = refusals(placement, shape, placement.present & ~table.only(nominees))
    for node, pods in nominees.items():
        only, unseen = table.only((node,)), _skipped(placement, shape)
        with placement.trial():
            for pod in pods:
                placement.add(pod, node)
            refused = [refusal for refusal in refusals(placement, shape, only) if refusal.cause not in unseen]
        passing[node] &= not refused
        found += refused or refusals(placement, shape, only)
    return passing, _merged(found) if nominees else found


def _skipped(placement: Placement, shape: Shape) -> set[Cause]:
    """A PreFilter sees no nominated pod, and turns its plugin off if it finds nothing else to check."""
    tallies, table = placement.tallies, placement.table
    repelled = any(
        table.column(term.topology_key).sharing_domain_with(tallies.holding(term)).any()
        for term in tallies.repelling(shape)
    )
    in_use = {
        Cause.OTHERS_ANTI_AFFINITY: repelled or shape.affinity or shape.anti_affinity,
        Cause.CLAIM_IN_USE: any(any(disk_uses(volume)) for volume in shape.spec.volumes),
    }
    return {cause for cause, used in in_use.items() if not used}


def _merged(found: Iterable[Refusal]) -> list[Refusal]:
    by_rule: dict[tuple[str, str], Refusal] = {}
    for refusal in found:
        key = refusal.reason, refusal.rule
        if first := by_rule.get(key):
            refusal = replace(first, count=first.count + refusal.count, names=(), also_available=())
        by_rule[key] = refusal
    return list(by_rule.values())
