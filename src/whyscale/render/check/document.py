"""These types are the JSON output of `check` and the Python API's result."""

from msgspec.structs import asdict, replace

from whyscale.check import Checked, Doubt, Located
from whyscale.cluster.settings import Settings
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.render.data import Document, Part
from whyscale.render.findings import FindingReport, finding_report
from whyscale.render.words import called

_DOUBTS = {
    Doubt.LIMIT_RANGE: "That is an error unless a LimitRange in the cluster supplies it.",
    Doubt.OTHER_PODS: "Its pods may come from elsewhere.",
    Doubt.UNSEEN_PODS: "It may also select the pods of a custom workload here, which are not counted.",
    Doubt.JOB_ENDS: "That lasts while a Job's pods, finished ones included, have the labels that it selects.",
}


class ManifestFinding(FindingReport, frozen=True, kw_only=True):
    title: str
    """The object that the message speaks of."""
    file: str
    line: int | None
    """Where the object starts."""

    @property
    def paragraph(self) -> str:
        """All of it, for forms that have one field for text."""
        advice = f" {self.advice}{f' (risk: {self.risk})' if self.risk else ''}." if self.advice else ""
        return f"{self.title}: {self.message}{advice}"


class SkippedManifest(Part, frozen=True, kw_only=True):
    subject: str
    file: str
    line: int | None
    message: str


class CheckResult(Document, frozen=True, kw_only=True):
    objects: int
    """Of the kinds that bear on scaling."""
    kubernetes_version: str
    autoscaler: str
    """Whose rules were applied."""
    findings: list[ManifestFinding]
    skipped: list[SkippedManifest]


def check_result(checked: Checked) -> CheckResult:
    return CheckResult(
        objects=checked.objects,
        kubernetes_version=str(checked.settings.kubernetes),
        autoscaler=_autoscaler(checked.settings),
        findings=list(map(_finding, checked.findings)),
        skipped=[
            SkippedManifest(
                subject=str(ref),
                file=origin.source,
                line=origin.line,
                message=f"{called(ref)} was not checked here, because {by} defines it again. "
                "Check each environment on its own.",
            )
            for ref, origin, by in checked.skipped
        ],
    )


def _autoscaler(settings: Settings) -> str:
    if settings.karpenter and not has_cluster_autoscaler(settings):
        return f"Karpenter {settings.karpenter.version}"
    return f"Cluster Autoscaler {settings.autoscaler.version} ({settings.autoscaler.profile})"


def _finding(located: Located) -> ManifestFinding:
    finding, origin = located.finding, located.origin
    report = finding_report(finding)
    message = f"{report.message} {_DOUBTS[located.doubt]}" if located.doubt else report.message
    return ManifestFinding(
        **asdict(replace(report, severity=located.severity.value, nodes=[], message=message)),
        title=called(finding.workload or finding.subjects[0]),
        file=origin.source,
        line=origin.line,
    )
