"""HPAs that cannot act: on a bad target, beside a rival, or without a metric."""

from collections.abc import Iterator
from typing import Literal

from whyscale.cluster.cluster import Cluster
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Broken, Finding, Severity
from whyscale.explain.findings.hpa_holds import HpaFinding, about
from whyscale.hpa.targets import BUILT_IN_GROUPS, SCALABLE, serves
from whyscale.hpa.verdict import Fault, HpaVerdict, MetricVerdict, Why
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.evidence import ApiService
from whyscale.kube.objects.meta import Ref, api_group, condition

_METRICS_API = Ref("APIService", "", "v1beta1.metrics.k8s.io")
_WITHOUT_A_VALUE = (Fault.NO_SAMPLES, Fault.REPORTED)
_MAY_PASS = (Fault.NO_SAMPLES, Fault.NO_PODS, Fault.NO_READY_PODS)
_TARGETS_SPELL_CHECKED = 20


class HpaBadTarget(HpaFinding, frozen=True, kw_only=True):
    code = "hpa-bad-target"
    flaw: Literal["kind", "api-version", "name", "selector"]
    meant: Ref | None
    certain: bool
    """False when the target may only be missing from the files."""

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if self.certain else Severity.WARNING


def hpa_bad_target(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    whole = cluster.settings.config.complete_input or bool(cluster.inventory.server)
    bad = [verdict for verdict in analysis.hpas if verdict.why in (Why.NO_TARGET, Why.INVALID_SELECTOR)]
    for position, verdict in enumerate(bad):
        flaw = _flaw(cluster, verdict)
        meant = _meant(cluster, verdict.target) if position < _TARGETS_SPELL_CHECKED else None
        certain = flaw != "name" or whole or verdict.reported is not None
        yield HpaBadTarget(**about(verdict), flaw=flaw, meant=meant, certain=certain)


def _flaw(cluster: Cluster, verdict: HpaVerdict) -> Literal["kind", "api-version", "name", "selector"]:
    named = verdict.hpa.spec.scale_target_ref
    if verdict.why is Why.INVALID_SELECTOR:
        return "selector"
    if (group := api_group(named.api_version)) not in BUILT_IN_GROUPS:
        return "name"
    if named.kind not in SCALABLE:
        return "kind"
    return "name" if serves(cluster, group, named.kind) else "api-version"


def _meant(cluster: Cluster, target: Ref) -> Ref | None:
    import difflib

    tops = [found.ref for found in cluster.workloads if found.kind in SCALABLE and not found.metadata.controller]
    nearby = {ref.name: ref for ref in tops if ref.namespace == target.namespace}
    close = difflib.get_close_matches(target.name.lower(), nearby, 1, 0.8)
    meant = nearby[close[0]] if close else next((ref for ref in tops if ref.name == target.name), None)
    return None if meant == target else meant


class TwoHpasOneTarget(Broken, frozen=True, kw_only=True):
    code = "two-hpas-one-target"
    hpas: tuple[Ref, ...]
    same_target: bool
    scaled_object: Ref | None


def two_hpas_one_target(analysis: Analysis) -> Iterator[Finding]:
    """At zero replicas they share no pod, but will as soon as there is one."""
    by_ref = {verdict.ref: verdict for verdict in analysis.hpas}
    on_target: dict[Ref, list[Ref]] = {}
    for verdict in analysis.hpas:
        on_target.setdefault(verdict.target, []).append(verdict.ref)
    told: set[Ref] = set()
    for verdict in analysis.hpas:
        if verdict.ref in told:
            continue
        hpas = sorted({*on_target[verdict.target], *verdict.rivals})
        if len(hpas) > 1 or verdict.why is Why.AMBIGUOUS_SELECTOR:
            told.update(hpas)
            owners = [owner for ref in hpas if (owner := owner_of(by_ref[ref].hpa))]
            yield TwoHpasOneTarget(
                subjects=(*hpas, verdict.target, *owners),
                workload=verdict.target,
                hpas=tuple(hpas),
                same_target=len(hpas) == len(on_target[verdict.target]),
                scaled_object=next(iter(owners), None),
            )


class MetricFinding(HpaFinding, frozen=True, kw_only=True):
    metric: MetricVerdict

    @property
    def severity(self) -> Severity:
        stopped = all(metric.failure for metric in self.verdict.metrics)
        lasting = self.metric.failure is not None and self.metric.failure.fault not in _MAY_PASS
        return Severity.ERROR if stopped and lasting else Severity.WARNING


class HpaMissingRequest(MetricFinding, frozen=True, kw_only=True):
    code = "hpa-missing-request"
    in_template: bool | None
    """Whether the target's template requests it, so that only an old pod lacks it. None: it has no such container."""
    foreign: Ref | None
    """The pod's owner, if that is not the target."""


def hpa_missing_request(analysis: Analysis) -> Iterator[Finding]:
    for verdict in analysis.hpas:
        metric = next((metric for metric in verdict.metrics if _lacks_request(verdict, metric)), None)
        if metric and metric.failure:
            workload, failure = analysis.cluster.workloads.get(verdict.target), metric.failure
            containers = workload.template.spec.running_containers if workload else ()
            requested = {found.name: metric.spec.name in found.resources.requests for found in containers}
            in_template = requested.get(failure.container or "") if workload else False
            foreign = next((pod.workload for pod in verdict.foreign_pods if pod.key == failure.pod), None)
            yield HpaMissingRequest(**about(verdict), metric=metric, in_template=in_template, foreign=foreign)


def _lacks_request(verdict: HpaVerdict, metric: MetricVerdict) -> bool:
    if metric.failure is None:
        return False
    if metric.failure.fault is Fault.REPORTED:
        return f"missing request for {metric.spec.name}" in complaint(verdict)
    return metric.failure.fault in (Fault.MISSING_REQUEST, Fault.ZERO_REQUEST)


def complaint(verdict: HpaVerdict) -> str:
    """The controller's own message about its metrics."""
    return verdict.reported.messages.get("ScalingActive", "") if verdict.reported else ""


class MetricsApiUnavailable(Broken, frozen=True, kw_only=True):
    code = "metrics-api-unavailable"
    installed: bool | None
    reason: str
    """Of the APIService's Available condition."""


class HpaMetricFailing(MetricFinding, frozen=True, kw_only=True):
    code = "hpa-metric-failing"


def failing_metrics(analysis: Analysis) -> Iterator[Finding]:
    """One outage is one finding, however many HPAs it stops."""
    if outage := _outage(analysis):
        yield outage
    told_of_keda = {verdict.hpa for verdict in analysis.scaled_objects if verdict.failing or verdict.not_ready}
    for verdict in analysis.hpas:
        if verdict.why in (Why.METRICS_FAILED, Why.FAILED_METRIC_BLOCKS_SCALE_DOWN) and verdict.ref not in told_of_keda:
            for metric in verdict.metrics:
                if metric.failure and not _lacks_request(verdict, metric) and not (outage and _unserved(metric)):
                    yield HpaMetricFailing(**about(verdict), metric=metric)
                    break


def _outage(analysis: Analysis) -> MetricsApiUnavailable | None:
    cluster = analysis.cluster
    users = [verdict for verdict in analysis.hpas if any(metric.spec.of_resource for metric in verdict.metrics)]
    if not users or cluster.usage.pods:
        return None
    subjects = (_METRICS_API, *(verdict.ref for verdict in users))
    service = cluster.inventory.get(_METRICS_API)
    if isinstance(service, ApiService) and (available := condition(service.status.conditions, "Available")):
        down = available.status == "False"
        return MetricsApiUnavailable(subjects=subjects, installed=True, reason=available.reason) if down else None
    metrics = [metric for verdict in users for metric in verdict.metrics if metric.spec.of_resource]
    if any(metric.proposal for metric in metrics) or not any(map(_unserved, metrics)):
        return None
    if service is None and cluster.knows("APIService"):
        return MetricsApiUnavailable(subjects=subjects, installed=False, reason="")
    if any("pods.metrics.k8s.io" in complaint(verdict) for verdict in users):
        return MetricsApiUnavailable(subjects=subjects, installed=None, reason="")
    return None


def _unserved(metric: MetricVerdict) -> bool:
    return metric.spec.of_resource and metric.failure is not None and metric.failure.fault in _WITHOUT_A_VALUE
