"""The settings that the verdicts rest on, and which of them were assumed."""

from collections.abc import Iterator

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.flags import Range, Seconds
from whyscale.cluster.settings import Provenance, Settings
from whyscale.cluster.versions import PLAUSIBLE_FLAGS, ClusterAutoscaler, Karpenter, Kubernetes
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.kube.times import rfc3339
from whyscale.render.explain.document import Assumption, SettingReport
from whyscale.render.karpenter.settings import ASSUMABLE, setting_values
from whyscale.render.words import agree, listed

_HPA_PREFIX = "horizontal-pod-autoscaler-"
_CALLED = {
    "now": "the time is",
    "kubernetesVersion": "Kubernetes",
    "karpenter.version": "Karpenter",
    "clusterAutoscaler.profile": "autoscaler profile",
    "clusterAutoscaler.version": "autoscaler version",
}


def setting_reports(settings: Settings) -> dict[str, SettingReport]:
    autoscaler = settings.autoscaler
    values = {"now": rfc3339(settings.now), "kubernetesVersion": str(settings.kubernetes)}
    controllers: list[tuple[msgspec.Struct, str]] = [(settings.hpa, _HPA_PREFIX)]
    if has_cluster_autoscaler(settings):
        values["clusterAutoscaler"] = autoscaler.presence
        values["clusterAutoscaler.profile"] = autoscaler.profile
        values["clusterAutoscaler.version"] = str(autoscaler.version)
        controllers.insert(0, (autoscaler.flags, ""))
    values |= setting_values(settings.karpenter) if settings.karpenter else {}
    for flags, prefix in controllers:
        for field in msgspec.structs.fields(flags):
            name = field.encode_name if field.encode_name in settings.provenance else prefix + field.encode_name
            values[name] = _flag_text(getattr(flags, field.name), field.type is Seconds)
    return {
        name: SettingReport(
            value=value, source=settings.provenance[name].source, detail=settings.provenance[name].detail
        )
        for name, value in values.items()
        if name in settings.provenance
    }


def _flag_text(value: object, is_duration: bool) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int() | float() if is_duration:
            return (
                "never" if value == float("inf") else f"{value / 60:g}m" if value and not value % 60 else f"{value:g}s"
            )
        case Range():
            return f"{value.min}:{value.max}"
        case dict():
            return ",".join(f"{gate}={str(on).lower()}" for gate, on in value.items())
        case tuple():
            return ",".join(value)
    return str(value)


def assumptions(
    cluster: Cluster, reports: dict[str, SettingReport], *, nodes: bool, hpas: bool
) -> Iterator[Assumption]:
    """Only those that bear on what is shown: `nodes` and pending pods, or `hpas`."""
    settings = cluster.settings
    names = ["now", "kubernetesVersion"]
    names += ASSUMABLE if nodes and settings.karpenter else ()
    grouped = nodes and has_cluster_autoscaler(settings)
    if grouped:
        flags = dict.fromkeys(("scale_down_utilization_threshold", *PLAUSIBLE_FLAGS[settings.autoscaler.profile]))
        names += "clusterAutoscaler.profile", "clusterAutoscaler.version", *(flag.replace("_", "-") for flag in flags)
        names += ["expander"] * bool(cluster.pending)
    names += [f"{_HPA_PREFIX}tolerance"] * hpas
    for name in names:
        if (provenance := settings.provenance[name]).assumed:
            value = reports[name].value
            yield Assumption(
                setting=name,
                value=value,
                source=provenance.source,
                message=f"{_CALLED.get(name, name)} {value} ({_why(provenance)})",
            )
    if grouped and (unsized := [group.name for group in settings.autoscaler.groups if group.min is None]):
        message = f"{agree(len(unsized), 'group', 'groups')} {listed(unsized)} with no minimum or maximum"
        yield Assumption(setting="nodeGroups", value=",".join(unsized), source="inferred", message=message)
    if grouped and cluster.nodes and (empty := _selecting_nothing(settings)):
        message = f"the settings' selector for {agree(len(empty), 'group', 'groups')} {listed(empty)} matches no node"
        yield Assumption(setting="nodeGroups.selector", value=",".join(empty), source="config", message=message)
    yield from _outside_the_table(settings, nodes)


def _selecting_nothing(settings: Settings) -> list[str]:
    """A template shows that a stated group is meant to be empty, but not if no node is in any group."""
    groups = settings.autoscaler.groups if settings.config.node_groups else ()
    any_fits = any(group.nodes for group in groups)
    return [group.name for group in groups if not group.nodes and not (any_fits and group.template)]


def _why(provenance: Provenance) -> str:
    source = {"default": "the default", "provider": "the provider's default"}.get(provenance.source)
    return "; ".join(filter(None, (source, provenance.detail))) or "inferred"


def _outside_the_table(settings: Settings, nodes: bool) -> Iterator[Assumption]:
    versions = [("kubernetesVersion", "Kubernetes", settings.kubernetes, Kubernetes.OLDEST, Kubernetes.NEWEST)]
    if nodes and settings.karpenter and settings.karpenter.version > Karpenter.NEWEST:
        versions.append(
            ("karpenter.version", "Karpenter", settings.karpenter.version, Karpenter.OLDEST, Karpenter.NEWEST)
        )
    if nodes and has_cluster_autoscaler(settings):
        known = ClusterAutoscaler.OLDEST, ClusterAutoscaler.NEWEST
        versions.append(("clusterAutoscaler.version", "Cluster Autoscaler", settings.autoscaler.version, *known))
    for setting, name, version, oldest, newest in versions:
        if not oldest.line <= version.line <= newest.line:
            nearest, age = (newest, "newest") if version > newest else (oldest, "oldest")
            message = f"{name} {version} behaves like {nearest}, the {age} release that whyscale knows"
            yield Assumption(setting=setting, value=str(nearest), source="default", message=message)
