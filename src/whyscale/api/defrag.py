"""`defrag`: from a cluster to its plan, and from a plan to the cluster."""

import gc
from collections.abc import Callable, Sequence
from typing import Any

from whyscale.api.collector import collector_paused
from whyscale.api.opening import ConfigSource, settings_from
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.discovery import discover
from whyscale.defrag.owners import pool_names
from whyscale.defrag.plan import plan_defrag
from whyscale.defrag.problem import Limits
from whyscale.defrag.steps import Event, Eviction, Outcome
from whyscale.defrag.unpinned import plan_unpinned
from whyscale.errors import ClusterError, InputError, UsageError, did_you_mean, there_are
from whyscale.explain.gaps import gaps
from whyscale.progress import Progress, silent
from whyscale.render.defrag.build import plan_document, unpinned_document
from whyscale.render.defrag.document import DefragPlan

_NEEDED_TO_EVICT = (
    "Node",
    "Pod",
    "PodDisruptionBudget",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "CSINode",
    "Namespace",
    "Deployment",
    "ReplicaSet",
    "ReplicationController",
    "StatefulSet",
    "Job",
    "StorageClass",
    "NodePool",
    "NodeClaim",
)


def defrag(cluster: Cluster, limits: Limits, *, with_fixes: bool, progress: Progress) -> DefragPlan:
    _check_limits(cluster, limits)
    if missing := [gap.kind for gap in gaps(cluster) if gap.kind in ("Node", "Pod")]:
        raise InputError(
            f"A plan needs every {missing[0].lower()} of the cluster, and not all were read; "
            "`whyscale explain` says what is missing."
        )
    plan = plan_defrag(cluster, limits, progress)
    if with_fixes:
        return unpinned_document(plan_unpinned(cluster, plan, limits, progress), plan)
    return plan_document(cluster, plan)


def _check_limits(cluster: Cluster, limits: Limits) -> None:
    known = pool_names(cluster)
    for pool in sorted(limits.pools - known):
        hint = did_you_mean(pool, known) or there_are(known)
        raise UsageError(f"There is no pool {pool!r}.{hint}")
    if not 0 <= limits.headroom < 1:
        raise UsageError("The headroom must be at least 0% and below 100%.")
    if not 0 < limits.effort <= 1000 or (limits.max_moves or 0) < 0:
        raise UsageError("The effort must be above 0 and at most 1000, and the number of moves at least 0.")


def apply_plan(
    plan: DefragPlan,
    *,
    timeout: float = 600,
    config: ConfigSource = None,
    tell: Callable[[Event], None] = lambda event: None,
    **kubectl_flags: Any,
) -> Outcome:
    """Cordons and evicts, on the cluster that the plan was read from. `timeout` is in seconds, for each wait.

    Raises only if nothing was changed. A run that stops part of the way says why in its outcome.
    """
    from whyscale.eviction.client import Client
    from whyscale.eviction.run import Run
    from whyscale.sources.live import Target, connect, reader

    require_applicable(plan)
    stated = settings_from(config)
    with connect(Target(**kubectl_flags)) as connection:
        if connection.endpoint.url != plan.cluster.server:
            raise ClusterError(f"The plan is for {plan.cluster.server}, but kubectl now points at another cluster.")

        @collector_paused()
        def read() -> Cluster:
            gc.collect()  # The command line runs without the collector, and each reading leaves a cluster behind.
            inventory = reader.read(connection, silent)
            cluster = Cluster(inventory, discover(inventory, stated))
            _require_read([gap.kind for gap in gaps(cluster)])
            return cluster

        evictions = [Eviction(move.pod, move.uid, move.source) for move in plan.moves]
        return Run(Client(connection), read, plan.drain, timeout, tell).carry_out(evictions)


def require_applicable(plan: DefragPlan) -> None:
    if plan.cluster.server is None or plan.with_fixes:
        raise UsageError("Only a plan for a live cluster, as it is now, can be applied.")
    _require_read([gap.kind for gap in plan.gaps])


def _require_read(missing: Sequence[str]) -> None:
    if kinds := sorted(set(missing).intersection(_NEEDED_TO_EVICT)):
        raise ClusterError(
            f"It is not safe to evict without reading all {', '.join(kinds)} objects; grant `list` on them."
        )


def undo_cordons(
    *, tell: Callable[[Event], None] = lambda event: None, **kubectl_flags: Any
) -> tuple[str, list[Event]]:
    """Uncordons every node that `apply_plan` left cordoned. Returns the cluster's name, and what was done."""
    from whyscale.eviction.client import Client
    from whyscale.eviction.cordons import release_all
    from whyscale.sources.live import Target, connect

    with connect(Target(**kubectl_flags)) as connection:
        return f"{connection.endpoint.name} ({connection.endpoint.url})", release_all(Client(connection), tell)
