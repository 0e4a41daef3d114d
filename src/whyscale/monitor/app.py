"""The four paths, as a WSGI application. No request reaches the cluster or starts any work."""

from collections.abc import Iterable, Iterator
from http import HTTPStatus
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, Metric

from whyscale.monitor.body import Body
from whyscale.monitor.hosts import Hosts
from whyscale.monitor.watch import Watch
from whyscale.render.freshness import WAITING, banner
from whyscale.render.html.page import frame
from whyscale.render.metrics import gauge

_HTML, _JSON, _TEXT = "text/html; charset=utf-8", "application/json", "text/plain; charset=utf-8"
_METRICS = "text/plain; version=0.0.4; charset=utf-8"
_HEADERS = [
    ("Allow", "GET, HEAD"),
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
]


class Reply(NamedTuple):
    status: HTTPStatus
    content_type: str
    body: Body


class App:
    def __init__(self, watch: Watch, hosts: Hosts) -> None:
        self._watch, self._hosts = watch, hosts
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        method = environ["REQUEST_METHOD"]
        status, content_type, body = self._reply(method, environ["PATH_INFO"], environ.get("HTTP_HOST", ""))
        about_body = [("Content-Type", content_type), ("Content-Length", str(body.size))]
        start_response(f"{status.value} {status.phrase}", about_body + _HEADERS)
        return [] if method == "HEAD" else environ["wsgi.file_wrapper"](body)

    def collect(self) -> Iterator[Metric]:
        state = self._watch.state
        stale = self._watch.freshness(state).status != "ok"
        yield gauge("stale", "1 while there is no answer, or it could not be refreshed.", [], {(): stale})
        refreshes = CounterMetricFamily("whyscale_refreshes", "Refreshes, by how they ended.", labels=["result"])
        refreshes.add_metric(["success"], state.successes)
        refreshes.add_metric(["failure"], state.failures)
        yield refreshes
        if answer := state.answer:
            age = max(self._watch.clock() - answer.captured_at, 0)
            yield gauge("data_age_seconds", "How long ago the data behind the answer was captured.", [], {(): age})
            yield gauge(
                "refresh_duration_seconds", "Of the last refresh that succeeded.", [], {(): answer.seconds_taken}
            )
            yield from answer.gauges

    def _reply(self, method: str, path: str, host: str) -> Reply:
        if not self._hosts.allow(host):
            return Reply(HTTPStatus.FORBIDDEN, _TEXT, Body(b"This host name is not allowed; see --allow-host.\n"))
        if method not in ("GET", "HEAD"):
            return Reply(HTTPStatus.METHOD_NOT_ALLOWED, _TEXT, Body(b"whyscale is read-only.\n"))
        state = self._watch.state
        answer, freshness = state.answer, self._watch.freshness(state)
        status = HTTPStatus.OK if answer else HTTPStatus.SERVICE_UNAVAILABLE
        match path:
            case "/":
                top, rest = answer.page if answer else frame(WAITING, served=True)
                return Reply(status, _HTML, Body(top.encode(), banner(freshness).encode(), rest.encode()))
            case "/report.json":
                fields = (b",", memoryview(answer.json)[1:]) if answer else (b"}",)
                return Reply(status, _JSON, Body(b'{"monitor":', msgspec.json.encode(freshness), *fields, b"\n"))
            case "/metrics":
                return Reply(HTTPStatus.OK, _METRICS, Body(generate_latest(self._registry)))
            case "/healthz":
                # It passes while the cluster is away: a restart would not bring that back, and would lose the answer.
                return Reply(HTTPStatus.OK, _JSON, Body(msgspec.json.encode(freshness), b"\n"))
        return Reply(HTTPStatus.NOT_FOUND, _TEXT, Body(b"There are /, /report.json, /metrics and /healthz.\n"))
