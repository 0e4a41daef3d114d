"""The evidence about one subject."""

from whyscale.kube.objects.meta import Ref
from whyscale.render.explain import text_keda, text_tables
from whyscale.render.explain.document import (
    BlockerReport,
    CaveatReport,
    Explanation,
    HpaReport,
    NodeReport,
    OwnWord,
    PendingPodReport,
)
from whyscale.render.screen import Screen, Style
from whyscale.render.words import amount, count, listed, resource_name

_FEW_NODES = 20


def draw(screen: Screen, report: Explanation, subject: Ref, everything: bool) -> None:
    # Without every pod, what a node's pods request is not known.
    counted = bool(report.cluster.resources)
    if subject.kind == "Node":
        if counted:
            draw_node(screen, report.nodes[0])
        return
    if subject.kind == "Pod":
        for pod in report.pending_pods:
            draw_pending_pod(screen, pod)
        for node in report.nodes:
            _blockers(screen, "Why it cannot move", [found for found in node.blockers if found.pod == subject.key])
    for scaled in report.scaled_objects if subject.kind != "Pod" else ():
        text_keda.detail(screen, scaled, introduce=(subject.kind, subject.name) != ("ScaledObject", scaled.name))
    for hpa in report.hpas if subject.kind != "Pod" else ():
        draw_hpa(screen, hpa, introduce=subject.name != hpa.name or subject.kind != "HorizontalPodAutoscaler")
    if subject.kind != "Pod":
        text_tables.pending_pods(screen, report, everything)
    if report.nodes and counted and subject.kind not in ("HorizontalPodAutoscaler", "ScaledObject"):
        shown = report.nodes if everything else sorted(report.nodes, key=lambda node: node.state == "busy")[:_FEW_NODES]
        screen.blank()
        text_tables.node_table(screen, shown)
        if len(shown) < len(report.nodes):
            screen.say(f"and {len(report.nodes) - len(shown):,} more; --all lists them", Style.DIM)


def draw_node(screen: Screen, node: NodeReport) -> None:
    screen.blank()
    rows = [
        [*text_tables.share_cells(name, share), f"{amount(name, share.requested)} of {amount(name, share.allocatable)}"]
        for name, share in node.resources.items()
    ]
    screen.table(("", "", "REQ", "USED", "REQUESTED"), rows, right=(2, 3), indent=3)
    screen.say(f"{count(node.pods, 'pod')}, in {f'group {node.group}' if node.group else 'no node group'}", indent=3)
    _blockers(screen, "The autoscaler stops at", node.blockers[:1])
    _blockers(screen, "Behind that", node.blockers[1:])
    _doubts(screen, node.caveats, node.own_word, "The autoscaler")


def _blockers(screen: Screen, title: str, blockers: list[BlockerReport]) -> None:
    if blockers:
        screen.heading(title)
    for blocker in blockers:
        screen.say(
            blocker.message.removesuffix(".").partition(f": {blocker.refusals[0].message}")[0] + ":"
            if blocker.refusals
            else blocker.message,
            indent=3,
            lead="- ",
        )
        for refusal in blocker.refusals:
            closest = f" ({refusal.closest_node})" if refusal.cause == "resource" else ""
            screen.say(refusal.message + closest, indent=7, lead="· ")


def draw_hpa(screen: Screen, hpa: HpaReport, *, introduce: bool) -> None:
    if introduce:
        screen.heading(f"HPA {hpa.namespace}/{hpa.name}")
        screen.say(hpa.message, indent=3)
    for metric in hpa.metrics:
        of_container = f" of container {metric.container}" if metric.container else ""
        screen.heading(f"{resource_name(metric.name)}{of_container} ({metric.type}, target {metric.target})")
        for step in metric.arithmetic:
            screen.say(step, indent=3)
        if metric.outlook:
            screen.blank()
        for line in metric.outlook:
            screen.say(line, indent=3)
    screen.blank()
    kind, _, target = hpa.target.partition("/")
    screen.say(f"It scales {kind} {target} between {hpa.min_replicas} and {hpa.max_replicas} replicas.")
    for note in hpa.notes:
        screen.say(note)
    if hpa.own_word and not hpa.own_word.agrees:
        _doubts(screen, [], hpa.own_word, "The HPA")


def draw_pending_pod(screen: Screen, pod: PendingPodReport) -> None:
    if pod.fits:
        screen.blank()
        screen.say(f"It fits {listed(pod.fits)}.")
    if pod.refusals:
        screen.heading("Why the other nodes refuse it" if pod.fits else "Why no node takes it")
        for refusal in pod.refusals:
            screen.say(refusal.message, indent=3, lead="- ")
            if refusal.cause != "claim-unusable":
                screen.say(", ".join(refusal.names) or f"such as {refusal.closest_node}", Style.DIM, indent=5)
    if pod.message:
        screen.say(f"The scheduler's words: {pod.message}", Style.DIM, indent=3)
    if pod.group_details:
        screen.heading("Would a new node help?")
        for name in sorted(pod.group_details, key=lambda name: name != pod.closest_group):
            screen.say(f"{name}: {pod.group_details[name]}", indent=3, lead="- ")
    _doubts(screen, pod.caveats, pod.own_word, "The autoscaler")


def _doubts(screen: Screen, caveats: list[CaveatReport], own_word: OwnWord | None, speaker: str) -> None:
    screen.blank()
    for caveat in caveats:
        screen.say(caveat.message, Style.NOTE, lead="* ")
    if own_word:
        stance = "agrees" if own_word.agrees else "last said otherwise"
        screen.say(
            f"{speaker} {stance} ({own_word.origin}): {own_word.message}", Style.DIM if own_word.agrees else Style.NOTE
        )
