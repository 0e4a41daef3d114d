"""The rules of `explain`, put to manifests before they are deployed."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.check.manifests import Manifests, Skipped, manifests_in
from whyscale.check.rules import RULES
from whyscale.check.staging import staged
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config
from whyscale.cluster.settings import Settings
from whyscale.cluster.testimony import Testimony
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings import find
from whyscale.explain.findings.budgets import PdbAllowsZero, PdbSelectsNothing
from whyscale.explain.findings.finding import RUN_TO_COMPLETION, Finding, Severity
from whyscale.explain.findings.hpa_conflicts import GitOpsResetsReplicas
from whyscale.explain.findings.hpa_faults import HpaMissingRequest
from whyscale.kube.inventory import Inventory, Origin
from whyscale.kube.objects.policy import LimitRange

_CURED_IN_THE_WORKLOAD = (GitOpsResetsReplicas, HpaMissingRequest)
_MAKE_UNSEEN_PODS = {"Rollout", "DeploymentConfig", "CloneSet"}


class Doubt(Enum):
    """What could make a finding untrue in a cluster."""

    LIMIT_RANGE = auto()
    OTHER_PODS = auto()
    JOB_ENDS = auto()
    UNSEEN_PODS = auto()


class Located(NamedTuple):
    finding: Finding
    origin: Origin
    severity: Severity
    doubt: Doubt | None


class Checked(NamedTuple):
    findings: list[Located]
    """In the order of the files."""
    objects: int
    skipped: list[Skipped]
    settings: Settings


def check(inventory: Inventory, config: Config, namespace: str | None = None) -> Checked:
    """`inventory` must have been read with lines. `namespace` is that of objects which state none."""
    manifests = manifests_in(inventory, namespace)
    cluster = staged(manifests, config)
    findings = find(Analysis(cluster, Testimony()), RULES)
    located = [_located(cluster, manifests, each) for finding in findings for each in _one_for_each_object(finding)]
    located.sort(key=lambda found: (found.origin.source, found.origin.line or 0))
    return Checked(located, len(manifests.origins), manifests.skipped, cluster.settings)


def _one_for_each_object(finding: Finding) -> Iterator[Finding]:
    if not isinstance(finding, PdbSelectsNothing):
        yield finding
        return
    for budget in finding.budgets:
        typos = tuple(typo for typo in finding.typos if typo.budget == budget.ref.name)
        yield replace(finding, subjects=(budget.ref,), budgets=(budget,), typos=typos)


def _located(cluster: Cluster, manifests: Manifests, finding: Finding) -> Located:
    """An HPA that KEDA would make has no manifest, so its findings go to the ScaledObject, their last subject."""
    first = finding.workload if isinstance(finding, _CURED_IN_THE_WORKLOAD) else finding.subjects[0]
    origin = next(manifests.origins[ref] for ref in (first, *finding.subjects[::-1]) if ref in manifests.origins)
    doubt = _doubt(cluster, finding)
    severity = Severity.WARNING if finding.severity is Severity.ERROR and doubt else finding.severity
    return Located(finding, origin, severity, doubt)


def _doubt(cluster: Cluster, finding: Finding) -> Doubt | None:
    whole, namespace = cluster.settings.config.complete_input, finding.subjects[0].namespace
    match finding:
        case PdbAllowsZero(budget=budget) if not budget.allowance.expected:
            pods = cluster.select(namespace, budget.selector)
            return Doubt.JOB_ENDS if any(pod.workload.kind in RUN_TO_COMPLETION for pod in pods) else None
        case PdbAllowsZero() if cluster.inventory.other_kinds & _MAKE_UNSEEN_PODS:
            return Doubt.UNSEEN_PODS
        case PdbSelectsNothing() if not whole:
            return Doubt.OTHER_PODS
        case HpaMissingRequest() if not whole:
            has_one = any(found.metadata.namespace == namespace for found in cluster.inventory.of(LimitRange))
            return None if has_one else Doubt.LIMIT_RANGE
    return None
