"""The report on each node that Karpenter judges."""

from collections.abc import Iterator

from whyscale.cluster.testimony import Testimony
from whyscale.explain.analysis import Analysis
from whyscale.explain.caveats import Caveat, Doubt, placement_caveats
from whyscale.karpenter.blockers import UNKNOWN, Blocker, Reason
from whyscale.karpenter.candidates import Method
from whyscale.karpenter.verdicts import NodeVerdict
from whyscale.render.explain.caveats import caveat_reports
from whyscale.render.explain.document import BlockerReport, CaveatReport, NodeReport, OwnWord, Share
from whyscale.render.karpenter.blockers import SUMMARIES, blocker_text, price_text
from whyscale.render.karpenter.settings import undescribed_caveat
from whyscale.render.refusals import refusal_reports
from whyscale.render.words import count, listed

_OF_THE_SIMULATION = list(Reason)[list(Reason).index(Reason.NO_READY_POOL) :]


def node_report(analysis: Analysis, verdict: NodeVerdict, resources: dict[str, Share], goes: bool) -> NodeReport:
    state, summary, message = _staying(verdict, goes) if verdict.blockers else _going(verdict, goes)
    return NodeReport(
        name=verdict.node.name,
        group=verdict.pool or None,
        autoscaler="karpenter",
        utilization=None,
        removable=None if verdict.unknown else not verdict.blockers,
        action=verdict.action,
        replacement_types=list(dict.fromkeys(name for launch in verdict.launches for name in launch.types)),
        blockers=list(map(_blocker_report, verdict.blockers)),
        state=state,
        summary=summary,
        message=message,
        in_forecast=goes,
        resources=resources,
        pods=len(analysis.cluster.pods_on[verdict.node.name]),
        caveats=list(_caveats(analysis, verdict)),
        own_word=_own_word(analysis.testimony, verdict, goes),
    )


def _blocker_report(blocker: Blocker) -> BlockerReport:
    return BlockerReport(
        reason=blocker.reason.value,
        pod=blocker.pod.key if blocker.pod else None,
        message=blocker_text(blocker),
        refusals=refusal_reports(blocker.displaced[0].refusals if blocker.displaced else ()),
    )


def _staying(verdict: NodeVerdict, goes: bool) -> tuple[str, str, str]:
    known = [blocker for blocker in verdict.blockers if blocker.reason not in UNKNOWN]
    first = (known or verdict.blockers)[0]
    summary = SUMMARIES[first.reason]
    if not known:
        return "unknown", summary, f"It cannot be judged in full: {summary}."
    if first.reason is Reason.NOT_MANAGED:
        return "unmanaged", summary, "It is not Karpenter's, so Karpenter will never remove it."
    if first.reason is Reason.DELETING:
        return "held", summary, "It is being deleted."
    state = "needed" if len(verdict.blockers) == 1 and verdict.needed else "held"
    if goes and first.reason in _OF_THE_SIMULATION:
        return (
            state,
            "goes with others",
            f"It cannot go alone ({summary}), but goes once it is consolidated with others.",
        )
    others = f", and {count(len(known) - 1, 'other blocker')}" if len(known) > 1 else ""
    return state, summary, f"It stays{' for now' * goes}: {summary}{others}."


def _going(verdict: NodeVerdict, goes: bool) -> tuple[str, str, str]:
    if verdict.method is Method.DRIFTED:
        fate = "replace" if verdict.action == "replace" else "delete"
        return (
            "replaceable" if fate == "replace" else "removable",
            "drifted",
            f"It has drifted, so Karpenter will {fate} it.",
        )
    if verdict.action == "replace":
        launch = verdict.launches[0]
        prices = f"from {launch.price or 0:.4g} against {price_text(verdict.price or 0)}"
        cheaper = f"{listed(launch.types, joiner='or')} in NodePool {launch.pool}, {prices}"
        return "replaceable", f"replace: {launch.types[0]}", f"It can be replaced by {cheaper}."
    if not goes:
        return "removable", "removable alone", "It is removable on its own, but not once other nodes have gone."
    why = "it is empty" if verdict.method is Method.EMPTY else "its pods fit on other nodes"
    return "removable", "removable", f"It is removable: {why}."


def _caveats(analysis: Analysis, verdict: NodeVerdict) -> Iterator[CaveatReport]:
    cluster, settings = analysis.cluster, analysis.cluster.settings.karpenter
    assert settings is not None
    reasons = {blocker.reason for blocker in verdict.blockers}
    if verdict.order_dependent:
        message = "Karpenter picks at random among equally empty zones, and here the pick decides the verdict."
        yield CaveatReport(code=Doubt.ORDER_DEPENDENT.value, message=message)
    assumed = {"feature-gates": ("SpotToSpotConsolidation=true", Reason.SPOT_DISABLED in reasons)}
    assumed["preference-policy"] = "Ignore", any(one.preference for b in verdict.blockers for one in b.displaced)
    for flag, (value, matters) in assumed.items():
        if matters and len(reasons) == 1 and cluster.settings.provenance[f"karpenter.{flag}"].assumed:
            message = f"This may change if Karpenter's {flag} is {value}; the cluster does not reveal that flag."
            yield CaveatReport(code=Doubt.OTHER_FLAG.value, message=message)
    if verdict.blockers:
        return
    if settings.stopped:
        yield CaveatReport(
            code="karpenter-stopped", message=f"{settings.stopped} is scaled to 0, so nothing will happen."
        )
    if verdict.launches and analysis.karpenter and (labels := analysis.karpenter.undescribed_labels):
        yield undescribed_caveat(labels)
    for pod in verdict.to_move:
        if analysis.karpenter and analysis.karpenter.fleet.may_spread_to_unseen_zone(pod.shape):
            message = f"If a NodePool can launch in a zone that has no node, the spread of pod {pod.key} may keep it."
            yield CaveatReport(code="zones-unknown", message=message)
            break
    kinds = {"NodeClaim", "PodDisruptionBudget"} | ({"DaemonSet"} if verdict.launches else set())
    caveats: Iterator[Caveat] = placement_caveats(cluster, verdict.to_move, kinds)
    yield from caveat_reports(caveats)


def _own_word(testimony: Testimony, verdict: NodeVerdict, goes: bool) -> OwnWord | None:
    if (said := testimony.nodes.get(verdict.node.name)) is None:
        return None
    reasons = {blocker.reason.value for blocker in verdict.blockers}
    if said.reason in (Reason.NOMINATED, Reason.NOT_INITIALIZED) and said.reason not in reasons:
        return None  # These pass within moments, and no Event says when they have.
    if said.state != "kept":
        agrees = goes or not reasons or verdict.unknown or bool(reasons & {Reason.DELETING, Reason.OVER_LIMIT})
    elif said.reason == Reason.WHEN_EMPTY and not verdict.to_move:
        agrees = True  # It says so of an empty node too.
    else:
        beyond_us = Reason.POOL_UNKNOWN in reasons or (
            Reason.REPLACEMENT_UNKNOWN in reasons and said.reason in _OF_THE_SIMULATION
        )
        agrees = said.reason in reasons or beyond_us or (said.reason is None and bool(reasons))
    return OwnWord(origin=said.origin, message=said.quote, agrees=agrees)
