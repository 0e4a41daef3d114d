"""The report for a terminal: the answer, the findings, the charts, the figures, and the log."""

from collections.abc import Callable, Iterator, Sequence

from whyscale.kube.quantity import CPU, MEMORY
from whyscale.render.explain.text import parse_ref
from whyscale.render.explain.text_notes import assumptions_and_gaps
from whyscale.render.fix.commands import kubectl_command
from whyscale.render.screen import Screen, Style, Styled
from whyscale.render.simulate.charts import Chart, draw_charts
from whyscale.render.simulate.document import (
    LogEntry,
    Points,
    Results,
    RunReport,
    Simulation,
    TuningReport,
    WorkloadReport,
)
from whyscale.render.simulate.log import clock
from whyscale.render.words import amount, called, count, duration, listed, percent, resource_name
from whyscale.simulate.demand import FIXED_MEMORY

_FINDINGS_SHOWN, _LOG_SHOWN, _HOLDS_SHOWN = 4, 8, 2
_ROUTINE = ("node-ready", "node-removed")

FIGURES: tuple[tuple[str, Callable[[Results], str | None]], ...] = (
    ("Node-hours", lambda r: _figure(r.node_hours)),
    ("Cost", lambda r: None if r.cost is None else f"{r.cost:,.2f}"),
    ("Replica-hours", lambda r: _figure(r.replica_hours)),
    ("Under-provisioned", lambda r: _span(r.under_provisioned_seconds)),
    ("Pending pod-minutes", lambda r: _figure(r.pending_pod_minutes)),
    ("Rescales", lambda r: f"{r.rescales:,}"),
    ("Nodes added, removed", lambda r: None if r.node_hours is None else f"{r.nodes_added:,}, {r.nodes_removed:,}"),
    ("Evictions", lambda r: None if r.node_hours is None else f"{r.evictions:,}"),
)


def draw(screen: Screen, report: Simulation, connection: Sequence[str] = (), *, everything: bool = False) -> None:
    about = report.cluster
    screen.say(
        " · ".join(filter(None, (about.name, f"Kubernetes {about.kubernetes_version}", about.autoscaler))), Style.DIM
    )
    screen.say(report.load, Style.DIM, lead="Load: ")
    screen.blank()
    screen.say(report.answer, Style.BOLD)
    if report.forecast:
        screen.say(report.forecast.message)
    for note in report.notes:
        screen.say(note.message, Style.NOTE, lead="* ")
    screen.section("Findings")
    _findings(screen, report, everything)
    if report.tuning:
        screen.section("Tuning")
        _tuning(screen, report.tuning)
    screen.blank()
    screen.section("Over time")
    draw_charts(screen, list(charts_of(report)), report.duration_seconds)
    screen.section("Results")
    _results(screen, report)
    _comparison(screen, report, connection)
    screen.section("Log")
    _log(screen, report, everything)
    screen.blank()
    screen.section("Notes")
    screen.say(_model(report), Style.DIM, lead="Model: ")
    assumptions_and_gaps(screen, report.assumptions, report.gaps)


def _figure(value: float | None) -> str | None:
    return None if value is None else f"{value:,.1f}"


