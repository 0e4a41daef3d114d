"""Whether a run under today's usage ends where `explain` forecasts, and if not, why."""

from collections import Counter
from typing import NamedTuple

from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.paper.rest import Rest
from whyscale.simulate.record import DrainFailed, Hold, NodeRemoved, Preempted, Rescaled
from whyscale.simulate.run import Run


class AtRest(NamedTuple):
    forecast: int
    reached: int
    unfinished: bool
    rescaled: int
    """Workloads whose HPAs moved, which the forecast leaves as they are."""
    stayed: dict[Reason | PodReason, int]
    """What keeps the nodes that the forecast removes."""
    also_went: int
    """Nodes that the forecast keeps."""
    failed_drains: int
    preemptions: int


def beside_forecast(run: Run) -> AtRest:
    cluster, log = run.scenario.cluster, run.record.log
    forecast = Rest(cluster)
    kept = {node.name for node in forecast.nodes}
    went = {entry.node for entry in log if isinstance(entry, NodeRemoved)}
    held = {
        entry.subject.name: entry.reason.pod_reason or entry.reason.reason
        for entry in log
        if isinstance(entry, Hold) and entry.ongoing and isinstance(entry.reason, Blocker)
    }
    stayed = [node.name for node in cluster.nodes if node.name not in kept and node.name not in went]
    return AtRest(
        forecast=len(forecast),
        reached=run.record.nodes.values[-1],
        unfinished=not run.at_rest,
        rescaled=len({entry.workload for entry in log if isinstance(entry, Rescaled)}),
        stayed=dict(Counter(held.get(name, Reason.NOT_UNDERUTILIZED) for name in stayed).most_common()),
        also_went=len(went & kept),
        failed_drains=sum(isinstance(entry, DrainFailed) for entry in log),
        preemptions=sum(isinstance(entry, Preempted) for entry in log),
    )
