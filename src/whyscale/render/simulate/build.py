"""Assembles the document."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, replace

from whyscale.cluster.cluster import Cluster
from whyscale.explain.gaps import gaps
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.keda.hpas import owner_of
from whyscale.paper import Patch
from whyscale.render.explain.answer import autoscaler_name
from whyscale.render.explain.assumptions import assumptions, setting_reports
from whyscale.render.explain.document import Assumption
from whyscale.render.explain.gaps import gap_reports
from whyscale.render.hpa import metric_label, value_text
from whyscale.render.simulate import document as doc
from whyscale.render.simulate.findings import finding_report, remedy_words
from whyscale.render.simulate.notes import forecast_check, notes
from whyscale.render.simulate.runs import run_report
from whyscale.render.words import count, duration, percent
from whyscale.simulate.findings import find
from whyscale.simulate.study import Study
from whyscale.simulate.tuning import Trial, Tuning

_TIMERS = ("scale-down-unneeded-time", "scale-down-delay-after-add")
_HPA_TIMERS = ("horizontal-pod-autoscaler-downscale-stabilization",)
_METRICS_KINDS = ("PodMetrics", "MetricValue", "ExternalMetricValue")


def simulation(study: Study, load: str, namespace: str | None) -> doc.Simulation:
    scenario = study.run.scenario
    cluster, first = scenario.cluster, run_report(study.run, study.findings, namespace)
    comparison = _comparison(study, namespace)
    if study.remedy and comparison:
        cured = finding_report(study.remedy.finding)
        offered = replace(cured, advice=comparison.description, risk=comparison.risk)
        first = replace(first, findings=[offered if found == cured else found for found in first.findings])
    settings = cluster.settings
    # The notes say which HPAs lack usage, and a load may have made up for it.
    missing = [gap for gap in gaps(cluster) if gap.kind not in _METRICS_KINDS or study.run.record.unscaled]
    return doc.Simulation(
        **asdict(first),
        cluster=doc.SimulatedCluster(
            name=cluster.inventory.name,
            kubernetes_version=str(settings.kubernetes),
            autoscaler=autoscaler_name(settings),
        ),
        answer=_answer(first, comparison, scenario.duration),
        load=load,
        duration_seconds=scenario.duration,
        delays={
            "podStart": scenario.delays.pod_start,
            "nodeBoot": scenario.delays.node_boot,
            "nodeStop": scenario.delays.node_stop,
            "sampleWindow": scenario.delays.sample_window,
        },
        comparison=comparison,
        tuning=_tuning(study.tuning) if study.tuning else None,
        forecast=forecast_check(study.at_rest, compared=bool(comparison)) if study.at_rest else None,
        notes=notes(study.run),
        assumptions=list(_assumptions(cluster, nodes=scenario.has_nodes, hpas=bool(scenario.hpas))),
        gaps=gap_reports(missing, live=bool(cluster.inventory.server)),
    )


def _assumptions(cluster: Cluster, *, nodes: bool, hpas: bool) -> Iterator[Assumption]:
    reports = setting_reports(cluster.settings)
    yield from assumptions(cluster, reports, nodes=nodes, hpas=hpas)
    timed = nodes and bool(cluster.settings.autoscaler.groups) and has_cluster_autoscaler(cluster.settings)
    for name in _TIMERS * timed + _HPA_TIMERS * hpas:
        if cluster.settings.provenance[name].assumed:
            value, source = reports[name].value, reports[name].source
            yield Assumption(setting=name, value=value, source=source, message=f"{name} {value} (the default)")


def _comparison(study: Study, namespace: str | None) -> doc.Comparison | None:
    if study.second is None:
        return None
    patches: Sequence[Patch]
    if study.remedy:
        origin, (description, risk), patches = "remedy", remedy_words(study.remedy), [study.remedy.patch]
    elif study.tuning and study.tuning.patches:
        origin, description, patches = "tuning", f"Tune HPA {study.tuning.hpa.ref.key}", study.tuning.patches
        risk = "it is fitted to this load; a steeper rise will find less headroom"
    else:
        origin, description, risk, patches = "changes", "The changes that were given", None, study.changes.patches
    run = run_report(study.second, find(study.second), namespace)
    return doc.Comparison(origin=origin, description=description, risk=risk, patches=list(patches), run=run)


def _answer(first: doc.RunReport, comparison: doc.Comparison | None, seconds: float) -> str:
    if first.results.node_hours is None and not any(step.replicas for step in first.steps) and not comparison:
        return "Nothing can be simulated: the input has no HPA that can act, and not all the nodes and pods."
    answer = f"Over {duration(seconds)}, {_course(first)}."
    if comparison:
        which = {"changes": "the changes", "remedy": "the change below", "tuning": "the tuned HPA"}[comparison.origin]
        course = _course(comparison.run)
        answer += f" With {which}, {'that is the same' if course == _course(first) else course}."
    return answer


def _course(report: doc.RunReport) -> str:
    replicas, nodes = [sum(step.replicas.values()) for step in report.steps], [step.nodes for step in report.steps]
    course = _counts("replica", replicas) if report.results.node_hours is None else _counts("node", nodes)
    if report.results.node_hours is not None and len(set(nodes)) == 1 < len(set(replicas)):
        course += f" while {_counts('replica', replicas)}"
    pending = report.steps[-1].pending_pods
    return course + (f", with {count(pending, 'pod')} pending at the end" if pending else "")


def _counts(noun: str, counts: list[int]) -> str:
    start, end, low, high = counts[0], counts[-1], min(counts), max(counts)
    if low == high:
        return f"the count stays at {count(start, noun)}"
    if sorted(counts) in (counts, counts[::-1]):
        return f"{count(start, noun)} {'becomes' if start == 1 else 'become'} {end:,}"
    return f"{noun}s start at {start:,}, range from {low:,} to {high:,} and end at {end:,}"


def _tuning(tuning: Tuning) -> doc.TuningReport:
    def reported(trial: Trial) -> doc.TrialReport:
        setting, hpa = trial.setting, tuning.hpa
        return doc.TrialReport(
            target=value_text(tuning.metric, setting.target or tuning.metric.target),
            scale_down_window_seconds=setting.window or hpa.windows.down,
            tolerance=setting.tolerance or hpa.tolerance.up,
            fast_scale_up=setting.fast_up,
            replica_hours=round(trial.replica_hours, 4),
            under_provisioned_seconds=round(trial.short_seconds, 4),
            rescales=trial.rescales,
        )

    return doc.TuningReport(
        hpa=tuning.hpa.ref.key,
        workload=tuning.hpa.target.key,
        metric=metric_label(tuning.metric),
        message=_tuning_message(tuning),
        tried=tuning.tried,
        today=reported(tuning.today),
        frontier=list(map(reported, tuning.frontier)),
        best=reported(tuning.best) if tuning.best else None,
        patch=tuning.patches[0] if len(tuning.patches) == 1 else None,
    )


def _tuning_message(tuning: Tuning) -> str:
    if tuning.best:
        saving = percent(1 - tuning.best.replica_hours / tuning.today.replica_hours)
        message = f"Of {tuning.tried} settings, the cheapest that is no worse saves {saving} of its replica-hours."
    else:
        message = f"Of {tuning.tried} settings, none is cheaper without being worse."
    if tuning.rejected:
        message += f" {tuning.rejected} that looked cheaper cost more nodes or served worse on the whole cluster."
    if not tuning.tolerance_tunable:
        message += " Tolerance was not searched, because this cluster ignores that field."
    if not tuning.target_tunable:
        message += " The target was not searched, because the input does not show where its trigger states it."
    if (scaled := owner_of(tuning.hpa.hpa)) and tuning.best:
        message += f" KEDA rewrites this HPA, so the change goes to ScaledObject {scaled.name}."
    elif (owner := tuning.hpa.hpa.metadata.controller) and tuning.best:
        message += f" {owner.kind} {owner.name} rewrites this HPA, so make the change there."
    return message
