"""The client, against a server of our own."""

from urllib.parse import parse_qsl

import pytest

from tests.support.loopback_http import Reply, Server, make_certificate
from whyscale.errors import ClusterError
from whyscale.sources.prometheus import Prometheus


def success(*result, **fields):
    return {"status": "success", "data": {"resultType": "matrix", "result": list(result)}} | fields


FAILURES = {
    "a refusal": (Reply(b"no", 401), "refused access"),
    "a web page": (Reply(b"<html>"), "does not answer as Prometheus does"),
    "a redirect, which would take the token elsewhere": (Reply(b"", 302, {"Location": "/login"}), "redirects"),
    "a failed query": (Reply({"status": "error", "error": "too many samples"}, 422), "too many samples"),
    "a partial answer": (Reply(success(warnings=["store down"])), "may have left data out"),
    "a dropped connection": (None, "Cannot reach"),
}


@pytest.mark.parametrize(("reply", "said"), FAILURES.values(), ids=FAILURES)
def test_failures_are_explained_without_the_password(reply, said):
    with Server(lambda _: reply) as server, pytest.raises(ClusterError, match=said) as raised:
        Prometheus(server.url.replace("//", "//ann:secret@")).query("up", 0)
    assert len(server.requests) == 1
    assert "secret" not in str(raised.value)


def test_a_long_range_is_fetched_in_parts_and_joined():
    def answer(request):
        asked = dict(parse_qsl(request.body.decode()))
        return success({"metric": {"a": "b"}, "values": [[float(asked["start"]), "1"], [float(asked["end"]), "NaN"]]})

    with Server(answer) as server:
        [series] = Prometheus(server.url).query_range("up", 0, 25_000, 1)
    assert series.points == [(0, 1), (10_000, 1), (20_000, 1)]


def test_the_token_goes_only_to_a_server_that_the_authority_vouches_for(tmp_path):
    certificate = make_certificate(tmp_path)
    with Server(lambda _: success(), certificate) as server:
        with pytest.raises(ClusterError, match="Cannot trust"):
            Prometheus(server.url, "token").query("up", 0)
        assert Prometheus(f"{server.url}/prom/graph", "token\n", str(certificate[0])).query("up", 0) == []
    [request] = server.requests
    assert (request.path, request.headers["Authorization"]) == ("/prom/api/v1/query", "Bearer token")
