"""From what a person writes after `--load` to each workload's demand."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whyscale.cluster.cluster import Cluster
from whyscale.errors import UsageError, did_you_mean
from whyscale.explain.subjects import find_subject, subject_text
from whyscale.hpa import HpaVerdict
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.simulate.demand import Given, Totals, key_of
from whyscale.simulate.replicas import model_of
from whyscale.simulate.series import Series
from whyscale.simulate.shapes import HOUR, NAMES, LoadShape, names_a_shape, parse_shape
from whyscale.sources.load import read_load

RELATIVE = "relative"
_UNNAMED = ("value", "values", "load")


class Asked(NamedTuple):
    """One `--load`."""

    workload: Ref | None
    """None: every workload that has an HPA and no load of its own."""
    shape: LoadShape | None
    totals: Mapping[str, Totals] = {}
    factors: Series[float] | None = None

    @property
    def natural_duration(self) -> float:
        if self.shape:
            return self.shape.natural_duration
        return max(series.seconds[-1] for series in (*self.totals.values(), self.factors) if series) + HOUR


def parse_load(text: str, cluster: Cluster, hpas: Sequence[HpaVerdict], namespace: str | None) -> Asked:
    """`SHAPE`, `SUBJECT=SHAPE`, `SUBJECT=FILE` or `SUBJECT:METRIC=FILE`."""
    if names_a_shape(text):
        return Asked(None, parse_shape(text))
    named, equals, source = text.partition("=")
    if not (equals and source and "/" in named):
        hint = did_you_mean(text.partition(":")[0], NAMES)
        raise UsageError(f"The load {text!r} is neither deploy/NAME=FILE nor one of {', '.join(NAMES)}.{hint}")
    subject, _, metric = named.partition(":")
    workload = _workload(cluster, hpas, subject, namespace)
    if names_a_shape(source):
        if metric:
            raise UsageError(f"A shape multiplies every metric, so leave out :{metric} in the load {text!r}.")
        return Asked(workload, parse_shape(source))
    if (
        not os.path.lexists(source)
        and (hint := did_you_mean(source.partition(":")[0], NAMES))
        and "." not in source[-4:]
    ):
        raise UsageError(f"{source!r} is neither a file nor a shape.{hint}")
    columns = read_load(os.path.expanduser(source))  # noqa: PTH111 - a Path would turn "./-" into standard input
    if metric and len(columns) > 1:
        raise UsageError(f"{source} has {len(columns)} columns of values, so :{metric} is unclear; name them instead.")
    if metric == RELATIVE:
        return Asked(workload, None, factors=_relative(source, *columns.values()))
    read = [key_of(found.spec) for hpa in hpas if hpa.target == workload for found in hpa.metrics]
    totals = {_metric(source, metric or name, read, workload, len(columns)): found for name, found in columns.items()}
    if len(totals) < len(columns):
        raise UsageError(f"{source}: two columns name the same metric; keep one.")
    return Asked(workload, None, totals)


def loads_by_workload(asked: Sequence[Asked], hpas: Sequence[HpaVerdict], duration: float) -> dict[Ref, Given]:
    """Several loads may serve one workload, each with metrics of its own."""
    loads: dict[Ref | None, Given] = {}
    for workload, shape, totals, factors in asked:
        before, factors = loads.get(workload, Given()), shape.factors(duration) if shape else factors
        if (before.factors and factors) or before.totals.keys() & totals.keys():
            raise UsageError(f"Two loads are given for {workload.key if workload else 'every HPA'}; keep one.")
        loads[workload] = Given({**before.totals, **totals}, factors or before.factors)
    everyone = loads.get(None)
    return ({hpa.target: everyone for hpa in hpas} if everyone else {}) | {
        ref: load for ref, load in loads.items() if ref
    }


def _workload(cluster: Cluster, hpas: Sequence[HpaVerdict], subject: str, namespace: str | None) -> Ref:
    ref = find_subject(cluster, subject, namespace)
    ref = next((hpa.target for hpa in hpas if ref in (hpa.ref, owner_of(hpa.hpa))), ref)
    if ref.kind in ("Pod", "DaemonSet", "Job", "CronJob") or model_of(cluster, ref) is None:
        raise UsageError(f"{subject} cannot take a load; name a Deployment or StatefulSet that is in the input.")
    return ref


def _metric(source: str, name: str, read: Sequence[str], workload: Ref, columns: int) -> str:
    """A column called `value` is clear only where it can be nothing but the HPA's one custom or external metric."""
    known = list(dict.fromkeys((*read, CPU, MEMORY)))
    if name in read:
        return name
    # A container's metric answers to the bare resource.
    for key in known:
        if name.lower() in (key.lower(), key.rpartition("/")[2].lower()):
            return key
    if name.lower() in _UNNAMED and columns == len(read) == 1 and read[0].rpartition("/")[2] not in (CPU, MEMORY):
        return read[0]
    subject = subject_text(workload)
    how = f"write {subject}:{known[0]}=FILE, or {subject}:{RELATIVE}=FILE to scale it to today's usage"
    raise UsageError(
        f"{source}: {name!r} is not a metric of {workload.key} ({', '.join(known)}); "
        f"rename the column{f', or {how}' if columns == 1 else ''}.{did_you_mean(name, known)}"
    )


def _relative(source: str, totals: Totals) -> Series[float]:
    """So that the mean of the values is today's usage."""
    points = [(time, value) for time, value in zip(*totals, strict=True) if value is not None]
    if not (mean := sum(value for _, value in points) / len(points)):
        raise UsageError(f"{source}: every value is zero, so it cannot be scaled to today's usage.")
    return Series([0.0, *(time for time, _ in points[1:])], [value / mean for _, value in points])
