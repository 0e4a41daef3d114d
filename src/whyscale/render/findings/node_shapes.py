"""Nodes whose size or limits do not suit what runs on them."""

from whyscale.explain.findings.node_shapes import DaemonSetsFillThreshold, MaxPodsPerNode, StrayPodOnBurstNode
from whyscale.kube.quantity import CPU
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import agree, amount, count, percent, resource_name


@wording.register
def _daemons(finding: DaemonSetsFillThreshold) -> Wording:
    message = (
        f"DaemonSets alone request {percent(finding.share)} of a node's {resource_name(finding.resource)}, and count "
        f"towards the {percent(finding.threshold)} threshold. Without them these nodes would be under it."
    )
    if finding.has_flag:
        advice = "Turn on ignore-daemonsets-utilization, or use larger nodes"
        return Wording(message, advice, "more nodes become candidates, so more pods are moved")
    return Wording(message, "Use larger nodes, or lower the DaemonSets' requests", "it needs a new pool or a rollout")


@wording.register
def _max_pods(finding: MaxPodsPerNode) -> Wording:
    return Wording(
        f"{count(finding.full, 'node')} {agree(finding.full, 'is', 'are')} at the limit of "
        f"{count(finding.limit, 'pod')}, with at most {percent(finding.fill)} of CPU and memory requested.",
        "Raise the limit on pods per node, or change the network mode",
        "that usually needs a new pool and more addresses",
    )


@wording.register
def _stray(finding: StrayPodOnBurstNode) -> Wording:
    return Wording(
        f"It has strayed onto {finding.node}, a large node ({amount(CPU, finding.cpu)}) that is only "
        f"{percent(finding.fill)} requested.",
        f"Taint pool {finding.subjects[1].name}, so that only the work that it is meant for lands there",
        "that work and the DaemonSets then need tolerations",
    )