def _span(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return clock(seconds) if seconds else "never"


def _findings(screen: Screen, report: Simulation, everything: bool) -> None:
    shown = report.findings if everything else report.findings[:_FINDINGS_SHOWN]
    for number, finding in enumerate(shown, 1):
        screen.heading(f"{number}. {listed([called(parse_ref(name)) for name in finding.subjects], 2)}", finding.code)
        screen.say(finding.message, indent=3)
        if finding.advice:
            screen.say(finding.advice, Style.GOOD, indent=3, lead="→ ")
        if finding.risk:
            screen.say(f"risk: {finding.risk}", Style.DIM, indent=5)
    if hidden := len(report.findings) - len(shown):
        screen.blank()
        screen.say(f"{count(hidden, 'more finding')}; --all lists them.")


def _tuning(screen: Screen, tuning: TuningReport) -> None:
    screen.heading(f"Tuning HPA {tuning.hpa} on {tuning.metric}")
    screen.say(tuning.message)
    trials = [*tuning.frontier, *(t for t in (tuning.today, tuning.best) if t and t not in tuning.frontier)]
    rows = [
        [
            trial.target,
            f"{trial.scale_down_window_seconds:g}s",
            f"{trial.tolerance:g}",
            "fast" if trial.fast_scale_up else "as is",
            f"{trial.replica_hours:,.1f}",
            _span(trial.under_provisioned_seconds) or "",
            f"{trial.rescales:,}",
            Styled("← today" if trial == tuning.today else "← best" if trial == tuning.best else "", Style.GOOD),
        ]
        for trial in sorted(trials, key=lambda trial: trial.replica_hours)
    ]
    screen.blank()
    header = ["TARGET", "WINDOW", "TOLERANCE", "UP", "REPLICA-H", "UNDER-PROV.", "RESCALES", ""]
    screen.table(header, rows, right=(1, 2, 4, 5, 6))


def _featured(run: RunReport) -> list[WorkloadReport]:
    """The workloads whose load was given or varies, or else all."""
    loaded = [
        found
        for found in run.workloads
        if any(load.basis == "given" or len(load.total.values) > 1 for load in found.loads)
    ]
    return loaded or run.workloads


def charts_of(report: Simulation) -> Iterator[Chart]:
    featured = [found for found in report.workloads if report.tuning and found.name == report.tuning.workload]
    featured = featured or _featured(report)
    names = {found.name for found in featured}
    if loads := [load for found in featured for load in found.loads]:
        metric = max(loads, key=lambda load: len(load.total.values) > 1).metric
        parts = [load.total for load in loads if load.metric == metric]
        loaded = [found.name for found in featured if any(load.metric == metric for load in found.loads)]
        whose = loaded[0] if len(loaded) == 1 else count(len(loaded), "workload")
        yield Chart(f"Load: {resource_name(metric)} of {whose}", parts, lambda value: _load_label(metric, value))
    runs: dict[str, RunReport] = {"": report} | (
        {", with the change": report.comparison.run} if report.comparison else {}
    )
    replicas = {suffix: [w.replicas for w in run.workloads if w.name in names] for suffix, run in runs.items()}
    for suffix, parts in replicas.items():
        if parts and (not suffix or parts != replicas[""]):
            yield Chart(f"Replicas{suffix}", parts, scale="replicas")
    for suffix, run in runs.items() if report.results.node_hours is not None else ():
        seconds = [step.seconds for step in run.steps]
        yield Chart(f"Nodes{suffix}", [Points(seconds=seconds, values=[s.nodes for s in run.steps])], scale="nodes")


def _load_label(metric: str, value: float) -> str:
    resource = metric.rpartition("/")[2]
    if resource in (CPU, MEMORY):
        return amount(resource, value * 1000 if resource == CPU else value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _results(screen: Screen, report: Simulation) -> None:
    results = [report.results, *([report.comparison.run.results] if report.comparison else [])]
    rows = [
        [name, *(shown(found) or "unknown" for found in results)] for name, shown in FIGURES if any(map(shown, results))
    ]
    screen.blank()
    screen.table(["", "AS IT IS", "CHANGED"] if report.comparison else [], rows, right=(1, 2))
    short = sorted(
        (w for w in report.workloads if w.under_provisioned_seconds), key=lambda w: -(w.under_provisioned_seconds or 0)
    )
    if short and len(report.workloads) > 1:
        worst = [f"{found.name} ({_span(found.under_provisioned_seconds)})" for found in short]
        screen.say(f"Under-provisioned: {listed(worst)}.", Style.DIM)


def _comparison(screen: Screen, report: Simulation, connection: Sequence[str]) -> None:
    if (comparison := report.comparison) is None:
        return
    before, after = ({(f.code, f.subjects[0]) for f in run.findings} for run in (report, comparison.run))
    screen.blank()
    for verb, found in (("ends", before - after), ("leaves", before & after), ("brings", after - before)):
        if found:
            screen.say(f"The change {verb} {listed([f'{code} of {parse_ref(s).key}' for code, s in sorted(found)])}.")
    if comparison.origin == "tuning":
        screen.say(f"risk: {comparison.risk}", Style.DIM)
    for patch in comparison.patches if comparison.origin != "changes" else ():
        screen.line(Styled(kubectl_command(patch, connection), Style.COMMAND))


def _log(screen: Screen, report: Simulation, everything: bool) -> None:
    actions = [entry for entry in report.log if entry.action not in (*_ROUTINE, "hold")]
    of_nodes = [entry for entry in actions if entry.action != "rescale"][: _LOG_SHOWN // 2]
    actions = list(dict.fromkeys((*of_nodes, *actions[:_LOG_SHOWN])))
    holds = sorted(
        (e for e in report.log if e.until),
        key=lambda e: (e.subject.startswith("Horizontal"), e.seconds - (e.until or 0)),
    )
    shown: Sequence[LogEntry] = report.log if everything else [*actions[:_LOG_SHOWN], *holds[:_HOLDS_SHOWN]]
    if not shown:
        return
    screen.heading(
        "Log", "" if len(shown) == len(report.log) else f"{len(shown)} of {len(report.log):,} entries; --all lists them"
    )
    width = len(clock(report.duration_seconds))
    for entry in filter(set(shown).__contains__, report.log):
        screen.say(entry.message, Style.DIM if entry.until else Style.PLAIN, lead=f"{clock(entry.seconds):>{width}}  ")


def _model(report: Simulation) -> str:
    starts = f"Pods are ready in {duration(report.delays['podStart'])}"
    if report.results.node_hours is not None:
        starts += f" and nodes in {duration(report.delays['nodeBoot'])}"
    return (
        f"{starts}. Load divides evenly among ready pods, except that {percent(FIXED_MEMORY)} of today's memory is a "
        "fixed cost of each. A workload is under-provisioned while a pod's share exceeds both its request and 110% of "
        "today's target."
    )
