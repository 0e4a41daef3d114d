"""Versions and flags, each from the most certain source that has it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from whyscale.cluster.discovery.flag_values import autoscaler_flags, hpa_flags
from whyscale.cluster.discovery.program import Installation
from whyscale.cluster.flags import AutoscalerFlags, HpaFlags
from whyscale.cluster.settings import Provenance
from whyscale.cluster.versions import GPU_LABELS, ClusterAutoscaler, FlagDefaults, Kubernetes
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.version import Version

STATED = Provenance("config")


class Versions(NamedTuple):
    kubernetes: tuple[Version, Provenance]
    autoscaler: tuple[Version, Provenance]


def versions_of(
    stated_kubernetes: Version | None,
    stated_autoscaler: Version | None,
    server: str,
    nodes: Sequence[NodeObject],
    running: Sequence[Installation],
) -> Versions:
    """Each stands in for the other, since the autoscaler is released to match Kubernetes' minor version."""
    kubelets = filter(None, map(_parsed, {node.status.node_info.kubelet_version for node in nodes}))
    autoscaler = _first(
        (stated_autoscaler, STATED), *((one.version, Provenance("cluster", str(one.ref))) for one in running)
    )
    kubernetes = _first(
        (stated_kubernetes, STATED),
        (_parsed(server), Provenance("cluster", "the API server")),
        (max(kubelets, default=None), Provenance("inferred", "the newest kubelet")),
        (autoscaler and Version(*autoscaler[0].line), Provenance("inferred", "the autoscaler's version")),
    ) or (Kubernetes.NEWEST, Provenance("default"))
    matching = Version(*kubernetes[0].line), Provenance("inferred", "the Kubernetes version")
    if kubernetes[1].source == "default":
        matching = ClusterAutoscaler.NEWEST, kubernetes[1]
    return Versions(kubernetes, autoscaler or matching)


def autoscaler_flags_of(
    stated: dict[str, object], running: Sequence[Installation], defaults: FlagDefaults, profile: str, cloud: str
) -> tuple[AutoscalerFlags, dict[str, Provenance]]:
    values: dict[str, Any] = defaults.of_version | defaults.of_provider
    provenance = {}
    for name, flag in autoscaler_flags().items():
        if name in stated:
            values[flag.field], provenance[name] = stated[name], STATED
        elif running:
            provenance[name] = _on_command_line(name, running)
            if name == "nodes":
                values[flag.field] = tuple(size for one in running for size in one.flags.get(name, ()))  # type: ignore[attr-defined]
            elif name in running[0].flags:
                values[flag.field] = running[0].flags[name]
        elif flag.field in defaults.of_provider:
            provenance[name] = Provenance("provider", profile)
        elif name == "cloud-provider" and cloud in GPU_LABELS:
            values[flag.field], provenance[name] = cloud, Provenance("inferred", "the nodes' provider IDs")
        else:
            provenance[name] = Provenance("default")
    return AutoscalerFlags(**values), provenance


def hpa_flags_of(stated: dict[str, object]) -> tuple[HpaFlags, dict[str, Provenance]]:
    values: dict[str, Any] = {hpa_flags()[name].field: value for name, value in stated.items()}
    return HpaFlags(**values), {name: STATED if name in stated else Provenance("default") for name in hpa_flags()}


def _on_command_line(name: str, running: Sequence[Installation]) -> Provenance:
    first = running[0]
    if name in first.unreadable:
        return Provenance("default", f"{first.ref} sets it to a value that cannot be read")
    if name != "nodes" and (
        other := next((one for one in running if one.flags.get(name) != first.flags.get(name)), None)
    ):
        return Provenance("inferred", f"{first.ref}, though {other.ref} differs")
    return Provenance("cluster", str(first.ref))


def _parsed(text: str) -> Version | None:
    with suppress(ValueError):
        return Version.parse(text)
    return None


def _first(*candidates: tuple[Version | None, Provenance]) -> tuple[Version, Provenance] | None:
    return next(((version, provenance) for version, provenance in candidates if version), None)
