"""An explanation as Prometheus gauges. What the input does not show has no series, never a zero."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from prometheus_client.core import GaugeMetricFamily

from whyscale.render.explain.document import Explanation
from whyscale.render.screen import printable

Labels = TypeVar("Labels", bound=tuple[str, ...])

MOST_NAMES = 50
"""Of pools, workloads or HPAs in one metric. The smaller ones are summed under `OTHER`, so totals stay right."""
OTHER = "(other)"
_LONGEST_LABEL = 400
_HPA_HOLDS = ("MaxReplicas", "RateLimit", "PolicyDisabled", "Correction", "PodCount", "MinReplicas")
"""Each keeps an HPA from the count that its metrics ask for. The most pressing come first."""


def gauges(report: Explanation) -> list[GaugeMetricFamily]:
    findings = Counter((finding.code, finding.severity) for finding in report.findings)
    gaps = dict.fromkeys([(gap.kind, gap.cause) for gap in report.gaps], 1)
    pending = Counter((pod.outcome or "Unknown",) for pod in report.pending_pods)
    return [
        *_node_gauges(report),
        *_hpa_gauges(report),
        gauge("pending_pods", "Unbound pods, by what the autoscaler does about them.", ["outcome"], pending),
        gauge("findings", "Findings in the report.", ["code", "severity"], findings),
        gauge("input_gaps", "1 for each kind that could not be read in full.", ["kind", "cause"], gaps),
    ]


def gauge(name: str, meaning: str, labels: Sequence[str], values: Mapping[Labels, float]) -> GaugeMetricFamily:
    """Names that come out alike once they are cut and escaped share a series, since a duplicate fails a scrape."""
    series: dict[tuple[str, ...], float] = {}
    for key, value in values.items():
        shown = tuple(printable(label)[:_LONGEST_LABEL] for label in key)
        series[shown] = series.get(shown, 0) + value
    family = GaugeMetricFamily(f"whyscale_{name}", meaning, labels=labels)
    for shown, value in sorted(series.items()):
        family.add_metric(shown, value)
    return family


def _node_gauges(report: Explanation) -> Iterator[GaugeMetricFamily]:
    states = Counter((node.group or "", node.state) for node in report.nodes)
    yield gauge("nodes", "Nodes, by pool and verdict.", ["pool", "state"], _bounded(states))
    held = _bounded(_held(report))
    yield gauge("nodes_held", "Nodes that a cause holds. Each counts once.", ["workload", "cause"], held)
    firsts = [node.blockers[0] for node in report.nodes if node.state == "held" and node.blockers]
    blocked = Counter((first.pod_reason or first.reason,) for first in firsts)
    yield gauge("nodes_blocked", "Nodes that are not busy but stay, by their first blocker.", ["reason"], blocked)
    after = report.forecast.nodes_after
    forecast = {} if after is None or report.forecast.hypothetical else {(): after}
    yield gauge("nodes_forecast", "Nodes once the autoscaler has done all that it will do.", [], forecast)


def _held(report: Explanation) -> Counter[tuple[str, str]]:
    held: Counter[tuple[str, str]] = Counter()
    for cause in report.causes:
        uncounted = set(cause.nodes)
        for finding in (report.findings[position] for position in cause.findings):
            if nodes := uncounted.intersection(finding.nodes):
                held[cause.subject, finding.code] += len(nodes)
                uncounted -= nodes
    return held


def _hpa_gauges(report: Explanation) -> Iterator[GaugeMetricFamily]:
    verdicts = Counter((hpa.why,) for hpa in report.hpas)
    yield gauge("hpas", "HPAs, by why each holds or moves.", ["reason"], verdicts)
    holds = {
        (f"{hpa.namespace}/{hpa.name}", reason): 1 for reason in _HPA_HOLDS for hpa in report.hpas if hpa.why == reason
    }
    meaning = "1 for each HPA that is kept from what its metrics ask for."
    yield gauge("hpa_held", meaning, ["hpa", "reason"], _bounded(holds))


def _bounded(values: Mapping[Labels, int]) -> Counter[tuple[str, ...]]:
    """The first label is a name from the cluster. The others come from short, fixed lists."""
    totals: Counter[str] = Counter()
    for (name, *_), value in values.items():
        totals[name] += value
    kept = {name for name, _ in totals.most_common(MOST_NAMES)}
    bounded: Counter[tuple[str, ...]] = Counter()
    for (name, *rest), value in values.items():
        bounded[name if name in kept else OTHER, *rest] += value
    return bounded
