"""Findings that the user has asked not to hear."""

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config
from whyscale.errors import UsageError, did_you_mean
from whyscale.explain.findings.finding import Finding
from whyscale.keda.hpas import SCALED_OBJECT
from whyscale.kube.names import IGNORE
from whyscale.kube.objects.meta import Ref


def is_silenced(cluster: Cluster, finding: Finding) -> bool:
    """On its first subject, its workload, or the ScaledObject behind its HPA."""
    first, *others = finding.subjects
    about = {first, finding.workload or first, *(ref for ref in others if ref.kind == SCALED_OBJECT)}
    return any(silences(cluster, finding.code, ref) for ref in about)


def silences(cluster: Cluster, code: str, ref: Ref) -> bool:
    """A rule that tells of many objects in one finding asks this of each."""
    if any(ignore.code == code and ignore.subject in (None, str(ref)) for ignore in cluster.settings.config.ignore):
        return True
    found = cluster.inventory.get(ref)
    return found is not None and code in map(str.strip, found.metadata.annotations.get(IGNORE, "").split(","))


def require_known(config: Config, codes: set[str]) -> None:
    """An entry that can match nothing would fail silently."""
    for position, ignore in enumerate(config.ignore):
        where = f"In the settings, `ignore[{position}]`"
        if ignore.code not in codes:
            hint = did_you_mean(ignore.code, codes) or " The codes are listed in docs/findings.md."
            raise UsageError(f"{where} names {ignore.code!r}, which is no finding's code.{hint}")
        if ignore.subject is not None and not (ignore.subject[:1].isupper() and "/" in ignore.subject):
            raise UsageError(f"{where} has the subject {ignore.subject!r}; write it like Deployment/NAMESPACE/NAME.")
