"""`explain --all-contexts`."""

import json
import os
import threading

import pytest

from tests.support.api_server import ApiServer, write_kubeconfig
from tests.support.builders import node, workload
from tests.support.command import whyscale
from tests.support.evidence import autoscaler
from tests.support.loopback_http import failure


@pytest.fixture
def servers(tmp_path, monkeypatch):
    with ApiServer() as dev, ApiServer() as prod:
        dev.objects = [node("d1")]
        held = workload("web", ["p1", "p2"], volumes=[{"name": "scratch", "emptyDir": {}}])
        prod.objects = [node("p1"), node("p2"), node("p3"), held, autoscaler()]
        named = {"dev": dev, "prod": prod}
        paths = [write_kubeconfig(tmp_path / name, name, {"server": found.url}) for name, found in named.items()]
        monkeypatch.setenv("KUBECONFIG", os.pathsep.join(paths))
        yield dev, prod


def test_each_cluster_gets_a_line(servers):
    result = whyscale("--all-contexts")
    assert result.status == 0
    assert "dev 1 ? 0 0 - prod 3 2 2 0 Deployment default/web holds 2 nodes" in result.prose
    assert "dev: no node autoscaler was found" in result.prose
    assert "Next: whyscale explain --context prod" in result.prose
    assert whyscale("--all-contexts", "--fail-on", "warning").status == 1


def test_a_dead_cluster_neither_stops_nor_delays_the_rest(servers):
    dev, prod = servers
    prod_was_asked, waited = threading.Event(), []
    prod.fault = lambda request: prod_was_asked.set() or False
    dev.fault = lambda request: waited.append(prod_was_asked.wait(20)) or failure(401)
    result = whyscale("--all-contexts", "-o", "json")
    dead, alive = json.loads(result.out)["clusters"]
    assert (result.status, waited, dead["forecast"], alive["nodesHeld"]) == (2, [True], None, 2)
    assert "401" in dead["error"]
    assert "Could not read dev" in result.err


def test_what_may_not_be_read_is_unknown(servers):
    servers[1].fault = lambda request: request.path.endswith(("/nodes", "/pods")) and failure(403)
    assert "prod ? ? ? ? not judged" in whyscale("--all-contexts").prose


@pytest.mark.parametrize(
    "words", [("--token", "t"), ("--user", "u"), ("--context", "dev"), ("-f", "x"), ("node/n",), ("-o", "html")]
)
def test_what_is_for_one_cluster_is_refused_before_any_is_asked(servers, words):
    result = whyscale("explain", "--all-contexts", *words)
    assert (result.status, [server.requests for server in servers]) == (2, [[], []])
    assert "for one" in result.err


def test_no_contexts():
    assert "no contexts" in whyscale("--all-contexts").err
