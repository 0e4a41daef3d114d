"""Which replicas go first."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from whyscale.cluster.pod import Pod
from whyscale.kube.names import POD_DELETION_COST

_PHASES = {"Pending": 0, "Unknown": 1}


def deletion_order(kind: str, pods: Sequence[Pod], node_of: Mapping[Pod, int], now: float) -> list[Pod]:
    """Upstream: ActivePodsWithRanks. Crowded nodes are thinned first, and the counts are not updated in between."""
    if kind == "StatefulSet":
        return sorted(pods, key=ordinal, reverse=True)
    crowding = Counter(node_of.get(pod) for pod in pods)

    def rank(pod: Pod) -> tuple[object, ...]:
        ready, status = pod.condition("Ready"), pod.source.status
        since = ready.last_transition_time if ready else None
        return (
            pod in node_of,
            _PHASES.get(pod.phase, 2),
            pod.ready,
            _deletion_cost(pod),
            -crowding[node_of.get(pod)],
            int(math.log2(max(now - since.timestamp(), 1e-9) * 1e9)) if since else 0,
            pod.source.metadata.uid,
            -max((container.restart_count for container in status.container_statuses), default=0),
            pod.key,
        )

    return sorted(pods, key=rank)


def ordinal(pod: Pod) -> int:
    suffix = pod.name.rpartition("-")[2]
    return int(suffix) if suffix.isdecimal() else -1


def _deletion_cost(pod: Pod) -> int:
    cost = pod.shape.annotations.get(POD_DELETION_COST, "")
    return int(cost) if re.fullmatch(r"-?[0-9]{1,10}", cost) else 0
