"""From a template to the pod that the API server would store. Live pods have been through this already."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from whyscale.cluster.requests import effective_milli
from whyscale.cluster.versions import Kubernetes
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.meta import Expression
from whyscale.kube.objects.pods import Container, PodSpec, Requirements
from whyscale.kube.objects.policy import Limit, LimitRange, PriorityClass, RuntimeClass
from whyscale.kube.objects.scheduling import PodAffinity, PodAffinityTerm, Taint, Toleration
from whyscale.kube.quantity import Quantity
from whyscale.kube.selectors import Labels
from whyscale.kube.version import Version

_BUILT_IN_PRIORITIES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}
_NODE = "node.kubernetes.io/"
_NODE_LOST = (Taint(_NODE + "not-ready", effect="NoExecute"), Taint(_NODE + "unreachable", effect="NoExecute"))
_DAEMON_TAINTS = ("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")


class Admission:
    def __init__(self, inventory: Inventory, kubernetes: Version) -> None:
        classes = inventory.of(PriorityClass)
        self._priorities = _BUILT_IN_PRIORITIES | {found.metadata.name: found.value for found in classes}
        self._priorities[""] = min((found.value for found in classes if found.global_default), default=0)
        self._runtimes = {found.metadata.name: found for found in inventory.of(RuntimeClass)}
        self._merges_label_keys = kubernetes in Kubernetes.AFFINITY_LABEL_KEYS
        self._limits: dict[str, list[Limit]] = defaultdict(list)
        for found in inventory.of(LimitRange):
            self._limits[found.metadata.namespace] += [item for item in found.spec.limits if item.type == "Container"]

    def admit(self, spec: PodSpec, namespace: str, labels: Labels, *, daemon: bool = False) -> PodSpec:
        spec = replace(
            spec,
            containers=tuple(self._container(container, spec, namespace) for container in spec.containers),
            init_containers=tuple(self._container(container, spec, namespace) for container in spec.init_containers),
            priority=self._priorities.get(spec.priority_class_name, 0) if spec.priority is None else spec.priority,
            tolerations=_tolerations(spec, daemon),
        )
        if spec.resources:
            spec.resources = _pod_level(spec, spec.resources)
        if runtime := self._runtimes.get(spec.runtime_class_name):
            spec.overhead = runtime.overhead.pod_fixed
            spec.node_selector = spec.node_selector | runtime.scheduling.node_selector
            spec.tolerations += runtime.scheduling.tolerations
        if self._merges_label_keys:
            spec.affinity = replace(
                spec.affinity,
                pod_affinity=_with_label_keys(spec.affinity.pod_affinity, labels),
                pod_anti_affinity=_with_label_keys(spec.affinity.pod_anti_affinity, labels),
            )
        return spec

    def _container(self, container: Container, spec: PodSpec, namespace: str) -> Container:
        limits = container.resources.limits
        requests = limits | container.resources.requests
        for limit in self._limits.get(namespace, ()):
            default_limits = limit.max | limit.default
            limits = default_limits | limits
            requests = limit.min | default_limits | limit.default_request | requests
        ports = container.ports
        if spec.host_network:
            ports = tuple(replace(port, host_port=port.host_port or port.container_port) for port in ports)
        return replace(container, resources=Requirements(requests, limits), ports=ports)


def _pod_level(spec: PodSpec, stated: Requirements) -> Requirements:
    if not stated.limits:
        return stated
    aggregate = effective_milli(replace(spec, overhead={}), pod_level=False)
    of_containers: Mapping[str, Quantity] = {name: f"{amount}m" for name, amount in aggregate.items()}
    return Requirements({**stated.limits, **of_containers, **stated.requests}, stated.limits)


def _tolerations(spec: PodSpec, daemon: bool) -> tuple[Toleration, ...]:
    """Upstream: AddOrUpdateDaemonPodTolerations, or else DefaultTolerationSeconds, which reads no operator or value."""
    if daemon:
        keys = (*_DAEMON_TAINTS, "network-unavailable") if spec.host_network else _DAEMON_TAINTS
        taints = [*_NODE_LOST, *(Taint(_NODE + key, effect="NoSchedule") for key in keys)]
    else:
        named = {own.key for own in spec.tolerations if own.effect in ("", "NoExecute")}
        taints = [taint for taint in _NODE_LOST if named.isdisjoint(("", taint.key))]
    added = (Toleration(taint.key, "Exists", effect=taint.effect) for taint in taints)
    return spec.tolerations + tuple(toleration for toleration in added if toleration not in spec.tolerations)


def _with_label_keys(affinity: PodAffinity, labels: Labels) -> PodAffinity:
    def merged(term: PodAffinityTerm) -> PodAffinityTerm:
        if term.label_selector is None:
            return term
        own = [Expression(key, "In", (labels[key],)) for key in term.match_label_keys if key in labels]
        own += [Expression(key, "NotIn", (labels[key],)) for key in term.mismatch_label_keys if key in labels]
        expressions = (*term.label_selector.match_expressions, *own)
        return replace(term, label_selector=replace(term.label_selector, match_expressions=expressions))

    return PodAffinity(
        tuple(map(merged, affinity.required)),
        tuple(replace(term, pod_affinity_term=merged(term.pod_affinity_term)) for term in affinity.preferred),
    )
