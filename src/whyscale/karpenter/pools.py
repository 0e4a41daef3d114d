"""NodePools, and what a new node of each starts with. Upstream: NodeClaimTemplate and getDaemonOverhead."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import HostPort
from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.asks import Ask, alternatives, regular_ports
from whyscale.karpenter.catalogue import Catalogue
from whyscale.karpenter.requirements import Requirements, canonical, conflict, joined, of_expressions, of_labels
from whyscale.kube.names import KARPENTER_POOL
from whyscale.kube.objects.karpenter import NodePool, seconds_or_never
from whyscale.kube.objects.meta import condition
from whyscale.kube.quantity import PODS, resources
from whyscale.kube.version import Version
from whyscale.scheduler.node_table import Mask, is_hard
from whyscale.scheduler.placement import Amounts

NODES = "nodes"
"""A resource of which each node has one, as far as limits go."""


class Pool:
    def __init__(self, source: NodePool, catalogue: Catalogue, daemons: Sequence[Pod], version: Version) -> None:
        self.source, self.name, spec = source, source.metadata.name, source.spec
        self._catalogue, self._all_daemons, self._version = catalogue, daemons, version
        self.policy = spec.disruption.consolidation_policy
        self.consolidate_after = seconds_or_never(spec.disruption.consolidate_after)
        self.static = spec.replicas is not None and version in Karpenter.STATIC_POOLS
        self.limits = {
            k: v for k, v in resources(spec.limits).items() if k != NODES or version in Karpenter.NODE_LIMITS
        }
        template, node_class = spec.template, spec.template.spec.node_class_ref
        self.taints = template.spec.taints
        self.labels = template.metadata.labels | {KARPENTER_POOL: self.name}
        self.stated: Requirements = joined(
            of_expressions(template.spec.requirements), of_labels(template.metadata.labels)
        )
        if node_class.kind:
            self.labels[f"{node_class.group}/{node_class.kind.lower()}"] = node_class.name
        self.requirements = joined(self.stated, of_labels(self.labels))
        ascending = sorted(template.spec.requirements, key=lambda found: found.min_values)
        self.min_values = {canonical(found.key): found.min_values for found in ascending if found.min_values}
        self._room: dict[str, Amounts] = {}

    @property
    def launches(self) -> bool:
        """Whether it is used for new nodes. A manifest that no controller has seen is taken to become ready."""
        conditions = self.source.status.conditions
        ready = condition(conditions, "Ready")
        is_ready = ready.status == "True" if ready else not conditions
        return is_ready and not self.static and not self.source.metadata.deletion_timestamp

    def admits(self, ask: Ask) -> bool:
        """By taints and labels alone."""
        tolerated = all(map(ask.node_rules.tolerates, self.taints))
        return tolerated and conflict(self.requirements, ask.requirements, self._catalogue.is_well_known) is None

    @cached_property
    def types(self) -> Mask:
        return self._catalogue.matching(self.requirements) & self._catalogue.offered(self.requirements)

    @cached_property
    def daemons(self) -> dict[Pod, Mask]:
        """The DaemonSet pods that a new node is expected to run, and the types that each is charged to."""
        catalogue, found = self._catalogue, {}
        for pod in self._all_daemons:
            rules = pod.shape.node_rules
            suiting = [
                one for one in alternatives(rules) if not conflict(self.requirements, one, catalogue.is_well_known)
            ]
            if suiting and all(rules.tolerates(taint) for taint in self.taints if is_hard(taint)):
                by_type = self._version in Karpenter.DAEMON_OVERHEAD_BY_TYPE
                found[pod] = np.any([catalogue.matching(one if by_type else {}) for one in suiting], axis=0)
        return found

    @cached_property
    def ports(self) -> tuple[HostPort, ...]:
        if self._version not in Karpenter.DAEMON_HOST_PORTS:
            return ()
        return tuple(port for pod in self.daemons for port in regular_ports(pod.shape))

    @cached_property
    def overhead(self) -> Counter[str]:
        """An entry for each resource that DaemonSets take: all that any type is charged."""
        return sum((Counter(pod.shape.requests | {PODS: 1}) for pod in self.daemons), Counter())

    def room(self, resource: str) -> Amounts:
        """What each type has left for pods after its DaemonSets."""
        if resource not in self._room:
            room = self._catalogue.amounts("allocatable", resource).copy()
            for pod, types in self.daemons.items():
                room[types] -= 1 if resource == PODS else pod.shape.requests.get(resource, 0)
            self._room[resource] = room
        return self._room[resource]


def daemon_pods(cluster: Cluster) -> list[Pod]:
    """One for each DaemonSet: its newest pod, under the template's node affinity. Upstream: getDaemonSetPods."""
    found = []
    for workload in cluster.workloads:
        if workload.kind == "DaemonSet":
            fresh = cluster.new_pod(workload, workload.metadata.name, cluster.settings.now)
            newest = max(cluster.pods_of.get(workload.ref, ()), key=lambda pod: pod.created or 0, default=fresh)
            rules = replace(newest.shape.node_rules, required=fresh.shape.node_rules.required)
            found.append(replace(newest, shape=replace(newest.shape, node_rules=rules, terminating=False)))
    return found
