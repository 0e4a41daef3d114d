"""One reconcile of each HPA in a cluster, with the evidence."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.versions import Kubernetes
from whyscale.hpa import outlook
from whyscale.hpa.calculator import Scale, propose
from whyscale.hpa.controller import Controller
from whyscale.hpa.outlook import DOWN, UP
from whyscale.hpa.plan import Plan, plan_of
from whyscale.hpa.readings import UNKNOWN, Reader, Reading, Requests, Said
from whyscale.hpa.reconcile import Decision, reconcile, without_metrics
from whyscale.hpa.status import reported_in, reports_failure
from whyscale.hpa.targets import Target, target_of
from whyscale.hpa.verdict import Failure, Fault, HpaVerdict, Load, MetricVerdict, Proposal, Reported, Why
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Ref

_UNREAD = Failure(Fault.NO_SAMPLES)
"""Stands in for an unknown metric, which like a failed one may be what prevents a scale-down."""


class _Subject(NamedTuple):
    hpa: Hpa
    plan: Plan
    reported: Reported | None
    target: Target


class _Ruling(NamedTuple):
    why: Why
    desired: int | None = None
    conditions: dict[str, str] | None = None
    recommendation: int | None = None
    deciding: int | None = None
    settles_at: int | None = None


def judge_hpas(cluster: Cluster) -> list[HpaVerdict]:
    """Sorted by namespace and name."""
    return HpaJudge(cluster).all()


class HpaJudge:
    """Indexes a cluster once, so that each further question about one HPA is cheap."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.controller = Controller.of(cluster.settings.kubernetes, cluster.settings.hpa)
        self._reader = Reader(cluster, self.controller)
        self._subjects = [self._subject(hpa) for hpa in cluster.hpas]
        self._claims: dict[Hashable, list[_Subject]] = defaultdict(list)
        for subject in self._subjects:
            for claim in _claims(subject.target):
                self._claims[claim].append(subject)

    def all(self) -> list[HpaVerdict]:
        return [self._judge(subject, {}) for subject in self._subjects]

    def what_if(self, hpa: Hpa, requests: Requests | None = None) -> HpaVerdict:
        """For a new HPA or a changed one, under today's usage and, if given, other requests."""
        return self._judge(self._subject(hpa), requests or {})

    def _subject(self, hpa: Hpa) -> _Subject:
        plan = plan_of(hpa.spec, self.controller)
        reported = reported_in(hpa.status, plan)
        return _Subject(hpa, plan, reported, target_of(self._cluster, hpa, reported))

    def _judge(self, subject: _Subject, requests: Requests) -> HpaVerdict:
        hpa, plan, reported, target = subject
        scale, rivals = target.scale, self._rivals(subject)
        if scale is None:
            metrics = tuple(MetricVerdict(spec=metric, basis="unknown") for metric in plan.metrics)
            conditions = {"AbleToScale": "FailedGetScale"} if target.trouble is Why.NO_TARGET else {}
            ruling = _Ruling(target.trouble or Why.CANNOT_TELL, conditions=conditions)
        else:
            ruling, metrics = self._rule(subject, scale, rivals, requests)
        return HpaVerdict(
            hpa=hpa,
            target=target.ref,
            target_seen=target.seen,
            why=ruling.why,
            current=scale.spec if scale else None,
            recommendation=ruling.recommendation,
            desired=ruling.desired,
            settles_at=ruling.settles_at,
            conditions=ruling.conditions or {},
            metrics=metrics,
            deciding=ruling.deciding,
            tolerance=plan.tolerance,
            windows=plan.windows,
            tolerance_ignored=plan.tolerance_ignored,
            pods=target.pods or (),
            rivals=rivals,
            reported=reported,
        )

    def _rule(
        self, subject: _Subject, scale: Scale, rivals: tuple[Ref, ...], requests: Requests
    ) -> tuple[_Ruling, tuple[MetricVerdict, ...]]:
        plan = subject.plan
        readings = [self._read(subject, scale, position, requests) for position in range(len(plan.metrics))]
        loads = [reading.found or _UNREAD for reading in readings]
        outcomes = [
            load if isinstance(load, Failure) else propose(plan, metric, load, scale)
            for metric, load in zip(plan.metrics, loads, strict=True)
        ]
        refusal = self._refusal(subject, scale, rivals)
        early = without_metrics(plan, scale) or refusal
        decision = early or reconcile(plan, scale, outcomes)
        metrics = tuple(
            [
                _metric_verdict(plan, scale, outcomes, position, reading, free=early is None)
                for position, reading in enumerate(readings)
            ]
        )
        unknown = UNKNOWN in readings
        if unknown and not early:
            return _Ruling(Why.CANNOT_TELL, _whatever_the_unknown(plan, scale, readings, outcomes)), metrics
        if refusal or decision.why is Why.DISABLED:
            settles_at: int | None = decision.desired
        else:
            settles_at = None if unknown else outlook.settling_count(plan, loads, scale, decision.desired)
        conditions = decision.conditions(plan)
        ruling = _Ruling(
            decision.why, decision.desired, conditions, decision.recommendation, decision.deciding, settles_at
        )
        return ruling, metrics

    def _read(self, subject: _Subject, scale: Scale, position: int, requests: Requests) -> Reading:
        metric, said = subject.plan.metrics[position], Said()
        if reported := subject.reported:
            fails = reports_failure(subject.hpa.status, reported, position, metric)
            said = Said(reported.values[position], reported.current or 0, fails)
        request = requests.get((metric.name, metric.container)) if metric.target_type == "Utilization" else None
        return self._reader.read(metric, subject.target, scale, said, request)

    def _rivals(self, subject: _Subject) -> tuple[Ref, ...]:
        """An HPA makes its selector known only on its way to the metrics, which a disabled one may never have taken."""
        others = {
            other.hpa.ref
            for claim in _claims(subject.target)
            for other in self._claims.get(claim, ())
            if other is not subject and (_is_enabled(other) or _reports_ambiguity(subject))
        }
        return tuple(sorted(others - {subject.hpa.ref})) if others else ()

    def _refusal(self, subject: _Subject, scale: Scale, rivals: tuple[Ref, ...]) -> Decision | None:
        """Upstream: validateAndParseSelector."""
        if subject.target.trouble is Why.INVALID_SELECTOR:
            return Decision(scale.spec, Why.INVALID_SELECTOR, active="InvalidSelector")
        # Files may lack the other HPA, or the pods that the two share.
        whole = self._cluster.settings.config.complete_input or (self._cluster.inventory.server and subject.target.seen)
        checked = self.controller.version in Kubernetes.HPA_AMBIGUOUS_SELECTOR
        if (rivals and checked) or (not whole and _reports_ambiguity(subject)):
            return Decision(scale.spec, Why.AMBIGUOUS_SELECTOR, active="AmbiguousSelector")
        return None


