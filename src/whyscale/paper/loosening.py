"""Patches for the rules that keep a workload's replicas off one another's nodes."""

from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.shape import Shape
from whyscale.kube.objects.scheduling import PreferredPodTerm
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.selectors import compile_selector, matches
from whyscale.paper.changes import Patch
from whyscale.paper.cures import Action, Cure, Obstacle, Risk, in_template, patch_of

Loosen: TypeAlias = Callable[[Cluster, Workload], Cure | Obstacle]

_SPEC = "/spec/template/spec"
_HEAVIEST = 100


def without_host_ports(cluster: Cluster, workload: Workload) -> Cure | Obstacle:
    """By index and under test: a strategic patch knows a port by its number alone, which TCP and UDP may share."""
    spec = workload.template.spec
    if spec.host_network:
        return Obstacle.HOST_NETWORK
    operations: list[dict[str, Any]] = []
    named: dict[str, list[dict[str, Any]]] = {}
    ports, ambiguous = [], False
    for field, containers in (("containers", spec.containers), ("initContainers", spec.init_containers)):
        for position, container in enumerate(containers):
            at, entries = f"{_SPEC}/{field}/{position}", []
            for index, port in enumerate(container.ports):
                if port.host_port:
                    ports.append(str(port.host_port))
                    ambiguous |= sum(other.container_port == port.container_port for other in container.ports) > 1
                    entries.append({"containerPort": port.container_port, "hostPort": None})
                    operations += [
                        {"op": "test", "path": f"{at}/name", "value": container.name},
                        {"op": "test", "path": f"{at}/ports/{index}/hostPort", "value": port.host_port},
                        {"op": "remove", "path": f"{at}/ports/{index}/hostPort"},
                    ]
            if entries:
                named.setdefault(field, []).append({"name": container.name, "ports": entries})
    if not ports:
        return Obstacle.INJECTED
    patch = patch_of(cluster, workload.ref, "json", operations)
    if not ambiguous:
        patch = patch_of(cluster, workload.ref, "strategic", in_template(spec=named))
    return _cure("host-port-floor", Action.DROP_HOST_PORTS, patch, ports)


def preferring_apart(cluster: Cluster, workload: Workload) -> Cure | Obstacle:
    """Only the terms that are about its own replicas are softened."""
    template = workload.template
    rules = template.spec.affinity.pod_anti_affinity
    own = [term for term in rules.required if matches(compile_selector(term.label_selector), template.metadata.labels)]
    if not own:
        return Obstacle.INJECTED
    softened = {
        "requiredDuringSchedulingIgnoredDuringExecution": [term for term in rules.required if term not in own] or None,
        "preferredDuringSchedulingIgnoredDuringExecution": [
            *rules.preferred,
            *(PreferredPodTerm(term, _HEAVIEST) for term in own),
        ],
    }
    body = in_template(spec={"affinity": {"podAntiAffinity": _plain(softened)}})
    patch = patch_of(cluster, workload.ref, "strategic", body)
    return _cure("anti-affinity-floor", Action.PREFER_APART, patch, [term.topology_key for term in own])


def preferring_spread(cluster: Cluster, workload: Workload) -> Cure | Obstacle:
    """The API server allows `minDomains` only on a hard constraint, and one soft constraint for each key."""
    constraints = workload.template.spec.topology_spread_constraints
    soft = {found.topology_key for found in constraints if found.when_unsatisfiable == "ScheduleAnyway"}
    operations: list[dict[str, Any]] = []
    keys = []
    for index, constraint in enumerate(constraints):
        if constraint.topology_key not in soft:
            at = f"{_SPEC}/topologySpreadConstraints/{index}"
            softened = _plain(replace(constraint, when_unsatisfiable="ScheduleAnyway", min_domains=1))
            keys.append(constraint.topology_key)
            operations += [
                {"op": "test", "path": f"{at}/topologyKey", "value": constraint.topology_key},
                {"op": "replace", "path": at, "value": {"maxSkew": constraint.max_skew} | softened},
            ]
    if not keys:
        return Obstacle.NO_PATCH
    return _cure(
        "topology-spread-floor", Action.PREFER_SPREAD, patch_of(cluster, workload.ref, "json", operations), keys
    )


RULES: dict[str, tuple[Callable[[Shape], object], Loosen]] = {
    "host-port-floor": (lambda shape: shape.host_ports, without_host_ports),
    "anti-affinity-floor": (lambda shape: shape.anti_affinity, preferring_apart),
    "topology-spread-floor": (lambda shape: shape.spread, preferring_spread),
}
"""By the code of the finding: whether a pod has such a rule, and its cure."""


def _cure(code: str, action: Action, patch: Patch, names: list[str]) -> Cure:
    return Cure(
        code=code,
        action=action,
        risk=Risk.HIGH,
        subject=patch.ref,
        workloads=(patch.ref,),
        patches=(patch,),
        names=tuple(dict.fromkeys(names)),
    )


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))
