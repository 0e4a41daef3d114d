"""The logs of Cluster Autoscaler, GKE and Karpenter, reduced to the last verdict on each node and pod."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce

from msgspec.structs import replace

from whyscale.cluster.discovery.events import Notice, statement_of
from whyscale.cluster.discovery.stamps import find_instant
from whyscale.cluster.testimony import Cooldown, Statement, Testimony, Trouble, collect, merge
from whyscale.errors import InputError
from whyscale.kube.objects.meta import Ref
from whyscale.progress import Progress, silent
from whyscale.sources.files.opening import open_text, shown
from whyscale.sources.logs.calendar import Calendar
from whyscale.sources.logs.gke import removed
from whyscale.sources.logs.ledger import Entry, Ledger
from whyscale.sources.logs.messages import Says
from whyscale.sources.logs.nodes import node_verdicts, unresolved
from whyscale.sources.logs.pods import pod_verdicts
from whyscale.sources.logs.reader import LogFile

_EVERY_VERDICT = 4
"""The `--v` at which a node that is too utilized is logged."""


def read_logs(
    paths: Sequence[str], *, near: float | None = None, may_be_empty: bool = False, progress: Progress = silent
) -> Testimony:
    """The files may overlap and come in any order. Raises InputError if none of them is a log.

    `near` is an instant within months of the logs. It settles the year of a text log that does not show its own.
    `may_be_empty` is for a cluster with Karpenter, which logs nothing while all is quiet.
    """
    files = []
    for path in sorted(set(paths)):
        files.append(file := LogFile(shown(path)))
        with open_text(path) as stream:
            file.read(stream, progress)
    if not any(file.is_log for file in files) and (any(file.lines for file in files) or not may_be_empty):
        raise InputError(
            f"{', '.join(file.name for file in files)}: nothing in it is from Cluster Autoscaler's log or from "
            "Karpenter; save a log with `kubectl logs` (with a longer --since if that gave nothing), "
            "or on GKE with `gcloud logging read --format=json`."
        )
    events = [file.visibility for file in files if file.visibility.count]
    dated = collect([*removed(events), *(said for file in files for said in file.of_karpenter)])
    dated = reduce(merge, (one.testimony() for one in events), dated)
    ledger, year_known = _combined(files, dated.end or near)
    return replace(
        merge(_testimony(ledger), dated) if ledger.start <= ledger.end else dated,
        year_known=year_known,
        shows_karpenter=any(file.shows_karpenter for file in files),
        lines_read=sum(file.lines for file in files),
        lines_skipped=sum(file.lines - file.recognised for file in files),
    )


def _combined(files: list[LogFile], near: float | None) -> tuple[Ledger, bool]:
    """And whether its year is known. A text log that shows no year takes that of the others."""
    ledger, adrift = Ledger(), []
    for file in files:
        ledger.absorb(file.dated)
        if calendar := file.calendar():
            ledger.absorb(file.yearless, calendar.instant)
        elif file.yearless.start <= file.yearless.end:
            adrift.append(file.yearless)
    known = ledger.end if ledger.start <= ledger.end else near
    for yearless in adrift:
        reference = known or Calendar(2000).instant(adrift[0].end)
        ledger.absorb(yearless, Calendar.around(yearless.end, reference).instant)
    return ledger, bool(known) or not adrift


def _testimony(ledger: Ledger) -> Testimony:
    verbosity = max((entry[3].verbosity for entry in ledger.last.values()), default=0)
    told = collect(_statements(ledger))
    verdicts = collect([*node_verdicts(ledger, told.nodes), *pod_verdicts(ledger, told.pods, verbosity)])
    version = ledger.latest(Says.VERSION)
    return replace(
        told,
        nodes=verdicts.nodes,
        pods=verdicts.pods,
        version=version.field("version") if version else None,
        start=ledger.start,
        end=ledger.end,
        unresolved=unresolved(ledger),
        verbosity_needed=_EVERY_VERDICT if verbosity < _EVERY_VERDICT else None,
    )


def _statements(ledger: Ledger) -> Iterator[Statement]:
    """Those that a single line makes."""
    for entry in ledger.entries(Says.EVENT):
        about = Ref(entry.field("kind"), entry.field("namespace"), entry.field("name"))
        notice = Notice(about, entry.field("reason"), entry.field("why"), entry.time, entry.cited()["origin"])
        if statement := statement_of(notice):
            yield statement
    for entry in ledger.entries(Says.TROUBLE):
        yield Trouble(group=entry.field("group"), **entry.cited())
    if status := ledger.latest(Says.COOLDOWN):
        yield _cooldown(status)


def _cooldown(status: Entry) -> Cooldown:
    parts = re.split(r" (?!m=)(\w+)=", status.text)
    values = dict(zip(parts[1::2], parts[2::2], strict=True))
    return Cooldown(
        active=values.get("scaleDownInCooldown", values.get("unneededOnly")) == "true",
        last_scale_up=_happened(values.get("lastScaleUpTime", "")),
        last_scale_down=_happened(values.get("lastScaleDownDeleteTime", "")),
        last_scale_down_failure=_happened(values.get("lastScaleDownFailTime", "")),
        **status.cited(),
    )


def _happened(time: str) -> float | None:
    """Upstream starts these clocks an hour before its own start, which Go's monotonic reading gives away."""
    return None if " m=-" in time else find_instant(time)
