"""The questions. Each is answered by the module of its name, which loads when it is first asked."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from whyscale.api.collector import collector_paused
from whyscale.cluster.cluster import Cluster
from whyscale.progress import Progress
from whyscale.render.explain.document import Explanation

if TYPE_CHECKING:
    from whyscale.api.snapshot import Saved
    from whyscale.render.defrag.document import DefragPlan

FilePath: TypeAlias = str | os.PathLike[str]


def as_paths(paths: Sequence[FilePath]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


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
    def snapshot(self, path: FilePath, *, anonymize: bool = False, force: bool = False) -> "Saved":
        """Saves a redacted copy that `load` reads back. It replaces a file only with `force`."""
        from whyscale.api.snapshot import save

        return save(self._cluster, Path(path), anonymize=anonymize, force=force, progress=self._progress)