def _claims(target: Target) -> Iterable[Hashable]:
    """Pods of one shape have the same labels. Pods that cannot be seen are known by their owner."""
    if target.pods is None:
        return (target.ref,) if target.scale is None or target.scale.spec else ()
    return {pod.shape for pod in target.pods}


def _is_enabled(subject: _Subject) -> bool:
    scale = subject.target.scale
    early = without_metrics(subject.plan, scale) if scale else None
    return early is None or early.why is not Why.DISABLED


def _reports_ambiguity(subject: _Subject) -> bool:
    return subject.reported is not None and subject.reported.conditions.get("ScalingActive") == "AmbiguousSelector"


def _whatever_the_unknown(
    plan: Plan, scale: Scale, readings: Sequence[Reading], outcomes: Sequence[Proposal | Failure]
) -> int | None:
    """The desired count, if it is the same whether the unknown metrics fail, ask for nothing or ask for everything."""
    counts = set()
    for guess in (_UNREAD, Proposal(0, Why.SCALES_DOWN, 0, 0, 0), Proposal(plan.max, Why.SCALES_UP, 0, 0, 0)):
        guessed = [guess if read is UNKNOWN else outcome for read, outcome in zip(readings, outcomes, strict=True)]
        counts.add(reconcile(plan, scale, guessed).desired)
    return counts.pop() if len(counts) == 1 else None


def _metric_verdict(
    plan: Plan, scale: Scale, outcomes: Sequence[Proposal | Failure], position: int, reading: Reading, *, free: bool
) -> MetricVerdict:
    """`free`: the controller gets as far as the metrics."""
    metric, outcome, (basis, load, pods) = plan.metrics[position], outcomes[position], reading
    band = None
    if metric.target > 0:
        band = outlook.band(metric.target, plan.tolerance, plan.controller.tolerance_is_interval)
    if isinstance(outcome, Failure) or not isinstance(load, Load) or band is None:
        failure = outcome if isinstance(outcome, Failure) and load else None
        return MetricVerdict(spec=metric, basis=basis, failure=failure, pods=pods, band=band)
    acts_at: dict[int, int | None] = {}
    for way, edge in ((DOWN, band[0]), (UP, band[1])):
        if free and outlook.can_move(plan, scale, outcomes, position, way):
            acts_at[way] = outlook.acting_value(plan, metric, load, scale, edge, way)
    lean = (outcome.ratio > 1) - (outcome.ratio < 1)
    holds = outcome.replicas == scale.spec and lean in acts_at
    return MetricVerdict(
        spec=metric,
        basis=basis,
        proposal=outcome,
        load=load,
        pods=pods,
        band=band,
        scales_up_at=acts_at.get(UP),
        scales_down_at=acts_at.get(DOWN),
        acting_target=outlook.acting_target(plan, metric, load, scale, lean) if holds else None,
    )
