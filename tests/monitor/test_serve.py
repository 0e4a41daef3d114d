"""The real command, as a process, reading a stand-in API server."""

import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api_server import ApiServer, write_kubeconfig
from tests.support.builders import hpa, node, workload
from tests.support.command import whyscale
from tests.support.hostile import hostile_cluster
from tests.support.loopback_http import HOST, failure
from tests.support.monitor import Monitor, until


@pytest.fixture
def server():
    with ApiServer() as started:
        started.objects = [node("n1"), workload("web", ["n1"])]
        yield started


@pytest.fixture
def flags(server, tmp_path):
    return ["serve", "--kubeconfig", write_kubeconfig(tmp_path / "config", cluster={"server": server.url})]


def test_the_answer_follows_the_cluster_and_outlives_it(server, flags):
    def away(request):
        return failure(401, "<b>gone</b>")

    server.fault = away
    with Monitor(*flags, "--interval=100ms") as monitor:
        until(lambda: monitor.get("/healthz").json()["error"])
        assert [monitor.get(path).status for path in ("/", "/report.json", "/healthz")] == [503, 503, 200]
        assert (monitor.metric("whyscale_stale"), monitor.metric("whyscale_data_age_seconds")) == (1, None)

        server.fault = lambda request: False
        monitor.until("ok")
        assert monitor.metric("whyscale_stale") == 0
        server.objects = [*server.objects, node("n2")]
        until(lambda: len(monitor.get("/report.json").json()["nodes"]) == 2)

        server.fault = away
        until(lambda: "Cannot read" in (monitor.get("/healthz").json()["error"] or ""))
        report, page = monitor.get("/report.json").json(), monitor.get("/").data.decode()
        assert (report["monitor"]["status"], len(report["nodes"]), monitor.metric("whyscale_stale")) == ("stale", 2, 1)
        assert "Stale: this answer is from" in page
        assert "&lt;b&gt;gone" in page
    assert monitor.process.returncode == 0
    assert {request.method for request in server.requests} == {"GET"}


def test_requests(server, flags):
    server.objects = hostile_cluster()[0]
    with Monitor(*flags, "--allow-host=proxy.test") as monitor:
        monitor.until("ok")
        asked = len(server.requests)
        for path in ("/", "/report.json", "/metrics", "/healthz"):
            assert [monitor.get(path, Host=host).status for host in ("localhost", "proxy.test", "x.test")] == [
                200,
                200,
                403,
            ]
            assert monitor.get(path, "POST").status == 405
        assert (monitor.get("/", "HEAD").status, monitor.get("/other").status) == (200, 404)
        assert len(server.requests) == asked

        report = monitor.get("/report.json").json()
        del report["monitor"]
        assert report == whyscale("explain", *flags[1:], "-o", "json").json
        families = {
            found.name: found for found in text_string_to_metric_families(monitor.get("/metrics").data.decode())
        }
        assert sum(sample.value for sample in families["whyscale_nodes"].samples) == 3


def test_a_page_shows_no_credentials(server):
    server.objects.append(hpa("web"))
    secrets = ["--server", server.url.replace("//", "//ann:hunter2@"), "--token", "hunter3"]
    page = whyscale("explain", *secrets, "-o", "html").out
    assert f"--server {server.url} --token TOKEN" in page
    assert "hunter" not in page


MISTAKES = {
    "standard input": (["-f", "-"], "read only once"),
    "no interval": (["--interval", "0"], "longer than zero"),
    "an interval of years": (["--interval", "999999h"], "more than a week"),
    "an empty address": (["--address", ""], "--address is empty"),
    "no kubeconfig": ([], "No cluster is configured"),
}


@pytest.mark.parametrize(("arguments", "message"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_an_error_at_once(arguments, message):
    result = whyscale("serve", *arguments)
    assert result.status == 2
    assert message in result.err


def test_a_missing_file_ends_it(tmp_path):
    with Monitor("serve", "-f", tmp_path / "absent.json") as monitor:
        assert monitor.process.wait(60) == 2
    assert "absent.json" in monitor.log


def test_a_port_in_use_is_named(flags):
    with socket.create_server((HOST, 0)) as taken, pytest.raises(AssertionError, match=r"already in use.*--port"):
        Monitor(*flags, port=taken.getsockname()[1])
