"""Patches for the rules that keep a workload's replicas off one another's nodes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.shape import Shape
from whyscale.kube.names import KARPENTER_POOL
from whyscale.kube.objects.pods import PodSpec
from whyscale.kube.objects.scheduling import PodAffinityTerm, PreferredPodTerm
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.selectors import compile_selector, matches
from whyscale.paper.changes import Patch
from whyscale.paper.cures import Action, Cure, Obstacle, Risk, in_template, patch_of

Loosen: TypeAlias = Callable[[Cluster, Workload], Cure | Obstacle]

PREFERENCES = "karpenter-preferences-as-rules"

_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
_SOFT = "ScheduleAnyway"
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
    own = [term for term in rules.required if _is_own(term, template.metadata.labels)]
    if not own:
        return Obstacle.INJECTED
    others = {_REQUIRED: _plain([term for term in rules.required if term not in own] or None)}
    if _preferences_bind(cluster, workload):
        return _spread_thinly("anti-affinity-floor", cluster, workload, own, others)
    preferred = _plain([*rules.preferred, *(PreferredPodTerm(term, _HEAVIEST) for term in own)])
    body = in_template(spec={"affinity": {"podAntiAffinity": others | {_PREFERRED: preferred}}})
    patch = patch_of(cluster, workload.ref, "strategic", body)
    return _cure("anti-affinity-floor", Action.PREFER_APART, patch, [term.topology_key for term in own])


def less_apart(cluster: Cluster, workload: Workload) -> Cure | Obstacle:
    template = workload.template
    preferred = template.spec.affinity.pod_anti_affinity.preferred
    own = [found for found in preferred if _is_own(found.pod_affinity_term, template.metadata.labels)]
    if not own:
        return Obstacle.INJECTED
    others = {_PREFERRED: _plain([found for found in preferred if found not in own] or None)}
    return _spread_thinly(PREFERENCES, cluster, workload, [found.pod_affinity_term for found in own], others)


def _spread_thinly(
    code: str, cluster: Cluster, workload: Workload, terms: Sequence[PodAffinityTerm], remaining: dict[str, Any]
) -> Cure | Obstacle:
    """Karpenter would hold to preferred anti-affinity too, and with no rule at all it packs every replica together."""
    if (skew := _half(cluster, workload)) < 2:
        return Obstacle.TWO_REPLICAS
    taken = {found.topology_key for found in workload.template.spec.topology_spread_constraints}
    spec: dict[str, Any] = {"affinity": {"podAntiAffinity": remaining}}
    if new := {term.topology_key: term.label_selector for term in terms if term.topology_key not in taken}:
        spec["topologySpreadConstraints"] = [
            {"topologyKey": key, "maxSkew": skew, "whenUnsatisfiable": _SOFT, "labelSelector": _plain(selector)}
            for key, selector in new.items()
        ]
    patch = patch_of(cluster, workload.ref, "strategic", in_template(spec=spec))
    cure = _cure(code, Action.SPREAD_THINLY, patch, [term.topology_key for term in terms], skew if new else 0)
    return replace(cure, before=len(taken))


def wider_skew(cluster: Cluster, workload: Workload) -> Cure | Obstacle:
    """By index: a strategic patch knows a constraint by its key alone, which a hard and a soft one may share."""
    constraints, skew = workload.template.spec.topology_spread_constraints, _half(cluster, workload)
    soft = {at: found for at, found in enumerate(constraints) if found.when_unsatisfiable == _SOFT}
    if not (tight := {at: found.topology_key for at, found in soft.items() if found.max_skew < skew}):
        return Obstacle.TWO_REPLICAS if soft else Obstacle.INJECTED
    operations: list[dict[str, Any]] = []
    for index, key in tight.items():
        at = f"{_SPEC}/topologySpreadConstraints/{index}"
        operations += [
            {"op": "test", "path": f"{at}/topologyKey", "value": key},
            {"op": "replace", "path": f"{at}/maxSkew", "value": skew},
        ]
    patch = patch_of(cluster, workload.ref, "json", operations)
    return _cure(PREFERENCES, Action.WIDEN_SKEW, patch, list(tight.values()), skew)


def without_attractions(cluster: Cluster, workload: Workload) -> Cure | Obstacle:
    if not (fields := _attractions(workload.template.spec)):
        return Obstacle.INJECTED
    body = in_template(spec={"affinity": {field: {_PREFERRED: None} for field in fields}})
    return _cure(PREFERENCES, Action.DROP_PREFERENCES, patch_of(cluster, workload.ref, "strategic", body), fields)


def preferring_spread(cluster: Cluster, workload: Workload) -> Cure | Obstacle:
    """The API server allows `minDomains` only on a hard constraint, and one soft constraint for each key."""
    constraints = workload.template.spec.topology_spread_constraints
    soft = {found.topology_key for found in constraints if found.when_unsatisfiable == _SOFT}
    least = _half(cluster, workload) if _preferences_bind(cluster, workload) else 0
    operations: list[dict[str, Any]] = []
    keys = []
    for index, constraint in enumerate(constraints):
        if constraint.topology_key not in soft:
            at = f"{_SPEC}/topologySpreadConstraints/{index}"
            softened = _plain(replace(constraint, when_unsatisfiable=_SOFT, min_domains=1))
            keys.append(constraint.topology_key)
            operations += [
                {"op": "test", "path": f"{at}/topologyKey", "value": constraint.topology_key},
                {"op": "replace", "path": at, "value": softened | {"maxSkew": max(constraint.max_skew, least)}},
            ]
    if not keys:
        return Obstacle.NO_PATCH
    return _cure(
        "topology-spread-floor", Action.PREFER_SPREAD, patch_of(cluster, workload.ref, "json", operations), keys, least
    )


def _is_own(term: PodAffinityTerm, labels: dict[str, str]) -> bool:
    return matches(compile_selector(term.label_selector), labels)


def _prefers_apart(shape: Shape) -> bool:
    return any(_is_own(one.pod_affinity_term, shape.labels) for one in shape.spec.affinity.pod_anti_affinity.preferred)


def _prefers_spread(shape: Shape) -> bool:
    return any(found.when_unsatisfiable == _SOFT for found in shape.spec.topology_spread_constraints)


def _attractions(spec: PodSpec) -> list[str]:
    stated = {
        "nodeAffinity": spec.affinity.node_affinity.preferred,
        "podAffinity": spec.affinity.pod_affinity.preferred,
    }
    return [field for field, terms in stated.items() if terms]


RULES: dict[str, list[tuple[Callable[[Shape], object], Loosen]]] = {
    "host-port-floor": [(lambda shape: shape.host_ports, without_host_ports)],
    "anti-affinity-floor": [(lambda shape: shape.anti_affinity, preferring_apart)],
    "topology-spread-floor": [(lambda shape: shape.spread, preferring_spread)],
    PREFERENCES: [
        (_prefers_spread, wider_skew),
        (_prefers_apart, less_apart),
        (lambda shape: _attractions(shape.spec), without_attractions),
    ],
}
"""By the code of the finding: whether a pod has such a rule, and its cure."""


def _preferences_bind(cluster: Cluster, workload: Workload) -> bool:
    karpenter = cluster.settings.karpenter
    nodes = (cluster.node_named.get(pod.node or "") for pod in cluster.pods_of.get(workload.ref, ()))
    return bool(
        karpenter and not karpenter.ignores_preferences and any(n and KARPENTER_POOL in n.labels for n in nodes)
    )


def _half(cluster: Cluster, workload: Workload) -> int:
    """The skew that lets today's replicas share two nodes, and not one."""
    return -(-len(cluster.pods_of.get(workload.ref, ())) // 2)


def _cure(code: str, action: Action, patch: Patch, names: list[str], skew: int = 0) -> Cure:
    """A StatefulSet's replicas are likely to be a quorum, which does not outlive the loss of half."""
    breaks = action is Action.DROP_HOST_PORTS or (patch.kind == "StatefulSet" and action is not Action.DROP_PREFERENCES)
    return Cure(
        code=code,
        action=action,
        risk=Risk.HIGH if breaks else Risk.MEDIUM,
        subject=patch.ref,
        workloads=(patch.ref,),
        patches=(patch,),
        names=tuple(dict.fromkeys(names)),
        after=skew,
    )


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))
