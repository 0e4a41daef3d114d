"""Something else has a hand in what an HPA measures or sets."""

from whyscale.explain.findings.hpa_conflicts import GitOpsResetsReplicas, HpaSelectorOverlap, HpaVpaConflict
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import called, listed, resource_name


@wording.register
def _overlap(finding: HpaSelectorOverlap) -> Wording:
    return Wording(
        f"Its selector also matches the pods of {listed(list(map(called, finding.owners)))}, and its HPA counts them.",
        "Change their labels, or narrow its selector",
        "a selector is immutable, so a workload may have to be recreated",
    )


@wording.register
def _vpa(finding: HpaVpaConflict) -> Wording:
    return Wording(
        f"{called(finding.vpa)} resizes its pods by {listed(list(map(resource_name, finding.resources)))}, which its "
        "HPA scales on too, so each undoes what the other measures.",
        f'Take {listed(finding.resources)} out of the VPA\'s controlledResources, or set its updateMode to "Off"',
        "those requests are then yours to keep right",
    )


@wording.register
def _resets(finding: GitOpsResetsReplicas) -> Wording:
    if finding.manager is None:
        message = (
            f"Something keeps resetting its replicas: its HPA has had to restore its bounds {finding.resets} times."
        )
    else:
        applied_by = f" (applied by {finding.manager})" if finding.manager else ""
        message = f"Its manifest{applied_by} sets spec.replicas, so each apply undoes what its HPA has decided."
    return Wording(
        message,
        "Remove spec.replicas from the manifest, or have the sync ignore it",
        "the first apply without it can drop the workload to one replica",
    )
