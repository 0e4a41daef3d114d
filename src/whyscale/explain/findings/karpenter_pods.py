"""Pods that hold Karpenter's nodes, pods that it would lose, and annotations meant for the other autoscaler."""

from collections.abc import Iterator

from whyscale.cluster.pod import Pod
from whyscale.cluster_autoscaler import blockers as cluster_autoscaler
from whyscale.cluster_autoscaler.reasons import Reason as AutoscalerReason
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding, Severity
from whyscale.explain.findings.karpenter_pools import Blocked, grouped, held
from whyscale.explain.findings.placement import floor, own_doing
from whyscale.explain.findings.scale_up import depends_on_groups
from whyscale.karpenter.blockers import NOTHING_TO_GAIN, Blocker, Displaced, Obstacle, Reason
from whyscale.karpenter.pods import local_claims, protected_seconds
from whyscale.karpenter.provisioning import Decision, Outcome
from whyscale.karpenter.verdicts import NodeVerdict
from whyscale.kube.names import DO_NOT_DISRUPT, SAFE_TO_EVICT, SCALE_DOWN_DISABLED
from whyscale.kube.objects.meta import Ref
from whyscale.scheduler.refusal import Refusal


def _by_workload(analysis: Analysis, reason: Reason) -> list[tuple[Ref, list[Blocked]]]:
    blocked = analysis.karpenter.blocked_by(reason) if analysis.karpenter else ()
    return grouped(blocked, lambda verdict, blocker: blocker.pod.workload if blocker.pod else verdict.node.source.ref)


class DoNotDisrupt(Finding, frozen=True, kw_only=True):
    code = "karpenter-do-not-disrupt"
    pods: int = 0
    """0 when nodes themselves are annotated."""
    until: float | None = None


def do_not_disrupt(analysis: Analysis) -> Iterator[Finding]:
    for workload, blocked in _by_workload(analysis, Reason.DO_NOT_DISRUPT_POD):
        ends = [blocker.until for _, blocker in blocked if blocker.until]
        until = max(ends) if len(ends) == len(blocked) else None
        yield DoNotDisrupt(subjects=(workload,), nodes=held(blocked), pods=len(blocked), until=until)
    if analysis.karpenter and (nodes := held(analysis.karpenter.blocked_by(Reason.DO_NOT_DISRUPT_NODE))):
        yield DoNotDisrupt(subjects=tuple(Ref("Node", "", name) for name in nodes), nodes=nodes)


class PreferencesAsRules(Finding, frozen=True, kw_only=True):
    code = "karpenter-preferences-as-rules"
    refusals: tuple[Refusal, ...]
    ignorable: bool
    """`preference-policy: Ignore` would lift it. It does not touch soft taints or alternative required terms."""


class OneIntoTwo(Finding, frozen=True, kw_only=True):
    code = "karpenter-one-into-two"
    needs: int


class NoNodeTakesIt(Finding, frozen=True, kw_only=True):
    code = "karpenter-no-place-to-move"
    example: Displaced


def placement(analysis: Analysis) -> Iterator[Finding]:
    """What lies behind "Can't replace with a cheaper node". A lack of room alone is no finding."""
    verdicts = analysis.karpenter.nodes.values() if analysis.karpenter else ()
    alike: dict[tuple[Ref, str], list[tuple[NodeVerdict, Displaced]]] = {}
    for verdict in verdicts:
        for displaced in verdict.blockers[-1].displaced if verdict.blockers else ():
            if displaced.pod.node == verdict.node.name and (kind := _kind(analysis, displaced)):
                alike.setdefault((displaced.pod.workload, kind), []).append((verdict, displaced))
    for (workload, kind), found in sorted(alike.items(), key=lambda entry: entry[0]):
        holding = [(verdict, one) for verdict, one in found if not _stays_anyway(verdict)]
        nodes, first = tuple(sorted({verdict.node.name for verdict, _ in holding})), (holding or found)[0][1]
        if kind == "preference":
            yield PreferencesAsRules(
                subjects=(workload,), nodes=nodes, refusals=first.refusals, ignorable=_ignorable(first)
            )
        elif refusal := _own_doing(analysis, first):
            yield floor(analysis, first.pod, refusal, nodes)
        else:
            yield NoNodeTakesIt(subjects=(workload,), nodes=nodes, example=first)
    for workload, blocked in _by_workload(analysis, Reason.SEVERAL_NODES):
        if own := [(verdict, blocker) for verdict, blocker in blocked if _about_own_pods(verdict, blocker)]:
            needs = max(int(blocker.actual or 0) for _, blocker in own)
            yield OneIntoTwo(subjects=(workload,), nodes=tuple(verdict.node.name for verdict, _ in own), needs=needs)


