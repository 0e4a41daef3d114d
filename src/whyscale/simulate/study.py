"""The runs that answer one question: the cluster as it is and, beside it, as it might be."""

from typing import NamedTuple

from whyscale.errors import UsageError
from whyscale.kube.objects.meta import Ref
from whyscale.paper import Changes, apply
from whyscale.progress import Progress
from whyscale.simulate.findings import Trouble, find
from whyscale.simulate.remedies import Remedy, first_that_helps
from whyscale.simulate.rest import AtRest, beside_forecast
from whyscale.simulate.run import Run, Scenario, run
from whyscale.simulate.tuning import Tuner, Tuning, tunable_metric


class Study(NamedTuple):
    run: Run
    findings: list[Trouble]
    at_rest: AtRest | None
    changes: Changes
    second: Run | None = None
    remedy: Remedy | None = None
    tuning: Tuning | None = None


def study(scenario: Scenario, changes: Changes, tune: Ref | None, progress: Progress, *, unloaded: bool) -> Study:
    """The second run is of the changes, or of the tuning's best, or else of a remedy for a finding.

    `unloaded`: today's usage holds, so the end can be set beside the forecast.
    """
    changed = apply(scenario.cluster, changes) if changes != Changes() else None
    tuner = _tuner(scenario, tune, progress) if tune else None
    first = run(scenario, progress)
    found = Study(first, find(first), beside_forecast(first) if unloaded and first.placement else None, changes)
    if changed:
        return found._replace(second=run(scenario.on(changed), progress))
    if tuner:
        tuning = tuner.tune(first)
        return found._replace(second=tuning.run, tuning=tuning)
    if helps := first_that_helps(first, found.findings, progress):
        return found._replace(remedy=helps[0], second=helps[1])
    return found


def _tuner(scenario: Scenario, ref: Ref, progress: Progress) -> Tuner:
    hpa = next(verdict for verdict in scenario.hpas if verdict.ref == ref)
    if (position := tunable_metric(scenario, hpa)) is None:
        raise UsageError(
            f"HPA {ref.key} cannot be tuned: it needs pods, and a load on a utilization or average target; "
            "see what explain says of it, or give --load."
        )
    return Tuner(scenario, hpa, position, progress)
