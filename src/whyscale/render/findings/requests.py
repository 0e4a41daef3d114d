"""Nodes that count as busy because of what their pods request."""

from whyscale.explain.findings.requests import RequestsNotUsage
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import agree, amount, listed, percent, resource_name


@wording.register
def _requests_not_usage(finding: RequestsNotUsage) -> Wording:
    resource, nodes = finding.resource, len(finding.nodes)
    above = "" if finding.threshold is None else f"above the {percent(finding.threshold)} threshold, "
    message = (
        f"The autoscaler goes by requests, not use. {percent(finding.requested)} of {agree(nodes, 'its', 'their')} "
        f"{resource_name(resource)} is requested, {above}though only "
        f"{percent(finding.used)} is used."
    )
    gaps = [
        f"{surplus.workload.key} ({amount(resource, surplus.requested / surplus.pods)} a pod requested, "
        f"{amount(resource, surplus.used / surplus.pods)} used)"
        for surplus in finding.largest
    ]
    return Wording(
        message,
        f"Lower the requests of {listed(gaps)}" if gaps else "Lower the requests of the pods on them",
        "one sample misses peaks, and an HPA on that resource scales up sooner",
    )
