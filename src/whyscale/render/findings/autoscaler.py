"""The node autoscaler's own settings, and what works against it."""

from whyscale.explain.findings.autoscaler import (
    AutoscalerVersionSkew,
    DeschedulerLoop,
    ScaleUpBlocksScaleDown,
    ThresholdZero,
)
from whyscale.kube.version import Version
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import agree, count, duration


@wording.register
def _threshold_zero(finding: ThresholdZero) -> Wording:
    return Wording(
        f"scale-down-utilization-threshold is 0, and version {finding.version} needs a node to be strictly below "
        "it, so not even an empty node goes.",
        "Use a small positive value such as 0.01, or upgrade the autoscaler",
        "nodes with only a tiny pod become candidates too",
    )


@wording.register
def _blocked_by_scale_up(finding: ScaleUpBlocksScaleDown) -> Wording:
    number = len(finding.nodes)
    waited = f"{count(number, 'node')} {agree(number, 'has', 'have')} been unneeded for long enough, but"
    if finding.seconds_left is None:
        return Wording(f"{waited} an unfinished scale-up pauses scale-down.", "Find out why the new nodes do not join")
    return Wording(
        f"{waited} a recent scale-up pauses scale-down for another {duration(finding.seconds_left)}.",
        "If that keeps happening, shorten scale-down-delay-after-add",
        "a short delay causes churn",
    )


@wording.register
def _skew(finding: AutoscalerVersionSkew) -> Wording:
    return Wording(
        f"It is version {finding.autoscaler} on Kubernetes {finding.kubernetes}, so it plans with the scheduler of "
        "another release.",
        f"Run Cluster Autoscaler {Version(*finding.kubernetes.line)}",
        "defaults may change with the version",
    )


@wording.register
def _descheduler(finding: DeschedulerLoop) -> Wording:
    against = "packs, while the scheduler spreads" if finding.packs else "spreads, while the autoscaler empties nodes"
    return Wording(
        f"The descheduler has evicted its pods {finding.evictions} times: {finding.strategy} {against}.",
        "Score nodes with MostAllocated, or drop that strategy" if finding.packs else "Drop that strategy",
        "a managed control plane may not allow other scoring" if finding.packs else "load stays less even",
    )
