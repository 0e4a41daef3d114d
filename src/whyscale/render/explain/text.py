"""The report for a terminal: the answer, then the causes, then the evidence, then the next step."""

from collections import Counter

from whyscale.explain.subjects import subject_text
from whyscale.kube.objects.meta import Ref
from whyscale.render.explain import text_detail, text_keda, text_notes, text_tables
from whyscale.render.explain.document import CauseReport, Explanation
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Screen, Style, Styled
from whyscale.render.words import count, listed

_CAUSES_SHOWN = 4
# The table of HPAs already tells of these, and on their own they cost nothing.
_ROUTINE = {"hpa-tolerance", "hpa-at-minimum"}
_ALWAYS_TOLD = {"pdb-selects-nothing", "fragmented-above-threshold"}


def draw(screen: Screen, report: Explanation, invocation: Invocation, *, everything: bool = False) -> None:
    text_notes.header(screen, report.cluster, report.forecast.nodes_now)
    screen.blank()
    screen.say(report.answer, Style.BOLD)
    subject = parse_ref(report.subject) if report.subject else None
    if subject is None:
        _causes(screen, report, everything)
        text_tables.pending_pods(screen, report, everything)
        text_tables.nodes(screen, report, everything)
        text_tables.hpas(screen, report, everything)
        text_keda.table(screen, report, everything)
    else:
        text_detail.draw(screen, report, subject, everything)
        _causes(screen, report, everything)
    text_notes.doubts(screen, report, subject)
    text_notes.assumptions_and_gaps(screen, report.assumptions, report.gaps)
    next_step(screen, report, subject, invocation)


def parse_ref(subject: str) -> Ref:
    kind, _, key = subject.partition("/")
    namespace, _, name = key.rpartition("/")
    return Ref(kind, namespace, name)


def worth_telling(report: Explanation, everything: bool) -> list[CauseReport]:
    def matters(cause: CauseReport) -> bool:
        codes = {report.findings[position].code for position in cause.findings}
        if everything or report.subject:
            return not codes <= _ROUTINE
        # A pod that could block a node which is busy anyway is of no interest until that node empties.
        return bool(cause.nodes) or cause.severity != "info" or bool(codes & _ALWAYS_TOLD)

    return list(filter(matters, report.causes))


def _causes(screen: Screen, report: Explanation, everything: bool) -> None:
    causes = worth_telling(report, everything)
    shown = causes if everything or len(causes) == _CAUSES_SHOWN + 1 else causes[:_CAUSES_SHOWN]
    for number, cause in enumerate(shown, 1):
        draw_cause(screen, report, number, cause)
    if rest := causes[len(shown) :]:
        codes = Counter(
            code for cause in rest for code in {report.findings[at].code for at in cause.findings} - _ROUTINE
        )
        common = listed([f"{code} ({n:,})" for code, n in sorted(codes.items(), key=lambda e: (-e[1], e[0]))], most=4)
        held = sum(len(cause.nodes) for cause in rest)
        holding = f", holding {count(held, 'more node')}" if held else ""
        screen.blank()
        screen.say(f"{count(len(rest), 'more cause')}{holding}: {common}. --all lists them.")


def draw_cause(screen: Screen, report: Explanation, number: int, cause: CauseReport) -> None:
    findings = [report.findings[position] for position in cause.findings]
    screen.heading(f"{number}. {cause.title}", ", ".join(dict.fromkeys(finding.code for finding in findings)))
    for finding in findings:
        screen.say(finding.message, Style.BAD if finding.severity == "error" else Style.PLAIN, indent=3)
    if cause.note:
        screen.say(cause.note, Style.NOTE, indent=3)
    for finding in sorted(findings, key=lambda finding: not finding.nodes):
        if finding.advice:
            screen.say(finding.advice, Style.GOOD, indent=3, lead="→ ")
        if finding.risk:
            screen.say(f"risk: {finding.risk}", Style.DIM, indent=5)


def next_step(screen: Screen, report: Explanation, subject: Ref | None, invocation: Invocation) -> None:
    steps = []
    if any(cause.nodes for cause in report.causes):
        steps.append(invocation.command("fix", *([subject_text(subject)] if subject else [])))
    if subject is None:
        held = next((cause.nodes[0] for cause in report.causes if cause.nodes), None)
        worst = text_tables.waiting_alike(report.pending_pods)[:1]
        closer = [Ref("Pod", pod.namespace, pod.name) for pod, *_ in worst]
        closer += [Ref("Node", "", held)] if held else []
        closer += [Ref("HorizontalPodAutoscaler", hpa.namespace, hpa.name) for hpa in report.hpas[:1]]
        steps += [invocation.command("explain", subject_text(ref)) for ref in closer[:1]]
    screen.blank()
    for position, step in enumerate(steps):
        screen.line("      " if position else "Next: ", Styled(step, Style.COMMAND))
