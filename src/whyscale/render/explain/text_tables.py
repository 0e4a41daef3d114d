"""Nodes, HPAs and pending pods, a line each while there are few, and summed up when there are many."""

from collections import Counter
from collections.abc import Sequence

from whyscale.render.explain.build import summed
from whyscale.render.explain.document import Explanation, HpaReport, NodeReport, PendingPodReport, Share
from whyscale.render.explain.text_notes import footnoted
from whyscale.render.screen import Screen, Style, Styled, Text, bar
from whyscale.render.words import count, listed, percent, resource_name

_FEW_NODES, _FEW_HPAS, _FEW_PENDING = 12, 6, 3
_STATE_STYLES = {"removable": Style.GOOD, "held": Style.NOTE}
_HPA_STATES = {
    "ScalesUp": "scaling up",
    "ScalesDown": "scaling down",
    "WithinTolerance": "within tolerance",
    "Rounding": "held by rounding up",
    "PodCount": "held by its pod count",
    "Correction": "held by unready pods",
    "MinReplicas": "at minReplicas",
    "MaxReplicas": "at maxReplicas",
    "RateLimit": "rate limited",
    "PolicyDisabled": "held by its behavior",
    "BelowMin": "going to minReplicas",
    "AboveMax": "going to maxReplicas",
    "Disabled": "scaled to zero",
    "CannotTell": "not judged",
}


def share_cells(resource: str, share: Share) -> list[Text]:
    room = share.allocatable or 1
    used = None if share.used is None else share.used / room
    requested = share.requested / room
    return [resource_name(resource), bar(requested, used), percent(requested), "-" if used is None else percent(used)]


def fullest(resources: dict[str, Share]) -> list[Text]:
    """The autoscaler judges a node by one resource: its GPUs, or else the fuller of CPU and memory."""
    others = [name for name in resources if name not in ("cpu", "memory")]
    name = (
        others[0] if others else max(resources, key=lambda r: resources[r].requested / (resources[r].allocatable or 1))
    )
    return share_cells("GPU" if others else name, resources[name])


def nodes(screen: Screen, report: Explanation, everything: bool) -> None:
    if not report.nodes or report.forecast.nodes_after is None:
        return
    screen.blank()
    if everything or len(report.nodes) <= _FEW_NODES:
        node_table(screen, report.nodes)
    else:
        _pool_table(screen, report)


def node_table(screen: Screen, shown: Sequence[NodeReport]) -> None:
    rows = [
        [
            node.name.partition(".")[0] if node.name.endswith(".internal") else node.name,
            *fullest(node.resources),
            _verdict(node),
        ]
        for node in shown
    ]
    screen.table(("NODE", "", "", "REQ", "USED", "VERDICT"), rows, right=(3, 4))


def _verdict(node: NodeReport) -> Text:
    doubted = footnoted(node.caveats) or (node.own_word and not node.own_word.agrees)
    return Styled(node.summary + (" *" if doubted else ""), _STATE_STYLES.get(node.state, Style.PLAIN))


def _pool_table(screen: Screen, report: Explanation) -> None:
    pools: dict[str, list[NodeReport]] = {}
    for node in report.nodes:
        pools.setdefault(node.group or "(no group)", []).append(node)
    rows: list[list[Text]] = []
    for name, members in sorted(pools.items(), key=lambda pool: (-len(pool[1]), pool[0]))[:_FEW_NODES]:
        states = Counter(node.state for node in members)
        shares = {resource: summed([node.resources[resource] for node in members]) for resource in ("cpu", "memory")}
        numbers = len(members), states["busy"], states["held"], sum(node.in_forecast for node in members)
        rows.append([name, *fullest(shares), *(f"{number:,}" for number in numbers)])
    screen.table(("POOL", "", "", "REQ", "USED", "NODES", "BUSY", "HELD", "GOING"), rows, right=range(3, 9))
    if len(pools) > len(rows):
        screen.say(f"and {count(len(pools) - len(rows), 'smaller pool')}", Style.DIM)


def hpas(screen: Screen, report: Explanation, everything: bool) -> None:
    if not report.hpas:
        return
    screen.blank()
    if everything or len(report.hpas) <= _FEW_HPAS:
        rows = [[f"{hpa.namespace}/{hpa.name}", _replicas(hpa), _metrics(hpa), _state(hpa)] for hpa in report.hpas]
        screen.table(("HPA", "REPLICAS", "NOW/TARGET", "VERDICT"), rows)
    else:
        states = Counter(map(_state, report.hpas)).most_common()
        screen.say(f"{count(len(report.hpas), 'HPA')}: {listed([f'{n:,} {state}' for state, n in states], most=8)}.")


def _state(hpa: HpaReport) -> str:
    at_minimum = hpa.why == "Rounding" and hpa.current_replicas == hpa.min_replicas
    return _HPA_STATES.get("MinReplicas" if at_minimum else hpa.why, "failing")


def _replicas(hpa: HpaReport) -> str:
    current = "?" if hpa.current_replicas is None else hpa.current_replicas
    moves = f" → {hpa.desired_replicas}" if hpa.desired_replicas not in (None, current) else ""
    return f"{current}{moves} ({hpa.min_replicas}–{hpa.max_replicas})"


def _metrics(hpa: HpaReport) -> str:
    """The one that asks for the most replicas."""
    if not hpa.metrics:
        return ""
    metric = max(hpa.metrics, key=lambda metric: metric.proposal or 0)
    others = f" +{len(hpa.metrics) - 1}" if len(hpa.metrics) > 1 else ""
    return f"{resource_name(metric.name)[:20]} {metric.current or '?'}/{metric.target}{others}"


def pending_pods(screen: Screen, report: Explanation, everything: bool) -> None:
    if not report.pending_pods:
        return
    alike: dict[tuple[str, str], list[PendingPodReport]] = {}
    for pod in report.pending_pods:
        alike.setdefault((pod.workload, pod.summary), []).append(pod)
    groups = sorted(alike.values(), key=lambda pods: (pods[0].outcome != "RemainsUnschedulable", -len(pods)))
    shown = groups if everything else groups[:_FEW_PENDING]
    screen.heading(count(len(report.pending_pods), "pending pod"))
    for first, *others in shown:
        kind, _, name = first.workload.partition("/")
        who = f"{len(others) + 1:,} of {kind} {name}" if others else f"{first.namespace}/{first.name}"
        why = "" if first.fits or not first.refusals else f" {first.refusals[0].message}."
        screen.say(f"{who}:{why} {first.summary}", indent=3, lead="- ")
    if rest := sum(map(len, groups[len(shown) :])):
        screen.say(f"and {rest:,} more; --all lists them", Style.DIM, indent=3)
