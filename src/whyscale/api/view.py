"""The questions. Each is answered by the module of its name, which loads when it is first asked."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from whyscale.api.collector import collector_paused
from whyscale.cluster.cluster import Cluster
from whyscale.progress import Progress
from whyscale.render.explain.document import Explanation

if TYPE_CHECKING:
    from whyscale.api.snapshot import Saved
    from whyscale.api.what_if import Asked
    from whyscale.render.defrag.document import DefragPlan
    from whyscale.render.fix.document import FixPlan
    from whyscale.render.simulate.document import Simulation
    from whyscale.render.what_if.document import Comparison
    from whyscale.sources.prometheus import Prometheus

FilePath: TypeAlias = str | os.PathLike[str]


def as_paths(paths: Sequence[FilePath]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _asked(
    apply: "FixPlan | Sequence[FilePath]" = (),
    scale: Mapping[str, int] = {},
    flags: Mapping[str, Any] = {},
    remove_nodes: Sequence[str] = (),
    remove_zones: Sequence[str] = (),
    autoscaler_version: str | None = None,
    to_karpenter: Sequence[str] = (),
) -> "Asked":
    from whyscale.api.what_if import Asked

    files = as_paths(apply) if isinstance(apply, Sequence | os.PathLike) else []
    patches = [] if isinstance(apply, Sequence | os.PathLike) else [p for fix in apply.fixes for p in fix.patches]
    return Asked([*files, *patches], scale, dict(flags), remove_nodes, remove_zones, autoscaler_version, to_karpenter)


class ClusterView:
    """A cluster as it was read. Get one from `load` or `connect`; no question changes it."""

    def __init__(self, cluster: Cluster, progress: Progress) -> None:
        self._cluster = cluster
        self._progress = progress

    @collector_paused()
    def explain(
        self, subject: str | None = None, *, namespace: str | None = None, logs: Sequence[FilePath] = ()
    ) -> Explanation:
        """Why the cluster is this size, or why one subject (`node/N`, `hpa/H`, `deploy/D`, ...) is as it is.

        `logs` are the autoscaler's, whose word is set beside ours.
        """
        from whyscale.api.explain import explain

        return explain(self._cluster, subject, namespace, as_paths(logs), self._progress)

    @collector_paused()
    def fix(
        self,
        subject: str | None = None,
        *,
        namespace: str | None = None,
        prometheus: "Prometheus | None" = None,
        history: str = "7d",
        headroom: float = 0.3,
        out: FilePath | None = None,
    ) -> "FixPlan":
        """The narrowest changes that free nodes, each tried in simulation. Nothing is applied.

        Requests stay `headroom` above use. `out` is a new folder for the fixes as a Kustomize component.
        """
        from whyscale.api.fix import fix

        folder = None if out is None else Path(out)
        return fix(self._cluster, subject, namespace, prometheus, history, headroom, folder, self._progress)

    @collector_paused()
    def what_if(
        self,
        *,
        apply: "FixPlan | Sequence[FilePath]" = (),
        scale: Mapping[str, int] = {},
        flags: Mapping[str, Any] = {},
        remove_nodes: Sequence[str] = (),
        remove_zones: Sequence[str] = (),
        autoscaler_version: str | None = None,
        to_karpenter: Sequence[str] = (),
        namespace: str | None = None,
    ) -> "Comparison":
        """What follows from changes made on paper. `apply` takes files of manifests, or the result of `fix`."""
        from whyscale.api.what_if import what_if

        asked = _asked(apply, scale, flags, remove_nodes, remove_zones, autoscaler_version, to_karpenter)
        return what_if(self._cluster, asked, namespace, self._progress)

    @collector_paused()
    def defrag(
        self,
        *,
        pools: Sequence[str] = (),
        headroom: float = 0.0,
        max_moves: int | None = None,
        effort: float = 1.0,
        with_fixes: bool = False,
    ) -> "DefragPlan":
        """Which nodes can be emptied, and in which order. `whyscale.api.defrag.apply_plan` carries a plan out."""
        from whyscale.api.defrag import defrag
        from whyscale.defrag.problem import Limits

        limits = Limits(headroom, max_moves, frozenset([pools] if isinstance(pools, str) else pools), effort)
        return defrag(self._cluster, limits, with_fixes=with_fixes, progress=self._progress)

    @collector_paused()
    def simulate(
        self,
        loads: Sequence[str] = (),
        *,
        duration: str | float | None = None,
        prometheus: "Prometheus | None" = None,
        tune: str | None = None,
        pod_start: str | float | None = None,
        node_boot: str | float | None = None,
        namespace: str | None = None,
        **changes: Any,
    ) -> "Simulation":
        """What happens over time. Each load is written as after `--load`; times are seconds, or text such as `2h`.

        `changes` are the keywords of `what_if`, and make a second scenario.
        """
        from whyscale.api.simulate import Question, simulate

        loads = [loads] if isinstance(loads, str) else loads
        question = Question(loads, duration, prometheus, _asked(**changes), tune, pod_start, node_boot, namespace)
        return simulate(self._cluster, question, self._progress)

    @collector_paused()
    def snapshot(self, path: FilePath, *, anonymize: bool = False, force: bool = False) -> "Saved":
        """Saves a redacted copy that `load` reads back. It replaces a file only with `force`."""
        from whyscale.api.snapshot import save

        return save(self._cluster, Path(path), anonymize=anonymize, force=force, progress=self._progress)
