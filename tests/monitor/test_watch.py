import gc

import pytest

from tests.support.builders import explained, node
from whyscale.errors import ClusterError
from whyscale.monitor.watch import Watch
from whyscale.render.invocation import Invocation

REPORT = explained(node("n1"))


@pytest.fixture(autouse=True)
def quick_collection():
    """Each refresh collects, and need not go through all that the test run has made."""
    gc.freeze()
    yield
    gc.unfreeze()


def watch_after(*outcomes, seconds_later=0):
    now, waiting = [0], list(outcomes)

    def ask():
        if isinstance(outcome := waiting.pop(0), Exception):
            raise outcome
        return outcome

    watch = Watch(ask, 300, Invocation(), clock=lambda: now[0])
    while waiting:
        watch.refresh()
    now[0] = seconds_later
    return watch


CASES = {
    "nothing yet": ([], 0, "starting", None),
    "away from the start": ([ClusterError("away")], 0, "starting", "away"),
    "an answer": ([REPORT], 350, "ok", None),
    "away after an answer": ([REPORT, ClusterError("away")], 0, "stale", "away"),
    "back again": ([REPORT, ClusterError("away"), REPORT], 0, "ok", None),
    "a refresh that hangs": (
        [REPORT],
        400,
        "stale",
        "The next refresh is overdue; the API server may be slow or away.",
    ),
    "a bug, whose words stay in the log": (
        [REPORT, KeyError("x")],
        0,
        "stale",
        "whyscale met a bug; its log has more.",
    ),
}


@pytest.mark.parametrize(("outcomes", "seconds_later", "status", "error"), CASES.values(), ids=CASES)
def test_freshness(outcomes, seconds_later, status, error):
    watch = watch_after(*outcomes, seconds_later=seconds_later)
    freshness = watch.freshness(watch.state)
    assert (freshness.status, freshness.error) == (status, error)
    assert (watch.state.answer is None) == (status == "starting")
