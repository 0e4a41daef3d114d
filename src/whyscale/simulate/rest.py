"""Whether a run under today's usage ends where `explain` forecasts, and if not, why."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.paper.rest import Rest
from whyscale.simulate.record import EXPIRED, Disrupted, DrainFailed, KedaScaled, NodeRemoved, Preempted, Rescaled
from whyscale.simulate.run import Run


class AtRest(NamedTuple):
    forecast: int
    reached: int
    unfinished: bool
    rescaled: int
    """Workloads whose HPAs moved, which the forecast leaves as they are."""
    stayed: dict[StrEnum, int]
    """What keeps the nodes that the forecast removes."""
    also_went: int
    """Nodes that the forecast keeps."""
    new_nodes: tuple[int, int]
    """At the end of the run, and of the forecast."""
    failed_drains: int
    preemptions: int
    expired: int
    karpenter_stopped: bool


def beside_forecast(run: Run) -> AtRest:
    cluster, log = run.scenario.cluster, run.record.log
    forecast = Rest(cluster)
    real, reached = set(cluster.node_named), run.record.nodes.values[-1]
    kept = {node.name for node in forecast.nodes}
    went = {entry.node for entry in log if isinstance(entry, NodeRemoved)}
    holds = run.record.holds
    held: dict[str, StrEnum] = {name: found.pod_reason or found.reason for name, found in holds.last_blockers.items()}
    held |= {name: found.reason for name, found in holds.last_karpenter_blockers.items()}
    stayed = [node.name for node in cluster.nodes if node.name not in kept and node.name not in went]
    return AtRest(
        forecast=len(forecast),
        reached=reached,
        unfinished=not run.at_rest,
        rescaled=len({entry.workload for entry in log if isinstance(entry, Rescaled | KedaScaled)}),
        stayed=dict(Counter(held.get(name, Reason.NOT_UNDERUTILIZED) for name in stayed).most_common()),
        also_went=len(went & kept & real),
        new_nodes=(reached - len(real - went), len(kept - real)),
        failed_drains=sum(isinstance(entry, DrainFailed) for entry in log),
        expired=sum(isinstance(entry, Disrupted) and entry.cause == EXPIRED for entry in log),
        karpenter_stopped=bool(cluster.settings.karpenter and cluster.settings.karpenter.stopped),
        preemptions=sum(isinstance(entry, Preempted) for entry in log),
    )
