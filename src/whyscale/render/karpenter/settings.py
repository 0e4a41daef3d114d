"""How Karpenter is set up, what was assumed of it, and what the input lacks."""

from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.settings import KarpenterSettings, Settings
from whyscale.cluster.versions import Karpenter
from whyscale.explain.analysis import Analysis
from whyscale.karpenter.blockers import Reason
from whyscale.karpenter.provisioning import Outcome
from whyscale.kube.names import KARPENTER_PROVISIONER
from whyscale.kube.objects.karpenter import API_VERSION
from whyscale.render.explain.document import CaveatReport, GapReport
from whyscale.render.words import listed

ASSUMABLE = ("karpenter.version", "karpenter.feature-gates", "karpenter.preference-policy")
"""The settings that are told when they were assumed."""


def karpenter_name(settings: Settings) -> str:
    karpenter = settings.karpenter
    assert karpenter is not None
    version = "" if settings.provenance["karpenter.version"].assumed else f" {karpenter.version}"
    return f"Karpenter{version}" + (f" ({karpenter.service})" if karpenter.service else "")


def setting_values(karpenter: KarpenterSettings) -> dict[str, str]:
    return {
        "karpenter": "stopped" if karpenter.stopped else "found",
        "karpenter.version": str(karpenter.version),
        "karpenter.feature-gates": f"SpotToSpotConsolidation={str(karpenter.spot_to_spot).lower()}",
        "karpenter.preference-policy": "Ignore" if karpenter.ignores_preferences else "Respect",
        "karpenter.min-values-policy": "BestEffort" if karpenter.relaxes_min_values else "Strict",
        "karpenter.ignore-dra-requests": str(karpenter.refuses_device_claims).lower(),
    }


def forecast_doubt(analysis: Analysis) -> str:
    """A sentence to follow the forecast, or nothing."""
    if not (karpenter := analysis.karpenter):
        return ""
    if stopped := karpenter.fleet.settings.stopped:
        return f" But {stopped} is scaled to 0, so Karpenter does none of this."
    unpriced = any(karpenter.blocked_by(Reason.REPLACEMENT_UNKNOWN))
    return " Without prices, replacements and merges are left out." if unpriced else ""


def undescribed_caveat(labels: list[str]) -> CaveatReport:
    message = f"No type in instanceTypes has the label {listed(labels, joiner='or')}, which may rule some of them out."
    return CaveatReport(code="catalogue-lacks-label", message=message)


def karpenter_gaps(analysis: Analysis) -> Iterator[GapReport]:
    """Those that no missing kind accounts for."""
    if not (karpenter := analysis.karpenter):
        return
    if older := _older(analysis.cluster, [(p.metadata.name, p.api_version) for p in karpenter.fleet.unreadable]):
        message = (
            f"Karpenter is modelled from {Karpenter.OLDEST} ({API_VERSION}); {older}, so those nodes are not judged."
        )
        yield GapReport(kind="NodePool", cause="unsupported", detail=older, message=message, command=None)
    unknown = any(
        found.outcome is Outcome.UNKNOWN and found.launch for found in karpenter.provisioning.decisions.values()
    )
    if unknown or any(karpenter.blocked_by(Reason.REPLACEMENT_UNKNOWN)):
        cause, lacks = (
            ("partial", "lacks some prices") if karpenter.fleet.catalogue.priced else ("absent", "is not set")
        )
        message = f"The setting instanceTypes {lacks}, so what Karpenter would launch in a node's place is not known."
        yield GapReport(kind="instanceTypes", cause=cause, detail=None, message=message, command=None)


def _older(cluster: Cluster, pools: list[tuple[str, str]]) -> str | None:
    if pools:
        return listed(
            [
                f"{name} is {version if version != API_VERSION else 'of an unknown consolidationPolicy'}"
                for name, version in pools
            ]
        )
    if any(KARPENTER_PROVISIONER in node.labels for node in cluster.nodes):
        return "some nodes belong to a Provisioner"
    karpenter = cluster.settings.karpenter
    return f"this is {karpenter.version}" if karpenter and karpenter.version.line < Karpenter.OLDEST.line else None
