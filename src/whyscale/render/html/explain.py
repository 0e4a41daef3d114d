"""The page for `explain`: the answer, the ranked causes, then the nodes, HPAs and pending pods."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from whyscale.kube.objects.meta import Ref
from whyscale.render.explain import text, text_detail, text_keda, text_notes, text_tables
from whyscale.render.explain.document import CauseReport, Explanation, HpaReport, PendingPodReport
from whyscale.render.html.dead_band import band_key, dead_band
from whyscale.render.html.explain_nodes import NodeMap
from whyscale.render.html.lists import long_list
from whyscale.render.html.markup import Html, tag
from whyscale.render.html.meter import meter
from whyscale.render.html.page import Page, Section, change, stat
from whyscale.render.html.prose import prose
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Screen
from whyscale.render.words import count, listed, percent, resource_name

_AT_REST = ("WithinTolerance", "Rounding", "MinReplicas", "Disabled", "CannotTell")
_MOVING = ("ScalesUp", "ScalesDown")


def page(report: Explanation, invocation: Invocation) -> Page:
    cluster = report.cluster
    about = f"{text_notes.identity(cluster, report.forecast.nodes_now)} · {cluster.time}"
    title = report.subject or cluster.name or "Cluster"
    gaps = tag(
        "p.note", "Some of the cluster is missing from the input: see the ", tag("a", "notes", href="#notes"), "."
    )
    summary = gaps if report.gaps else None, tag("div.stats", _stats(report))
    return Page(title, about, report.answer, summary, list(_sections(report, invocation)))


def _sections(report: Explanation, invocation: Invocation) -> Iterator[Section]:
    nodes = NodeMap(report, invocation)
    subject = text.parse_ref(report.subject) if report.subject else None
    kind = subject.kind if subject else None
    if subject and (kind == "Pod" or (kind == "Node" and report.cluster.resources)):
        yield Section(
            "Evidence", tag("div.card", prose(lambda screen: text_detail.draw(screen, report, subject, True)))
        )
    scalers_first = kind in ("HorizontalPodAutoscaler", "ScaledObject")
    if scalers_first:
        yield from _scalers(report)
    if causes := text.worth_telling(report, everything=True):
        cards = (_cause(report, number, cause, nodes) for number, cause in enumerate(causes, 1))
        # Those that the terminal tells of first, and no fewer than three.
        shown = min(max(len(text.worth_telling(report, everything=False)), 3), 4)
        content = long_list(cards, len(causes), "causes", shown=shown, budget=500_000)
        yield Section("Causes", content, "Ranked by the nodes that they hold. No node is counted twice.")
    if report.pending_pods and kind != "Pod":
        groups = text_tables.waiting_alike(report.pending_pods)
        rows = (_pending(pods, alone=len(groups) == 1) for pods in groups)
        content = long_list(rows, len(groups), "groups of pods", shown=5, budget=400_000)
        yield Section("Pending pods", content, count(len(report.pending_pods), "pod"))
    if report.nodes and report.cluster.resources:
        yield Section("Nodes", nodes.html(), "Coloured by what holds each.")
    if not scalers_first:
        yield from _scalers(report)
    if notes := prose(lambda screen: _notes(screen, report, subject, invocation)):
        yield Section("Notes", tag("div.card", notes))


def _stats(report: Explanation) -> Iterator[Html]:
    now, after = report.forecast.nodes_now, report.forecast.nodes_after
    outlook = "no forecast" if after is None else "no change is forecast" if after == now else "now, and as forecast"
    if report.forecast.hypothetical:
        after, outlook = None, report.cluster.autoscaler
    if now:
        yield stat("Nodes", change(now, after), tag("small", outlook))
    for resource, share in report.cluster.resources.items():
        if share.allocatable and share.requested:
            requested = share.requested / share.allocatable
            used = None if share.used is None else share.used / share.allocatable
            figure = percent(requested), tag("small", " requested")
            in_use = tag("small", "use is not known" if used is None else f"{percent(used)} used")
            yield stat(resource_name(resource), figure, meter(requested, used), in_use)
    if report.hpas:
        moving = sum(hpa.desired_replicas not in (None, hpa.current_replicas) for hpa in report.hpas)
        unjudged = sum(hpa.desired_replicas is None for hpa in report.hpas)
        outlook = f"{moving:,} would scale now" + f", {unjudged:,} not judged" * bool(unjudged)
        yield stat("HPAs", f"{len(report.hpas):,}", tag("small", outlook))
    if report.pending_pods:
        workloads = count(len({pod.workload for pod in report.pending_pods}), "workload")
        yield stat("Pending pods", f"{len(report.pending_pods):,}", tag("small", f"of {workloads}"))


def _cause(report: Explanation, number: int, cause: CauseReport, nodes: NodeMap) -> Html:
    held = {name for position in cause.findings for name in report.findings[position].nodes}
    tiles = " ".join(map(str, sorted(nodes.positions[name] for name in held if name in nodes.positions)))
    colours = {nodes.colours[name] for name in held if name in nodes.colours}
    return tag(
        f"article.card.cause.{colours.pop() if len(colours) == 1 else 'unknown'}",
        prose(lambda screen: text.draw_cause(screen, report, number, cause)),
        tag("button.locate", "Show on the map", value=tiles, data_label=f"Cause {number}") if tiles else None,
    )


def _pending(pods: list[PendingPodReport], *, alone: bool) -> Html:
    first = pods[0]
    return tag(
        "details.card",
        tag("summary", tag("span", tag("b", text_tables.who_waits(pods)), tag("span.line", first.summary))),
        tag("p.dim", f"{listed([pod.name for pod in pods], most=20)}. Of the first:") if len(pods) > 1 else None,
        prose(lambda screen: text_detail.draw_pending_pod(screen, first)),
        open="" if alone else None,
    )


def _scalers(report: Explanation) -> Iterator[Section]:
    if scaled := report.scaled_objects:
        cards = (tag("article.card", prose(partial(text_keda.detail, scaled=one, introduce=True))) for one in scaled)
        yield Section("KEDA", long_list(cards, len(scaled), "ScaledObjects", shown=4, budget=200_000))
    if report.hpas:
        yield _hpas(report)


def _hpas(report: Explanation) -> Section:
    """Those in trouble come first, and those at rest last."""
    hpas = sorted(report.hpas, key=lambda hpa: (hpa.why in _AT_REST, hpa.why in _MOVING))
    rows = (_hpa(hpa, alone=len(hpas) == 1) for hpa in hpas)
    states = [f"{number:,} {state}" for state, number in Counter(map(text_tables.hpa_state, hpas)).most_common()]
    content = long_list(rows, len(hpas), "HPAs", shown=8, budget=900_000)
    return Section("HPAs", [band_key(), content], listed(states, most=6))


def _hpa(hpa: HpaReport, *, alone: bool) -> Html:
    trouble = ".bad" * (hpa.why not in _AT_REST + _MOVING)
    state = tag(f"span{trouble}", text_tables.hpa_state(hpa)), f" · replicas {text_tables.replica_range(hpa)}"
    name = tag("span", tag("b", f"{hpa.namespace}/{hpa.name}"), tag("span.line", state))
    return tag(
        "details.card.hpa",
        tag("summary", name, tag("span.bands", map(dead_band, hpa.metrics))),
        tag("p.bold", hpa.message),
        prose(lambda screen: text_detail.draw_hpa(screen, hpa, introduce=False)),
        open="" if alone else None,
    )


def _notes(screen: Screen, report: Explanation, subject: Ref | None, invocation: Invocation) -> None:
    text_notes.doubts(screen, report, subject)
    text_notes.assumptions_and_gaps(screen, report.assumptions, report.gaps)
    text.next_step(screen, report, subject, invocation)
