import pytest

from tests.support.api_server import ApiServer, write_kubeconfig
from tests.support.loopback_http import make_certificate
from whyscale.sources.live import Target, connection


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between retries, noted instead of taken."""
    taken = []
    monkeypatch.setattr(connection, "sleep", taken.append)
    return taken


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def server(certificate):
    with ApiServer(certificate) as started:
        yield started


@pytest.fixture
def target(server, certificate, tmp_path):
    """Makes a Target for `server`, with more fields for the kubeconfig's cluster, or another user."""

    def make(cluster=None, user=None, **flags):
        usual = {"server": server.url, "certificate-authority": certificate[0]}
        path = write_kubeconfig(tmp_path / "config", "test", usual | (cluster or {}), user or {"token": "s3cret"})
        return Target(kubeconfig=path, **flags)

    return make
