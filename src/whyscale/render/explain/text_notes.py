"""What frames every report: which cluster it is about, and how far it can be trusted."""

from collections.abc import Sequence

from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.meta import Ref
from whyscale.render.explain.document import Assumption, CaveatReport, ClusterReport, Explanation, GapReport, OwnWord
from whyscale.render.explain.gaps import weakened_by, what_is_missing
from whyscale.render.screen import Screen, Style, Styled
from whyscale.render.words import count, listed, percent, resource_name

_FEW = 3


def identity(cluster: ClusterReport, node_count: int) -> str:
    name = f"{cluster.name} ({cluster.server})" if cluster.server and cluster.name != cluster.server else cluster.name
    version_known = cluster.settings["kubernetesVersion"].source != "default"
    parts = [
        name,
        f"Kubernetes {cluster.kubernetes_version}" * version_known,
        cluster.autoscaler,
        count(node_count, "node") if node_count else "",
    ]
    return " · ".join(filter(None, parts))


def header(screen: Screen, cluster: ClusterReport, node_count: int) -> None:
    screen.say(identity(cluster, node_count), Style.DIM)
    shares = [
        f"{resource_name(resource)} {percent(share.requested / share.allocatable)} requested"
        + ("" if share.used is None else f", {percent(share.used / share.allocatable)} used")
        for resource, share in cluster.resources.items()
        if share.allocatable and share.requested
    ]
    if shares:
        screen.say(" · ".join(shares), Style.DIM)


def footnoted(caveats: Sequence[CaveatReport]) -> list[CaveatReport]:
    """That no autoscaler was found, or that it seems to have stopped, is in the answer itself."""
    return [caveat for caveat in caveats if caveat.code not in ("no-autoscaler", "status-stale")]


def doubts(screen: Screen, report: Explanation, subject: Ref | None) -> None:
    """A subject's own detail has shown its doubts already."""
    if subject and subject.kind in ("Node", "HorizontalPodAutoscaler"):
        return
    pods = [] if subject and subject.kind == "Pod" else report.pending_pods
    doubted: dict[tuple[str, str], tuple[str, list[str]]] = {}
    named = [(node.name, node.caveats) for node in report.nodes] + [(f"pod {pod.name}", pod.caveats) for pod in pods]
    for name, caveats in named:
        for caveat in caveats if subject else footnoted(caveats):
            alike = caveat.code, caveat.message if caveat.code == "other-flag" else ""
            doubted.setdefault(alike, (caveat.message, []))[1].append(name)
    screen.blank()
    for message, names in doubted.values():
        screen.say(f"{listed(names, most=1)}: {message}", Style.NOTE, lead="* ")

    words: list[tuple[str, str, OwnWord | None]] = [(node.name, node.summary, node.own_word) for node in report.nodes]
    words += [(f"pod {pod.name}", pod.summary, pod.own_word) for pod in pods]
    words += [(f"HPA {hpa.name}", hpa.message, hpa.own_word) for hpa in ([] if subject else report.hpas)]
    differing = [(name, ours, word) for name, ours, word in words if word and not word.agrees]
    for name, ours, word in differing[:_FEW]:
        text = (
            f'{name}: we find "{ours.removesuffix(".")}", but the controller last said ({word.origin}): {word.message}'
        )
        screen.say(text, Style.NOTE, lead="* ")
    if len(differing) > _FEW:
        screen.say(
            f"{len(differing) - _FEW:,} more differ from the controllers' own word; see ownWord in -o json.", lead="* "
        )


def _goes_without_saying(assumption: Assumption) -> bool:
    return assumption.setting == "now" or (assumption.setting, assumption.value) == (
        "clusterAutoscaler.profile",
        "upstream",
    )


def assumptions_and_gaps(screen: Screen, assumptions: Sequence[Assumption], gaps: Sequence[GapReport]) -> None:
    screen.blank()
    defaults = [found for found in assumptions if found.message.endswith("default)") and "-" in found.setting]
    told = [found.message for found in assumptions if found not in defaults and not _goes_without_saying(found)]
    if defaults:
        flags = [f"{found.setting.removeprefix('horizontal-pod-autoscaler-')}={found.value}" for found in defaults]
        told.append(f"default flags ({', '.join(flags)})")
    if told:
        screen.say("; ".join(told) + ". State otherwise with --config.", Style.DIM, lead="Assumed: ")

    alike: dict[tuple[str, str | None, str], list[str]] = {}
    of_kinds = [gap for gap in gaps if gap.kind in KINDS and gap.cause != "unsupported"]
    for gap in of_kinds:
        alike.setdefault((gap.cause, gap.detail, weakened_by(gap.kind)), []).append(gap.kind)
    lines = [
        f"{what_is_missing(kinds, cause, detail)}, so {effect}." for (cause, detail, effect), kinds in alike.items()
    ]
    lines += [gap.message for gap in gaps if gap not in of_kinds]
    for position, line in enumerate(lines):
        screen.say(line, Style.NOTE, lead="         " if position else "Missing: ")
    if commands := list(dict.fromkeys(gap.command for gap in gaps if gap.command)):
        screen.say("To add them with -f (if there are none, set completeInput):", indent=9)
        for command in commands:
            screen.line(Styled(command, Style.COMMAND), indent=2)
