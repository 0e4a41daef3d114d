"""`simulate`, from a cluster and its loads to the document."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from whyscale.api.explain import focus_on
from whyscale.api.loads import loads_by_workload, parse_load
from whyscale.api.what_if import Asked, changes_to
from whyscale.cluster.cluster import Cluster
from whyscale.errors import ClusterError, UsageError
from whyscale.explain.subjects import find_subject
from whyscale.hpa import HpaVerdict, judge_hpas
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU
from whyscale.kube.times import rfc3339, span_seconds
from whyscale.paper import Changes
from whyscale.progress import Progress
from whyscale.render.simulate.build import simulation
from whyscale.render.simulate.document import Simulation
from whyscale.render.words import count, listed
from whyscale.simulate.demand import Given, key_of
from whyscale.simulate.run import Scenario, scenario_of
from whyscale.simulate.shapes import DAY, HOUR
from whyscale.simulate.study import study
from whyscale.simulate.world import Delays

if TYPE_CHECKING:
    from whyscale.sources.prometheus import Prometheus

LONGEST = 92 * DAY
_LONGEST_DELAY = DAY


class Question(NamedTuple):
    loads: Sequence[str]
    duration: str | float | None
    prometheus: "Prometheus | None"
    changes: Asked
    tune: str | None
    pod_start: str | float | None
    node_boot: str | float | None
    namespace: str | None


def simulate(cluster: Cluster, question: Question, progress: Progress) -> Simulation:
    namespace, prometheus = question.namespace, question.prometheus
    changes = changes_to(cluster, question.changes, namespace)
    if question.tune and changes != Changes():
        raise UsageError("--tune and a change each make the second scenario; give one or the other.")
    if namespace and not any(workload.metadata.namespace == namespace for workload in cluster.workloads):
        focus_on(cluster, None, namespace)
    hpas = judge_hpas(cluster)
    tuned = _hpa_named(cluster, hpas, question.tune, namespace) if question.tune else None
    asked = [parse_load(text, cluster, hpas, namespace) for text in question.loads]
    natural = DAY if prometheus else max((load.natural_duration for load in asked), default=2 * HOUR)
    seconds = _seconds("--duration", natural if question.duration is None else question.duration, 1, LONGEST)
    delays = _delays(question)
    given, told = loads_by_workload(asked, hpas, seconds), list(question.loads)
    if prometheus:
        unloaded = [hpa for hpa in hpas if hpa.target not in given]
        replayed, account = _replayed(prometheus, cluster, unloaded, seconds, progress)
        given, told = given | replayed, [*told, account]
    scenario = scenario_of(cluster, hpas, given, seconds, delays)
    _check_loads_apply(scenario, {load.workload for load in asked})
    found = study(scenario, changes, tuned, progress, unloaded=_is_today(given))
    return simulation(found, "; ".join(told) or "today's usage, held", namespace)


def _delays(question: Question) -> Delays:
    delays = Delays()
    if question.pod_start is not None:
        delays = delays._replace(pod_start=_seconds("--pod-start", question.pod_start, 0, _LONGEST_DELAY))
    if question.node_boot is not None:
        delays = delays._replace(node_boot=_seconds("--node-boot", question.node_boot, 0, _LONGEST_DELAY))
    return delays


def _seconds(flag: str, value: str | float, least: float, most: float) -> float:
    try:
        seconds = span_seconds(value) if isinstance(value, str) else value
    except ValueError as error:
        raise UsageError(f"{flag}: {error}.") from error
    if not least <= seconds <= most:
        raise UsageError(f"{flag} would be {seconds:,.0f}s; give one from {least}s to {most // DAY:g}d.")
    return seconds


def _hpa_named(cluster: Cluster, hpas: Sequence[HpaVerdict], subject: str, namespace: str | None) -> Ref:
    ref = find_subject(cluster, subject, namespace)
    if (hpa := next((hpa for hpa in hpas if ref in (hpa.ref, hpa.target, owner_of(hpa.hpa))), None)) is None:
        raise UsageError(f"{subject} has no HPA to tune; write --tune hpa/NAME.")
    return hpa.ref


def _check_loads_apply(scenario: Scenario, named: set[Ref | None]) -> None:
    """A shape with nothing to multiply must not pass for a load that was coped with."""
    for workload in sorted(filter(None, named)):
        if not any(one.basis == "given" or any(one.totals.values) for one in scenario.demands[workload].values()):
            raise UsageError(f"The input has no usage of {workload.key} to multiply; give its load as a CSV.")
    if None in named and not any(scenario.demands.values()):
        raise UsageError("No HPA here has usage to multiply; give a workload its load with --load deploy/NAME=FILE.")


def _is_today(given: Mapping[Ref, Given]) -> bool:
    return not any(load.totals or (load.factors and set(load.factors.values) != {1}) for load in given.values())


def _replayed(
    prometheus: "Prometheus", cluster: Cluster, hpas: Sequence[HpaVerdict], seconds: float, progress: Progress
) -> tuple[dict[Ref, Given], str]:
    """The period that ends at the cluster's own time, and a few words on it."""
    from whyscale.sources.load.history import cpu_history

    keys = {
        (hpa.target, metric.spec.container): key_of(metric.spec)
        for hpa in hpas
        for metric in hpa.metrics
        if metric.spec.of_resource and metric.spec.name == CPU
    }
    if not keys:
        raise UsageError("--prometheus replays CPU, and no HPA here without a --load scales on it; give a CSV instead.")
    end = cluster.settings.now
    period = f"from {rfc3339(end - seconds)} to {rfc3339(end)}"
    if not (history := cpu_history(prometheus, keys, end - seconds, end, progress)):
        raise ClusterError(
            f"Prometheus at {prometheus.url} has no container_cpu_usage_seconds_total for these workloads {period}; "
            "check that it scrapes this cluster's cAdvisor and keeps that period."
        )
    given: dict[Ref, Given] = {}
    for (workload, container), totals in history.items():
        given[workload] = Given({**given.get(workload, Given()).totals, keys[workload, container]: totals})
    account = f"the CPU of {count(len(given), 'workload')} {period}, from Prometheus; other metrics as today"
    if absent := sorted({workload.key for workload, _ in keys.keys() - history.keys()}):
        account += f"; it has nothing for {listed(absent)}, held as today"
    return given, account
