"""Instant and range queries."""

import math
import re
import ssl
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote, urlencode

import msgspec
import urllib3

from whyscale.errors import ClusterError, UsageError
from whyscale.sources.live.endpoint import parse_address

_TIMEOUT = urllib3.Timeout(connect=10, read=130)
"""Just over the two minutes after which Prometheus itself gives up on a query."""
_MOST_POINTS = 10_000
"""Prometheus refuses more than 11,000 points for one series."""
_MOST_BYTES = 512 * 2**20


class Series(NamedTuple):
    labels: dict[str, str]
    points: list[tuple[float, float]]
    """Unix time and value, oldest first. Values that are not finite are left out."""


class _Result(msgspec.Struct):
    metric: dict[str, str] = {}
    value: tuple[float, str] | None = None
    values: list[tuple[float, str]] = []


class _Data(msgspec.Struct):
    result: list[_Result] | None = None


class _Reply(msgspec.Struct):
    status: str
    data: _Data | None = None
    error: str = ""
    warnings: list[str] = []
    is_partial: bool = msgspec.field(default=False, name="isPartial")


def label_value(text: str) -> str:
    """As a PromQL string. JSON's escapes are among Go's."""
    return msgspec.json.encode(text).decode()


def literally(text: str) -> str:
    """A regular expression that matches only this text. Upstream: Go's regexp.QuoteMeta."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def one_of(texts: Iterable[str]) -> str:
    """A PromQL string for `=~` that matches exactly these."""
    return label_value("|".join(map(literally, sorted(texts))))


class Prometheus:
    """Raises ClusterError. A user and password in the URL are sent as basic authentication, and never shown."""

    def __init__(self, url: str, token: str | None = None, certificate_authority: str | None = None) -> None:
        secure = token or certificate_authority or "@" in url
        address = parse_address(url, "Prometheus server", "https" if secure else "http", ("https", "http"))
        path = re.sub(r"(/(graph|query|api/v1(/query(_range)?)?))?/*$", "", address.path or "", count=1)
        self.url = f"{address.scheme}://{address.netloc}{path}"
        self._headers = urllib3.make_headers(accept_encoding=True, basic_auth=address.auth and unquote(address.auth))
        self._headers["content-type"] = "application/x-www-form-urlencoded"
        if token := (token or "").strip():
            if not re.fullmatch(r"[!-~]+", token):
                raise UsageError("The Prometheus token holds a space or a line break; give the bare token.")
            self._headers["authorization"] = f"Bearer {token}"
        try:
            context = ssl.create_default_context(cafile=certificate_authority) if address.scheme == "https" else None
        except OSError as error:
            raise UsageError(
                f"{certificate_authority}: it is not a readable PEM certificate; check the path."
            ) from error
        self._pool = urllib3.PoolManager(ssl_context=context, timeout=_TIMEOUT, retries=False)

    def query(self, promql: str, at: float) -> list[Series]:
        return self._ask("query", {"query": promql, "time": f"{at:.3f}"})

    def query_range(self, promql: str, start: float, end: float, step: float) -> list[Series]:
        """A long range is fetched in parts. The series are sorted by their labels."""
        joined: dict[tuple[tuple[str, str], ...], Series] = {}
        for first in range(0, int((end - start) // step) + 1, _MOST_POINTS):
            begin = start + first * step
            span = {"start": f"{begin:.3f}", "end": f"{min(end, begin + (_MOST_POINTS - 1) * step):.3f}"}
            for labels, points in self._ask("query_range", {"query": promql, "step": f"{step:.3f}"} | span):
                joined.setdefault(tuple(sorted(labels.items())), Series(labels, [])).points.extend(points)
        return [joined[key] for key in sorted(joined)]

    def _ask(self, endpoint: str, fields: dict[str, str]) -> list[Series]:
        status, body = self._post(endpoint, fields)
        if status in (401, 403):
            raise ClusterError(f"Prometheus at {self.url} refused access ({status}); give --prometheus-token-file.")
        try:
            reply = msgspec.json.decode(body, type=_Reply)
            results = (reply.data and reply.data.result) or []
            found = [
                Series(result.metric, _points([result.value] if result.value else result.values)) for result in results
            ]
        except (msgspec.DecodeError, ValueError) as error:
            problem = "redirects elsewhere" if 300 <= status < 400 else "does not answer as Prometheus does"
            raise ClusterError(f"{self.url} {problem} (status {status}); check the URL and its path.") from error
        if reply.status != "success":
            raise ClusterError(f"Prometheus at {self.url} failed a query ({reply.error[:300]}); try a shorter period.")
        if reply.warnings or reply.is_partial:
            said = reply.warnings[0][:300] if reply.warnings else "partial"
            raise ClusterError(f"Prometheus at {self.url} may have left data out ({said}); try again.")
        return found

    def _post(self, endpoint: str, fields: dict[str, str]) -> tuple[int, bytes]:
        try:
            url, headers = f"{self.url}/api/v1/{endpoint}", self._headers
            reply = self._pool.urlopen(
                "POST", url, False, body=urlencode(fields), headers=headers, preload_content=False
            )
            with reply:
                body = reply.read(_MOST_BYTES + 1)
        except urllib3.exceptions.SSLError as error:
            raise ClusterError(f"Cannot trust Prometheus at {self.url} ({error}); give --prometheus-ca.") from error
        except urllib3.exceptions.HTTPError as error:
            cause = str(error.__cause__ or error)
            raise ClusterError(f"Cannot reach Prometheus at {self.url} ({cause}); check the URL.") from error
        if len(body) > _MOST_BYTES:
            raise ClusterError(f"Prometheus at {self.url} sent over 512 MiB, which is the limit; ask about less.")
        return reply.status, body


def _points(points: list[tuple[float, str]]) -> list[tuple[float, float]]:
    return [(time, value) for time, text in points if math.isfinite(value := float(text))]