def _stays_anyway(verdict: NodeVerdict) -> bool:
    """Its pool never moves pods, or one of them needs a new node for lack of room, whatever the others' rules."""
    last = verdict.blockers[-1]
    if any(blocker.reason in (Reason.DISABLED, Reason.WHEN_EMPTY) for blocker in verdict.blockers):
        return True
    return last.reason in NOTHING_TO_GAIN and any(
        one.lacks_room and one.pod.node == verdict.node.name for one in last.displaced
    )


def _kind(analysis: Analysis, displaced: Displaced) -> str | None:
    if displaced.preference and not displaced.misses:
        return "preference"
    if refusal := _own_doing(analysis, displaced):
        return refusal.cause.value
    by_limits = any(miss.obstacle is Obstacle.LIMIT for miss in displaced.misses)
    if displaced.uninitialized or by_limits or (displaced.lacks_room and not displaced.misses):
        return None
    return "elsewhere"


def _own_doing(analysis: Analysis, displaced: Displaced) -> Refusal | None:
    blocker = cluster_autoscaler.Blocker(AutoscalerReason.NO_PLACE, pod=displaced.pod, refusals=displaced.refusals)
    return own_doing(analysis, blocker)


def _ignorable(displaced: Displaced) -> bool:
    required = displaced.pod.shape.node_rules.required
    ranked = required is not None and len(required.node_selector_terms) > 1
    return not ranked and all(refusal.cause != "taint" for refusal in displaced.refusals)


def _about_own_pods(verdict: NodeVerdict, blocker: Blocker) -> bool:
    return all(one.pod.node == verdict.node.name for one in blocker.displaced)


class NoPoolFits(Finding, frozen=True, kw_only=True):
    code = "karpenter-no-pool-fits"
    decision: Decision
    pods: int

    @property
    def severity(self) -> Severity:
        return Severity.ERROR


def no_pool_fits(analysis: Analysis) -> Iterator[Finding]:
    """Pods that nothing will ever place. Those that a limit holds back, or that a group suits, have other findings."""
    if not analysis.karpenter or not analysis.forecast:
        return
    stuck: dict[Ref, list[Decision]] = {}
    for pod in analysis.forecast.still_pending:
        decision, scheduling = analysis.karpenter.provisioning.decisions.get(pod), analysis.scheduling.get(pod)
        refused = decision and decision.outcome in (Outcome.UNSCHEDULABLE, Outcome.UNSUPPORTED_SELECTOR)
        hopeless = scheduling and not scheduling.fits and not scheduling.preemptible
        if any(not fit.refusals for fit in analysis.scale_up.fits.get(pod.shape, {}).values()) and depends_on_groups(
            analysis, pod.shape
        ):
            continue
        if decision and refused and hopeless and all(m.obstacle is not Obstacle.LIMIT for m in decision.misses):
            stuck.setdefault(pod.workload, []).append(decision)
    for workload, decisions in sorted(stuck.items()):
        yield NoPoolFits(subjects=(workload,), decision=decisions[0], pods=len(decisions))


class Loss(Finding, frozen=True, kw_only=True):
    going: tuple[str, ...]
    """The nodes that it would remove."""

    @property
    def severity(self) -> Severity:
        return Severity.WARNING


class LosesBarePod(Loss, frozen=True, kw_only=True):
    code = "karpenter-loses-bare-pod"


class LosesLocalVolume(Loss, frozen=True, kw_only=True):
    code = "karpenter-loses-local-volume"
    claims: tuple[str, ...]


