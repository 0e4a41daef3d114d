"""How low a container's request may go."""

import math
from typing import Any

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.history import History, Use
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.policy import LimitRange
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.quantity import CPU, MEMORY, resources
from whyscale.paper.changes import Patch
from whyscale.paper.cures import in_template, patch_of

MEBIBYTE = 2**20
UNIT = {CPU: 1, MEMORY: MEBIBYTE}
_LEAST = {CPU: 10, MEMORY: 32 * MEBIBYTE}


class Sizing:
    def __init__(self, cluster: Cluster, history: History | None, headroom: float) -> None:
        self.history = history
        self.headroom = headroom
        self._cluster = cluster
        self._known: dict[tuple[Ref, str], dict[str, Use]] = {}
        self._minimums: dict[tuple[str, str], int] = {}
        for found in cluster.inventory.of(LimitRange):
            for limit in found.spec.limits:
                for resource, least in resources(limit.min).items() if limit.type in ("Container", "Pod") else ():
                    key = found.metadata.namespace, resource
                    self._minimums[key] = max(self._minimums.get(key, 0), least)

    def use_of(self, workload: Ref, resource: str) -> dict[str, Use]:
        """By container. Today's sample counts too, since history may end before it."""
        if (workload, resource) not in self._known:
            names = [pod.name for pod in self._cluster.pods_of.get(workload, ())]
            use = dict(self.history(workload, names, resource)) if self.history else {}
            for name, amount in self.sampled(workload, resource).items():
                past = use.get(name, Use(0))
                use[name] = Use(max(past.amount, amount), past.seconds)
            self._known[workload, resource] = use
        return self._known[workload, resource]

    def sampled(self, workload: Ref, resource: str) -> dict[str, int]:
        """The highest over its pods. Nothing if a running pod has no sample, since that may be the busiest."""
        highest: dict[str, int] = {}
        for pod in self._cluster.pods_of.get(workload, ()):
            if (sample := self._cluster.usage.pods.get(pod.key)) is None and pod.phase == "Running":
                return {}
            running = pod.shape.spec.running_containers
            for container in sample.containers if sample else ():
                name = container.name or (running[0].name if len(running) == 1 else "")
                if (amount := resources(container.usage).get(resource)) is not None:
                    highest[name] = max(highest.get(name, 0), amount)
        return highest

    def floor(self, workload: Ref, resource: str, used: int) -> int:
        least = max(used * (1 + self.headroom), _LEAST[resource], self._minimums.get((workload.namespace, resource), 0))
        return math.ceil(round(least / UNIT[resource], 6)) * UNIT[resource]


def quantity(resource: str, amount: int) -> str:
    return f"{amount}m" if resource == CPU else f"{amount // MEBIBYTE}Mi"


def requests_patch(cluster: Cluster, workload: Workload, resource: str, sizes: dict[str, int]) -> Patch:
    spec: dict[str, list[dict[str, Any]]] = {}
    for container in workload.template.spec.running_containers:
        if container.name in sizes:
            requests = {resource: quantity(resource, sizes[container.name])}
            field = "initContainers" if container.is_sidecar else "containers"
            spec.setdefault(field, []).append({"name": container.name, "resources": {"requests": requests}})
    return patch_of(cluster, workload.ref, "strategic", in_template(spec=spec))
