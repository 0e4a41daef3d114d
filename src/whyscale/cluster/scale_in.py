"""Which pods a controller deletes when it has too many. Upstream: ActivePodsWithRanks, in controller_utils.go."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from whyscale.cluster.pod import Pod
from whyscale.kube.names import POD_DELETION_COST
from whyscale.kube.times import unix

_PHASES = {"Pending": 0, "Unknown": 1, "Running": 2}


class Standing(NamedTuple):
    """Where a pod is and how it is doing, which on paper need not be as its object says."""

    pod: Pod
    node: str | int | None
    phase: str
    ready_since: float | None
    """None: it is not ready."""

    @classmethod
    def of(cls, pod: Pod) -> "Standing":
        ready = pod.condition("Ready")
        since = (unix(ready.last_transition_time) or 0) if ready and pod.ready else None
        return cls(pod, pod.node, pod.phase, since)


def scale_in_order(pods: Sequence[Standing], now: float) -> list[Pod]:
    """The active pods of one workload, the first to go first.

    A ReplicaSet thins crowded nodes and counts them only once, so it tends to leave a pod on every node.
    """
    if pods and pods[0].pod.workload.kind == "StatefulSet":
        return sorted((found.pod for found in pods), key=ordinal, reverse=True)
    neighbours = Counter([found.node for found in pods])

    def rank(standing: Standing) -> tuple[bool, int, bool, int, int, int, int, int, str, str]:
        pod, node, phase, ready_since = standing
        ready = ready_since is not None
        # Ready pods of about the same age go by UID, before restarts or creation are looked at.
        return (
            node is not None,
            _PHASES.get(phase, 0),
            ready,
            _deletion_cost(pod),
            -neighbours[node],
            _age_class(ready_since, now),
            0 if ready else -max([found.restart_count for found in pod.source.status.container_statuses], default=0),
            0 if ready else _age_class(pod.created, now),
            pod.source.metadata.uid,
            pod.key,
        )

    return [standing.pod for standing in sorted(pods, key=rank)]


def ordinal(pod: Pod) -> int:
    """Of a StatefulSet's pod."""
    suffix = pod.key.rpartition("-")[2]
    return int(suffix) if suffix.isdecimal() else -1


def _deletion_cost(pod: Pod) -> int:
    stated = pod.shape.annotations.get(POD_DELETION_COST)
    if not stated or not stated.removeprefix("-").isdecimal() or len(stated) > 11:
        return 0
    return int(stated) if -(2**31) <= int(stated) < 2**31 else 0


def _age_class(since: float | None, now: float) -> int:
    """Upstream: logarithmicRankDiff."""
    return int(math.log2((now - since) * 1e9)) if since is not None and now > since else -1
