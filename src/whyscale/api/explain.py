"""`explain`, from a cluster to its document."""

from collections.abc import Sequence

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.discovery.events import testimony_of
from whyscale.cluster.discovery.karpenter_events import karpenter_testimony
from whyscale.cluster.testimony import merge
from whyscale.errors import UsageError, did_you_mean
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings import find
from whyscale.explain.focus import Focus
from whyscale.explain.subjects import find_subject
from whyscale.progress import Progress, silent
from whyscale.render.explain.build import explanation
from whyscale.render.explain.document import Explanation


def explain(
    cluster: Cluster,
    subject: str | None = None,
    namespace: str | None = None,
    logs: Sequence[str] = (),
    progress: Progress = silent,
) -> Explanation:
    focus = focus_on(cluster, subject, namespace)
    testimony = testimony_of(cluster.inventory)
    if cluster.settings.karpenter:
        testimony = merge(testimony, karpenter_testimony(cluster.inventory))
    if logs:
        from whyscale.sources.logs import read_logs

        settings = cluster.settings
        logged = read_logs(logs, near=settings.now, may_be_empty=bool(settings.karpenter), progress=progress)
        testimony = merge(testimony, logged)
    analysis = Analysis(cluster, testimony, progress)
    return explanation(analysis, find(analysis), focus)


def focus_on(cluster: Cluster, subject: str | None, namespace: str | None) -> Focus:
    """A mistyped namespace must not read as one in which all is well."""
    if subject:
        return Focus(cluster, find_subject(cluster, subject, namespace))
    if namespace:
        known = {pod.namespace for pod in cluster.pods} | {hpa.metadata.namespace for hpa in cluster.hpas}
        if namespace not in known:
            raise UsageError(f"Namespace {namespace!r} has no pods or HPAs here.{did_you_mean(namespace, known)}")
    return Focus(cluster, None, namespace)
