"""What a pod asks of a node. Upstream: component-helpers resource.PodRequests."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from whyscale.kube.objects.meta import condition
from whyscale.kube.objects.pods import Container, PodSpec, PodStatus
from whyscale.kube.quantity import CPU, MEMORY, Quantity, Resources, from_milli, milli


def in_milli(quantities: Mapping[str, Quantity]) -> dict[str, int]:
    return {name: milli(quantity) for name, quantity in quantities.items()}


def declared(container: Container) -> dict[str, int]:
    return in_milli(container.resources.requests)


def bounded(amounts: Resources) -> Resources:
    """The API accepts any quantity, but the sum over a node's pods must fit 64 bits. No machine comes near this."""
    return {name: min(amount, 2**52) for name, amount in amounts.items()}


def effective_requests(
    spec: PodSpec, *, pod_level: bool, of_container: Callable[[Container], dict[str, int]] = declared
) -> Resources:
    """`pod_level`: whether this release honours `spec.resources`. `of_container` answers in thousandths."""
    return _rounded(effective_milli(spec, pod_level=pod_level, of_container=of_container))


def effective_milli(
    spec: PodSpec, *, pod_level: bool, of_container: Callable[[Container], dict[str, int]] = declared
) -> dict[str, int]:
    total = _sum(map(of_container, spec.containers))
    if spec.init_containers:
        sidecars: dict[str, int] = {}
        peaks = []
        for container in spec.init_containers:
            beside_sidecars = _sum((sidecars, of_container(container)))
            if container.is_sidecar:
                sidecars = beside_sidecars
            peaks.append(beside_sidecars)
        total = _largest((_sum((total, sidecars)), *peaks))
    if pod_level and spec.resources:
        for name, amount in in_milli(spec.resources.requests).items():
            if name in (CPU, MEMORY) or name.startswith("hugepages-"):
                total[name] = amount
    return _sum((total, in_milli(spec.overhead))) if spec.overhead else total


def resized_requests(spec: PodSpec, status: PodStatus, *, pod_level: bool) -> Resources:
    """While a resize is under way, a container holds the larger of what it asks for and what it has."""
    statuses = {found.name: found for found in status.container_statuses}
    sidecars = {container.name for container in spec.init_containers if container.is_sidecar}
    statuses |= {found.name: found for found in status.init_container_statuses if found.name in sidecars}
    infeasible = resize_is_infeasible(status)

    def held(container: Container) -> dict[str, int]:
        found = statuses.get(container.name)
        if found is None or found.resources is None:
            return declared(container)
        granted = [found.resources.requests, found.allocated_resources]
        if not infeasible and all(amounts == container.resources.requests for amounts in granted):
            return declared(container)
        return _largest(map(in_milli, granted if infeasible else [*granted, container.resources.requests]))

    return effective_requests(spec, pod_level=pod_level, of_container=held)


def resize_is_infeasible(status: PodStatus) -> bool:
    pending = condition(status.conditions, "PodResizePending")
    return status.resize == "Infeasible" or (pending is not None and pending.reason == "Infeasible")


def container_requests(spec: PodSpec) -> Resources:
    """Regular containers only, which is all that older autoscalers count."""
    return _rounded(_sum(map(declared, spec.containers)))


def _rounded(amounts: dict[str, int]) -> Resources:
    return bounded({name: from_milli(name, amount) for name, amount in amounts.items() if amount})


def _sum(parts: Iterable[dict[str, int]]) -> dict[str, int]:
    total: dict[str, int] = {}
    for part in parts:
        for name, amount in part.items():
            total[name] = total.get(name, 0) + amount
    return total


def _largest(parts: Iterable[dict[str, int]]) -> dict[str, int]:
    largest: Counter[str] = Counter()
    for part in parts:
        largest |= Counter(part)
    return dict(largest)
