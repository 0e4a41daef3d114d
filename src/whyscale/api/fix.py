"""`fix`, from a cluster to its document."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from whyscale.api.explain import focus_on
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.discovery.events import testimony_of
from whyscale.cluster.history import History
from whyscale.errors import UsageError
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings import find
from whyscale.fix.planning import plan_fixes
from whyscale.fix.sizes import Sizing
from whyscale.progress import Progress, silent
from whyscale.render.explain.build import explanation
from whyscale.render.fix.build import fix_plan
from whyscale.render.fix.document import FixPlan
from whyscale.render.fix.kustomize import component_files

if TYPE_CHECKING:
    from whyscale.sources.prometheus import Prometheus


def fix(
    cluster: Cluster,
    subject: str | None,
    namespace: str | None,
    prometheus: "Prometheus | None",
    period: str,
    headroom: float,
    out: Path | None,
    progress: Progress = silent,
) -> FixPlan:
    if not 0 <= headroom <= 10:
        raise UsageError(f"A headroom of {headroom:.0%} is not from 0% to 1000%.")
    if out:
        _check_unused(out)
    sizing = Sizing(cluster, _history(cluster, prometheus, period), headroom)
    focus = focus_on(cluster, subject, namespace)
    analysis = Analysis(cluster, testimony_of(cluster.inventory), progress)
    findings = find(analysis)
    plan = plan_fixes(analysis, findings, focus, namespace, sizing, progress)
    document = fix_plan(cluster, plan, explanation(analysis, [], focus))
    if out and any(found.needed for found in document.fixes):
        names = Counter((ref.kind, ref.name) for ref in cluster.inventory.origins)
        _write(out, component_files(document, lambda patch: names[patch.kind, patch.name] != 1))
    return document


def _history(cluster: Cluster, prometheus: "Prometheus | None", period: str) -> History | None:
    """It ends when the cluster was read."""
    if prometheus is None:
        return None
    from whyscale.kube.times import span_seconds
    from whyscale.simulate.shapes import DAY
    from whyscale.sources.prometheus.history import PrometheusHistory

    try:
        seconds = span_seconds(period)
    except ValueError as error:
        raise UsageError(f"--history: {error}.") from error
    if not 0 < seconds <= 366 * DAY:
        raise UsageError("--history must be above zero and at most 366d.")
    return PrometheusHistory(prometheus, cluster.settings.now, seconds)


def _check_unused(folder: Path) -> None:
    """Files in it may be someone's work, and a component must not be mixed with an older one."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(f"{folder} is not an empty folder; remove it, or give --out a new one.")
    except OSError as error:
        raise UsageError(f"{folder}: it cannot be read ({error.strerror}).") from error


def _write(folder: Path, files: dict[str, str]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with (folder / name).open("xb") as file:
                file.write(content.encode())
    except OSError as error:
        raise UsageError(f"{folder}: it cannot be written ({error.strerror}).") from error
