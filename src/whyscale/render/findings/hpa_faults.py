"""HPAs that cannot act: on a bad target, beside a rival, or without a metric."""

from whyscale.explain.findings.hpa_faults import (
    HpaBadTarget,
    HpaMetricFailing,
    HpaMissingRequest,
    MetricFinding,
    MetricsApiUnavailable,
    TwoHpasOneTarget,
    complaint,
)
from whyscale.hpa.targets import SCALABLE
from whyscale.hpa.verdict import Fault
from whyscale.render.findings.hpa_holds import on_its_source
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.hpa import failure_text
from whyscale.render.words import called, count, listed, resource_name

_ACTS_AT_ONCE = "the HPA then acts at once"


@wording.register
def _bad_target(finding: HpaBadTarget) -> Wording:
    verdict = finding.verdict
    named = verdict.hpa.spec.scale_target_ref
    flaw = {
        "kind": f"{named.kind!r} is not a kind that can be scaled (letter case counts)",
        "api-version": f"apiVersion {named.api_version!r} has no {named.kind}",
        "name": f"{called(verdict.target)} {'does not exist' if finding.certain else 'is not in the input'}",
        "selector": f"{called(verdict.target)} has no usable selector",
    }[finding.flaw]
    meant = f" Did you mean {called(finding.meant)}?" if finding.meant else ""
    if finding.flaw == "api-version":
        cure = f"Set scaleTargetRef.apiVersion to {f'{SCALABLE[named.kind]}/v1'.lstrip('/')}"
    else:
        cure = "Correct scaleTargetRef"
    advice = "Give the target a selector" if finding.flaw == "selector" else on_its_source(verdict, cure)
    cannot = "cannot" if finding.certain else "may have nothing to"
    return Wording(f"{called(verdict.ref)} {cannot} scale: {flaw}.{meant}", advice, _ACTS_AT_ONCE)


@wording.register
def _two_hpas(finding: TwoHpasOneTarget) -> Wording:
    names = [ref.name for ref in finding.hpas]
    if len(names) == 1:
        message = f"HPA {names[0]} reports AmbiguousSelector: an HPA that is not in the input selects its pods too."
    else:
        share = "have the same target" if finding.same_target else "select the same pods"
        message = f"HPAs {listed(names)} {share}, so none of them can scale it properly."
    if not finding.same_target:
        return Wording(message, "Make the targets' selectors distinct", "a workload may have to be recreated")
    kept = f"the triggers of {called(finding.scaled_object)}" if finding.scaled_object else "one HPA"
    return Wording(message, f"Merge their metrics into {kept}, and delete the rest", "the highest metric then wins")


def _failure(finding: MetricFinding, cause: str = "") -> str:
    verdict, metric = finding.verdict, finding.metric
    assert metric.failure is not None
    way = "" if all(each.failure for each in verdict.metrics) else " down"
    quoted = metric.failure.fault is Fault.REPORTED and complaint(verdict)
    return f"Its HPA cannot scale{way}: {cause or quoted or failure_text(metric.spec, metric.failure)}."


@wording.register
def _missing_request(finding: HpaMissingRequest) -> Wording:
    name, failure = resource_name(finding.metric.spec.name), finding.metric.failure
    container, cause, aside = failure and failure.container, "", ""
    if container and finding.foreign:
        cause = f"container {container} of {called(finding.foreign)}, whose pods it also selects, has no {name} request"
    elif container and not finding.in_template:
        cause = f"container {container} has no {name} request"
        aside = " That container is injected, so the template does not show it." * (finding.in_template is None)
    return Wording(
        _failure(finding, cause) + aside,
        f"Give every container a {name} request, or scale on one container's {name}",
        "the HPA may jump as soon as it wakes",
    )


@wording.register
def _metric_failing(finding: HpaMetricFailing) -> Wording:
    return Wording(_failure(finding), on_its_source(finding.verdict, "Repair that metric, or remove it"), _ACTS_AT_ONCE)


@wording.register
def _metrics_api(finding: MetricsApiUnavailable) -> Wording:
    state = {True: "is not available", False: "is not installed", None: "does not answer"}[finding.installed]
    reason = f" ({finding.reason})" if finding.reason else ""
    hpas = [ref.key for ref in finding.subjects[1:]]
    return Wording(
        f"The resource metrics API {state}{reason}, so {count(len(hpas), 'HPA')} cannot read CPU or memory: "
        f"{listed(hpas)}.",
        "Install metrics-server" if finding.installed is False else "Repair metrics-server",
        "every one of those HPAs starts acting at once",
    )
