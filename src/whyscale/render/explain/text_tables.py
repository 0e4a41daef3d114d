"""Nodes, HPAs and pending pods, a line each while there are few, and summed up when there are many."""

from collections import Counter
from collections.abc import Sequence

from whyscale.render.explain.build import summed
from whyscale.render.explain.document import Explanation, HpaReport, NodeReport, PendingPodReport, Share
from whyscale.render.explain.text_notes import footnoted
from whyscale.render.screen import Screen, Style, Styled, Text, bar
from whyscale.render.words import count, listed, percent, resource_name

_FEW_NODES, _FEW_HPAS, _FEW_PENDING = 12, 6, 3
_STATE_STYLES = {"removable": Style.GOOD, "replaceable": Style.GOOD, "held": Style.NOTE}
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


def judged_by(resources: dict[str, Share]) -> tuple[str, Share]:
    """The autoscaler judges a node by one resource: its GPUs, or else the fuller of CPU and memory."""
    if others := [name for name in resources if name not in ("cpu", "memory")]:
        return "GPU", resources[others[0]]
    return max(resources.items(), key=lambda entry: entry[1].requested / (entry[1].allocatable or 1))


def fullest(resources: dict[str, Share]) -> list[Text]:
    return share_cells(*judged_by(resources))


def short_name(node: NodeReport) -> str:
    return node.name.partition(".")[0] if node.name.endswith(".internal") else node.name


def by_pool(nodes: Sequence[NodeReport]) -> list[tuple[str, list[NodeReport]]]:
    """The largest first."""
    pools: dict[str, list[NodeReport]] = {}
    for node in nodes:
        pools.setdefault(node.group or "(no group)", []).append(node)
    return sorted(pools.items(), key=lambda pool: (-len(pool[1]), pool[0]))


def nodes(screen: Screen, report: Explanation, everything: bool) -> None:
    if all(node.removable is None and not node.blockers for node in report.nodes):
        return
    screen.blank()
    if everything or len(report.nodes) <= _FEW_NODES:
        node_table(screen, report.nodes)
    else:
        _pool_table(screen, report)


def node_table(screen: Screen, shown: Sequence[NodeReport]) -> None:
    rows = [[short_name(node), *fullest(node.resources), node_verdict(node)] for node in shown]
    screen.table(("NODE", "", "", "REQ", "USED", "VERDICT"), rows, right=(3, 4))


def node_verdict(node: NodeReport) -> Styled:
    doubted = footnoted(node.caveats) or (node.own_word and not node.own_word.agrees)
    return Styled(node.summary + (" *" if doubted else ""), _STATE_STYLES.get(node.state, Style.PLAIN))


def _pool_table(screen: Screen, report: Explanation) -> None:
    pools = by_pool(report.nodes)
    rows: list[list[Text]] = []
    for name, members in pools[:_FEW_NODES]:
        states = Counter(node.state for node in members)
        shares = {resource: summed([node.resources[resource] for node in members]) for resource in ("cpu", "memory")}
        numbers = (
            len(members),
            states["busy"] + states["needed"],
            states["held"],
            sum(node.in_forecast for node in members),
        )
        rows.append([name, *fullest(shares), *(f"{number:,}" for number in numbers)])
    screen.table(("POOL", "", "", "REQ", "USED", "NODES", "BUSY", "HELD", "GOING"), rows, right=range(3, 9))
    if len(pools) > len(rows):
        screen.say(f"and {count(len(pools) - len(rows), 'smaller pool')}", Style.DIM)


def hpas(screen: Screen, report: Explanation, everything: bool) -> None:
    if not report.hpas:
        return
    screen.blank()
    if everything or len(report.hpas) <= _FEW_HPAS:
        rows = [
            [f"{hpa.namespace}/{hpa.name}", replica_range(hpa), _metrics(hpa), hpa_state(hpa)] for hpa in report.hpas
        ]
        screen.table(("HPA", "REPLICAS", "NOW/TARGET", "VERDICT"), rows)
    else:
        states = Counter(map(hpa_state, report.hpas)).most_common()
        screen.say(f"{count(len(report.hpas), 'HPA')}: {listed([f'{n:,} {state}' for state, n in states], most=8)}.")


def hpa_state(hpa: HpaReport) -> str:
    at_minimum = hpa.why == "Rounding" and hpa.current_replicas == hpa.min_replicas
    return _HPA_STATES.get("MinReplicas" if at_minimum else hpa.why, "failing")


def replica_range(hpa: HpaReport) -> str:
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


def waiting_alike(pending: Sequence[PendingPodReport]) -> list[list[PendingPodReport]]:
    """Replicas with one verdict. Those that nothing will help come first."""
    alike: dict[tuple[str, str], list[PendingPodReport]] = {}
    for pod in pending:
        alike.setdefault((pod.workload, pod.summary), []).append(pod)
    return sorted(alike.values(), key=lambda pods: (pods[0].outcome != "RemainsUnschedulable", -len(pods)))


def who_waits(pods: Sequence[PendingPodReport]) -> str:
    kind, _, name = pods[0].workload.partition("/")
    return f"{len(pods):,} of {kind} {name}" if len(pods) > 1 else f"{pods[0].namespace}/{pods[0].name}"


def pending_pods(screen: Screen, report: Explanation, everything: bool) -> None:
    if not report.pending_pods:
        return
    groups = waiting_alike(report.pending_pods)
    shown = groups if everything else groups[:_FEW_PENDING]
    screen.heading(count(len(report.pending_pods), "pending pod"))
    for pods in shown:
        first = pods[0]
        why = "" if first.fits or not first.refusals else f" {first.refusals[0].message}."
        screen.say(f"{who_waits(pods)}:{why} {first.summary}", indent=3, lead="- ")
    if rest := sum(map(len, groups[len(shown) :])):
        screen.say(f"and {rest:,} more; --all lists them", Style.DIM, indent=3)
