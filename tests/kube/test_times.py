import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyscale.kube.times import duration_seconds, rfc3339

DURATIONS = {"0": 0, "90s": 90, "5m0s": 300, "1.5h": 5400, ".5s": 0.5, "250ms": 0.25, "-1m30s": -90, "1s1h": 3601}


@pytest.mark.parametrize(("text", "seconds"), DURATIONS.items())
def test_durations(text, seconds):
    assert duration_seconds(text) == seconds


@pytest.mark.parametrize("text", ["", "10", "1d", "m", "1 m", "1M", "1m-1s", ".s", "1m\n"])
def test_what_go_refuses_is_refused(text):
    with pytest.raises(ValueError, match="not a duration"):
        duration_seconds(text)


@given(st.integers(0, 10**7))
def test_gos_own_form_reads_back(seconds):
    assert duration_seconds(f"{seconds // 3600}h{seconds // 60 % 60}m{seconds % 60}s") == seconds


def test_instants_are_written_in_utc():
    assert rfc3339(86_400.5) == "1970-01-02T00:00:00Z"


def test_an_instant_off_the_calendar_is_still_written():
    """Go's zero time, in a zone east of UTC, falls before year 1."""
    assert rfc3339(-62_135_600_400).endswith("0-12-31T23:00:00Z")
