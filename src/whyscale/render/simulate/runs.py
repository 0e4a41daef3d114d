"""One run as a document."""

from collections import defaultdict
from collections.abc import Sequence

from whyscale.kube.objects.meta import Ref
from whyscale.render.simulate import document as doc
from whyscale.render.simulate.findings import finding_report
from whyscale.render.simulate.log import log_entry
from whyscale.simulate.findings import Trouble
from whyscale.simulate.measures import Measures, measure, serves
from whyscale.simulate.record import Record
from whyscale.simulate.run import Run
from whyscale.simulate.series import Series


def run_report(run: Run, findings: Sequence[Trouble], namespace: str | None) -> doc.RunReport:
    """`namespace` narrows the workloads, the log and the findings. The results are the whole cluster's."""
    record, measures = run.record, measure(run)
    shown = [ref for ref in measures.workloads if namespace in (None, ref.namespace)]

    def concerns_it(subject: str) -> bool:
        return namespace is None or subject.count("/") < 2 or subject.split("/")[1] == namespace

    reports = map(finding_report, findings)
    return doc.RunReport(
        results=_results(record, measures),
        findings=[report for report in reports if any(map(concerns_it, report.subjects))],
        steps=_steps(record, shown),
        workloads=[_workload(run, measures, ref) for ref in shown],
        log=[entry for entry in map(log_entry, record.log) if concerns_it(entry.subject)],
    )


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _results(record: Record, measures: Measures) -> doc.Results:
    return doc.Results(
        node_hours=rounded(measures.node_hours),
        cost=rounded(measures.cost),
        replica_hours=round(sum(found.replica_hours for found in measures.workloads.values()), 4),
        under_provisioned_seconds=rounded(measures.short_seconds),
        pending_pod_minutes=rounded(measures.pending_pod_minutes),
        rescales=sum(found.rescales for found in measures.workloads.values()),
        nodes_added=measures.nodes_added,
        nodes_removed=measures.nodes_removed,
        evictions=record.evictions,
    )


def _steps(record: Record, shown: Sequence[Ref]) -> list[doc.Step]:
    rescaled: dict[float, dict[str, int]] = defaultdict(dict)
    for ref in shown:
        series = record.workloads[ref].replicas
        for seconds, replicas in zip(series.seconds[1:], series.values[1:], strict=True):
            rescaled[seconds][ref.key] = replicas
    counts = {ref.key: record.workloads[ref].replicas.values[0] for ref in shown}
    steps = [doc.Step(seconds=0, nodes=record.nodes.values[0], pending_pods=record.pending.values[0], replicas=counts)]
    for seconds in sorted({*rescaled, *record.nodes.seconds[1:], *record.pending.seconds[1:]}):
        counts = counts | rescaled[seconds] if seconds in rescaled else counts
        nodes, pending = record.nodes.at(seconds), record.pending.at(seconds)
        steps.append(doc.Step(seconds=_whole(seconds), nodes=nodes, pending_pods=pending, replicas=counts))
    return steps


def _workload(run: Run, measures: Measures, ref: Ref) -> doc.WorkloadReport:
    found, counts, scenario = measures.workloads[ref], run.record.workloads[ref], run.scenario
    loads = [
        doc.LoadReport(
            metric=key,
            basis=demand.basis,
            total=_points(demand.totals, scenario.duration, 1000),
            fixed_per_pod=demand.fixed / 1000,
            served_per_pod=each / 1000 if (each := serves(scenario.cluster, ref, demand)) else None,
        )
        for key, demand in scenario.demands.get(ref, {}).items()
    ]
    return doc.WorkloadReport(
        name=ref.key,
        kind=ref.kind,
        replica_hours=round(found.replica_hours, 4),
        rescales=found.rescales,
        under_provisioned_seconds=None if found.short is None else round(found.short_seconds, 4),
        loads=loads,
        replicas=_points(counts.replicas, scenario.duration),
        ready=_points(counts.ready, scenario.duration),
    )


def _points(series: Series[int] | Series[int | None], end: float, per: int = 1) -> doc.Points:
    seconds = [_whole(time) for time in series.seconds if time <= end]
    values = [value / per if value and per > 1 else value for value in series.values[: len(seconds)]]
    return doc.Points(seconds=seconds, values=values)


def _whole(seconds: float) -> float:
    return int(seconds) if seconds % 1 == 0 else seconds
