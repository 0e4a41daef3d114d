"""Keeps the last answer, and knows how fresh it is. One thread refreshes; any number read."""

import gc
import logging
import time
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

import msgspec
from prometheus_client.core import GaugeMetricFamily

from whyscale.errors import WhyscaleError
from whyscale.kube.times import rfc3339
from whyscale.render.explain.document import Explanation
from whyscale.render.freshness import Freshness
from whyscale.render.html.explain import page
from whyscale.render.html.page import Frame, frame
from whyscale.render.invocation import Invocation
from whyscale.render.metrics import gauges
from whyscale.render.screen import printable

log = logging.getLogger("whyscale")

# A refresh may take twice as long as the last one did, and this much more, before the answer counts as stale.
_GRACE_SECONDS = 60


class Answer(NamedTuple):
    """Rendered once. The report and the cluster behind it are let go."""

    page: Frame
    json: bytes
    gauges: list[GaugeMetricFamily]
    captured_at: float
    refreshed_at: float
    seconds_taken: float


class State(NamedTuple):
    answer: Answer | None = None
    error: str | None = None
    """Of the last refresh."""
    successes: int = 0
    failures: int = 0


class Watch:
    def __init__(
        self,
        ask: Callable[[], Explanation],
        interval: float,
        invocation: Invocation,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._ask, self._invocation = ask, invocation
        self.interval, self.clock = interval, clock
        self.state = State()
        """Replaced whole, so a reader needs no lock."""

    def refresh(self) -> WhyscaleError | None:
        """A refresh that fails keeps the answer before it. Returns its error, unless that was a bug."""
        before = self.state
        failure: WhyscaleError | None = None
        try:
            self.state = before._replace(answer=self._answer(), error=None, successes=before.successes + 1)
            if before.error:
                log.info("The answer is fresh again.")
        except WhyscaleError as error:
            failure = error
            self.state = before._replace(error=str(error), failures=before.failures + 1)
        except Exception:
            log.exception("A refresh met a bug in whyscale.")
            self.state = before._replace(error="whyscale met a bug; its log has more.", failures=before.failures + 1)
        gc.collect()
        return failure

    def freshness(self, state: State) -> Freshness:
        answer, error = state.answer, state.error and printable(state.error)
        if answer is None:
            return Freshness(status="starting", refreshed_at=None, error=error)
        due = answer.refreshed_at + self.interval + 2 * answer.seconds_taken + _GRACE_SECONDS
        if not error and self.clock() > due:
            error = "The next refresh is overdue; the API server may be slow or away."
        return Freshness(status="stale" if error else "ok", refreshed_at=rfc3339(answer.refreshed_at), error=error)

    def _answer(self) -> Answer:
        started = self.clock()
        report = self._ask()
        return Answer(
            page=frame(page(report, self._invocation), served=True),
            json=msgspec.json.encode(report),
            gauges=gauges(report),
            captured_at=datetime.fromisoformat(report.cluster.time).timestamp(),
            refreshed_at=self.clock(),
            seconds_taken=self.clock() - started,
        )
