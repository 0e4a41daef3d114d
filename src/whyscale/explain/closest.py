"""Of the groups that cannot help a pending pod, the one that is nearest to helping."""

from collections.abc import Mapping

from whyscale.cluster_autoscaler.scale_up import GroupFit, Skip
from whyscale.scheduler.refusal import Cause


def closest_group(fits: Mapping[str, GroupFit]) -> str | None:
    return min(fits, key=lambda name: _distance(fits[name]), default=None)


def _distance(fit: GroupFit) -> tuple[int, float, bool]:
    """A group that would take the pod if it could grow; then the one whose node gets furthest through the filters."""
    if fit.skipped and fit.skipped.skip is Skip.NO_TEMPLATE:
        return 1, 0, True
    if not fit.refusals:
        return 0, 0, True
    missing = sum(
        1 - (found.available or 0) / (found.needed or 1) for found in fit.refusals if found.cause is Cause.RESOURCE
    )
    return 2 + len(Cause) - list(Cause).index(fit.refusals[0].cause), missing, bool(fit.skipped)