def losses(analysis: Analysis) -> Iterator[Finding]:
    """Cluster Autoscaler would keep these nodes. To Karpenter their pods are like any other."""
    if not analysis.karpenter or not analysis.forecast:
        return
    storage, removed = analysis.cluster.storage, set(analysis.forecast.removed)
    local: dict[Ref, dict[str, str]] = {}
    for name, verdict in analysis.karpenter.nodes.items():
        for pod in verdict.to_move if verdict.action != "none" or name in removed else ():
            if pod.shape.controller is None:
                yield LosesBarePod(subjects=(pod.workload,), going=(name,))
            for claim in local_claims(storage, pod):
                local.setdefault(pod.workload, {})[claim] = name
    for workload, nodes in sorted(local.items()):
        yield LosesLocalVolume(subjects=(workload,), going=tuple(sorted(set(nodes.values()))), claims=tuple(nodes))


class IgnoredAnnotation(Finding, frozen=True, kw_only=True):
    code = "annotation-ignored"
    annotation: str
    value: str
    by_karpenter: bool
    """Otherwise it is Cluster Autoscaler that ignores it."""

    @property
    def severity(self) -> Severity:
        return Severity.WARNING


def ignored_annotations(analysis: Analysis) -> Iterator[Finding]:
    """Only those that were meant to protect, on something that has no protection of the right kind."""
    found = dict.fromkeys((*_under_karpenter(analysis), *_under_cluster_autoscaler(analysis)))
    nodes: dict[tuple[str, str, bool], list[Ref]] = {}
    for subject, annotation, value, by_karpenter in sorted(found):
        if subject.kind == "Node":
            nodes.setdefault((annotation, value, by_karpenter), []).append(subject)
        else:
            yield IgnoredAnnotation(subjects=(subject,), annotation=annotation, value=value, by_karpenter=by_karpenter)
    for (annotation, value, by_karpenter), subjects in nodes.items():
        yield IgnoredAnnotation(subjects=tuple(subjects), annotation=annotation, value=value, by_karpenter=by_karpenter)


def _under_karpenter(analysis: Analysis) -> Iterator[tuple[Ref, str, str, bool]]:
    if not (karpenter := analysis.karpenter):
        return
    for verdict in (verdict for verdict in karpenter.nodes.values() if verdict.pool is not None):
        node, own = verdict.node, verdict.node.annotations.get(DO_NOT_DISRUPT, "false")
        if own == "true":
            continue
        if own != "false":
            yield node.source.ref, DO_NOT_DISRUPT, own, True
        if node.annotations.get(SCALE_DOWN_DISABLED) == "true":
            yield node.source.ref, SCALE_DOWN_DISABLED, "true", True
        for pod in _annotated(verdict.to_move):
            value = pod.shape.annotations.get(DO_NOT_DISRUPT, "false")
            if value == "true" or protected_seconds(value, karpenter.fleet.version):
                continue
            if value != "false":
                yield pod.workload, DO_NOT_DISRUPT, value, True
            if pod.shape.annotations.get(SAFE_TO_EVICT) == "false":
                yield pod.workload, SAFE_TO_EVICT, "false", True


def _under_cluster_autoscaler(analysis: Analysis) -> Iterator[tuple[Ref, str, str, bool]]:
    if analysis.cluster.settings.autoscaler.presence != "found":
        return
    for verdict in (verdict for verdict in analysis.nodes if verdict.group):
        node = verdict.node
        if node.annotations.get(SCALE_DOWN_DISABLED) == "true":
            continue
        if node.annotations.get(DO_NOT_DISRUPT) == "true":
            yield node.source.ref, DO_NOT_DISRUPT, "true", False
        for pod in _annotated(verdict.to_move):
            if (
                pod.shape.annotations.get(DO_NOT_DISRUPT) == "true"
                and pod.shape.annotations.get(SAFE_TO_EVICT) != "false"
            ):
                yield pod.workload, DO_NOT_DISRUPT, "true", False


def _annotated(pods: list[Pod]) -> list[Pod]:
    return [pod for pod in pods if pod.shape.annotations]
