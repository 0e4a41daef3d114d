"""Turns wire pods into pods with shared shapes."""

from collections.abc import Iterable, Mapping
from typing import Any

from whyscale.cluster.pod import Pod
from whyscale.cluster.requests import effective_requests, resize_is_infeasible, resized_requests
from whyscale.cluster.shape import ANY_ADDRESS, AffinityTerm, HostPort, NodeRules, PodSelector, Shape, Spread
from whyscale.cluster.versions import Kubernetes
from whyscale.cluster.workloads import Workloads
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.pods import PodObject, PodSpec
from whyscale.kube.objects.scheduling import PodAffinityTerm, TopologySpreadConstraint
from whyscale.kube.selectors import Labels, Requirement, Selector, compile_selector, equal_to, matches
from whyscale.kube.version import Version


class Shaper:
    def __init__(self, kubernetes: Version, namespace_labels: Mapping[str, Labels], workloads: Workloads) -> None:
        self._namespace_labels = namespace_labels
        self._workloads = workloads
        self._pod_level = kubernetes in Kubernetes.POD_LEVEL_RESOURCES
        self._resizes = kubernetes in Kubernetes.IN_PLACE_RESIZE
        self._sidecar_ports = kubernetes in Kubernetes.SIDECAR_HOST_PORTS
        self._node_rules: dict[NodeRules, NodeRules] = {}
        # Keyed by the identity of parts that replicas share. The first pod is kept so that no identity is reused.
        self._shapes: dict[tuple[Any, ...], tuple[Shape, Ref | None, PodObject]] = {}

    def pod(self, source: PodObject) -> Pod:
        metadata, spec, status = source.metadata, source.spec, source.status
        key = (
            metadata.namespace,
            id(metadata.labels),
            id(metadata.annotations),
            id(metadata.owner_references),
            id(spec),
            id(status.container_statuses),
            id(status.init_container_statuses),
            metadata.deletion_timestamp is None,
            resize_is_infeasible(status),
            spec.volumes and any(volume.ephemeral for volume in spec.volumes) and metadata.name,
        )
        if key not in self._shapes:
            self._shapes[key] = self._shape(source), self._workloads.top_owner(metadata), source
        shape, owner, _ = self._shapes[key]
        return Pod(
            key=f"{metadata.namespace}/{metadata.name}",
            shape=shape,
            node=source.node_name or None,
            workload=owner or source.ref,
            source=source,
        )

    def affinity_term(self, term: PodAffinityTerm, namespace: str) -> AffinityTerm:
        """Label keys need no merging here: the API server has merged them into a pod's selector."""
        namespaces: frozenset[str] | None = frozenset(term.namespaces)
        if term.namespace_selector is not None:
            selector = compile_selector(term.namespace_selector)
            selected = (name for name, labels in self._namespace_labels.items() if matches(selector, labels))
            namespaces = frozenset((*term.namespaces, *selected)) if selector else None
        elif not term.namespaces:
            namespaces = frozenset((namespace,))
        return AffinityTerm(PodSelector(namespaces, compile_selector(term.label_selector)), term.topology_key)

    def _shape(self, source: PodObject) -> Shape:
        metadata, spec, affinity = source.metadata, source.spec, source.spec.affinity
        namespace = metadata.namespace
        requests = held = effective_requests(spec, pod_level=self._pod_level)
        if self._resizes and source.status.container_statuses:
            resized = resized_requests(spec, source.status, pod_level=self._pod_level)
            held = requests if resized == requests else resized
        rules = NodeRules(spec.tolerations, equal_to(spec.node_selector), affinity.node_affinity.required)
        return Shape(
            namespace=namespace,
            labels=metadata.labels,
            annotations=metadata.annotations,
            controller=metadata.controller,
            spec=spec,
            terminating=metadata.deletion_timestamp is not None,
            requests=requests,
            held=held,
            node_rules=self._node_rules.setdefault(rules, rules),
            host_ports=self._host_ports(spec),
            claims=tuple(_claims(spec, metadata.name)),
            affinity=tuple([self.affinity_term(term, namespace) for term in affinity.pod_affinity.required]),
            anti_affinity=tuple([self.affinity_term(term, namespace) for term in affinity.pod_anti_affinity.required]),
            spread=tuple(
                [
                    spread(constraint, namespace, metadata.labels)
                    for constraint in spec.topology_spread_constraints
                    if constraint.when_unsatisfiable != "ScheduleAnyway"
                ]
            ),
        )

    def _host_ports(self, spec: PodSpec) -> tuple[HostPort, ...]:
        return tuple(
            [
                HostPort(port.host_port, port.protocol or "TCP", port.host_ip or ANY_ADDRESS)
                for container in (spec.running_containers if self._sidecar_ports else spec.containers)
                for port in container.ports
                if port.host_port > 0
            ]
        )


def spread(constraint: TopologySpreadConstraint, namespace: str, labels: Labels) -> Spread:
    selector: Selector = compile_selector(constraint.label_selector)
    if constraint.label_selector is not None:
        own = (Requirement(key, "In", (labels[key],)) for key in constraint.match_label_keys if key in labels)
        selector = tuple(dict.fromkeys((*selector, *own)))
    return Spread(
        pods=PodSelector(frozenset((namespace,)), selector, terminating_too=False),
        topology_key=constraint.topology_key,
        max_skew=constraint.max_skew,
        min_domains=constraint.min_domains,
        honors_affinity=constraint.node_affinity_policy != "Ignore",
        honors_taints=constraint.node_taints_policy == "Honor",
    )


def _claims(spec: PodSpec, pod_name: str) -> Iterable[str]:
    for volume in spec.volumes:
        if volume.persistent_volume_claim:
            yield volume.persistent_volume_claim.claim_name
        elif volume.ephemeral:
            yield f"{pod_name}-{volume.name}"
