import pytest

from tests.e2e.lab import Lab


@pytest.fixture(scope="session")
def control_plane():
    with Lab() as started:
        yield started


@pytest.fixture
def lab(control_plane):
    """An empty cluster on the run's one API server, with no controller running."""
    yield control_plane
    control_plane.wipe()
