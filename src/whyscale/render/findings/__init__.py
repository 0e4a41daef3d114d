"""Findings in words: one module for each module of `explain.findings`."""

from whyscale.explain.findings.finding import Finding
from whyscale.render.data import Part
from whyscale.render.findings import (  # noqa: F401 - each registers its wording
    autoscaler,
    budgets,
    drains,
    fragmentation,
    groups,
    hpa_conflicts,
    hpa_faults,
    hpa_holds,
    hpa_room,
    hpa_tuning,
    karpenter,
    keda,
    node_shapes,
    placement,
    requests,
    scale_up,
)
from whyscale.render.findings.wording import wording


class FindingReport(Part, frozen=True, kw_only=True):
    code: str
    severity: str
    subjects: list[str]
    """Each `Kind/namespace/name`, or `Kind/name`."""
    nodes: list[str]
    """The nodes that it holds."""
    message: str
    advice: str | None
    risk: str | None


def finding_report(finding: Finding) -> FindingReport:
    message, advice, risk = wording(finding)
    return FindingReport(
        code=finding.code,
        severity=finding.severity.value,
        subjects=list(map(str, finding.subjects)),
        nodes=list(finding.nodes),
        message=message,
        advice=advice,
        risk=risk,
    )
