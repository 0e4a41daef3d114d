"""Which verdicts would flip if a flag that the cluster does not reveal had another plausible value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.cluster.versions import PLAUSIBLE_FLAGS
from whyscale.cluster_autoscaler.drain import DrainRules
from whyscale.cluster_autoscaler.eligibility import candidate
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict, passes_rules

_GOVERNS: dict[str, Reason | PodReason] = {
    "scale_down_utilization_threshold": Reason.NOT_UNDERUTILIZED,
    "ignore_daemonsets_utilization": Reason.NOT_UNDERUTILIZED,
    "skip_nodes_with_local_storage": PodReason.LOCAL_STORAGE,
    "skip_nodes_with_system_pods": PodReason.SYSTEM_POD,
}


class OtherFlag(NamedTuple):
    name: str
    value: object


def flipping_flags(fleet: Fleet, verdicts: Sequence[NodeVerdict]) -> dict[str, list[OtherFlag]]:
    """By node name. These flags decide only whether a node's pods are tried elsewhere, not whether they fit."""
    flips: dict[str, list[OtherFlag]] = {}
    actual = fleet.drain
    try:
        for field, value in _plausible(fleet):
            fleet.drain = DrainRules(fleet.cluster, replace(actual.flags, **{field: value}), actual.now, actual.budgets)
            for verdict in verdicts:
                if any((found.pod_reason or found.reason) is not _GOVERNS[field] for found in verdict.blockers):
                    continue
                at = fleet.placement.table.index[verdict.node.name]
                if passes_rules(candidate(fleet, at, cluster_unhealthy=False)) != verdict.removable:
                    flips.setdefault(verdict.node.name, []).append(OtherFlag(field.replace("_", "-"), value))
    finally:
        fleet.drain = actual
    return flips


def _plausible(fleet: Fleet) -> Iterator[tuple[str, object]]:
    settings = fleet.cluster.settings
    for field, values in PLAUSIBLE_FLAGS[settings.autoscaler.profile].items():
        if settings.provenance[field.replace("_", "-")].assumed:
            yield from ((field, value) for value in values if value != getattr(settings.autoscaler.flags, field))
