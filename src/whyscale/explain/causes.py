"""Findings grouped by what a person would change, and ranked by the nodes that it holds."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from whyscale.explain.findings.finding import Finding
from whyscale.kube.objects.meta import Ref


class Cause(NamedTuple):
    subject: Ref
    findings: list[Finding]
    """In the order of the chain: the HPA, the scheduler, the node autoscaler."""
    nodes: list[str]
    """Those that it holds and no cause before it does, so that none is counted twice."""
    shared: int
    """How many more it holds together with earlier causes."""


def rank_causes(findings: Iterable[Finding]) -> list[Cause]:
    grouped: dict[Ref, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.workload or finding.subjects[0], []).append(finding)
    held = {subject: {node for finding in group for node in finding.nodes} for subject, group in grouped.items()}
    counted: set[str] = set()

    def rank(subject: Ref) -> tuple[int, int, int, bool, int, Ref]:
        """Something broken comes before something wasteful. What holds nodes is ranked by them, however severe."""
        worst = max(finding.severity.rank for finding in grouped[subject])
        broken = any(finding.severity == "error" and not finding.nodes for finding in grouped[subject])
        # Among equals, what holds a node as a whole comes first: curing one of its pods would free nothing.
        return -broken, -len(held[subject] - counted), -worst, subject.kind != "Node", -len(held[subject]), subject

    queue = [rank(subject) for subject in grouped]
    heapq.heapify(queue)
    causes = []
    while queue:
        stale = heapq.heappop(queue)
        if (fresh := rank(subject := stale[-1])) != stale:
            heapq.heappush(queue, fresh)
            continue
        own = held[subject] - counted
        counted |= own
        causes.append(Cause(subject, grouped[subject], sorted(own), len(held[subject]) - len(own)))
    return causes
