"""Authenticated requests to one API server, with bounded retries."""

import socket
import ssl
import threading
from collections.abc import Mapping
from time import sleep
from typing import NamedTuple, Self, TypeVar
from urllib.parse import quote, urlencode

import msgspec
import urllib3
from urllib3 import exceptions

from whyscale.errors import ClusterError
from whyscale.sources.live.credentials import Credentials, impersonation, obtain_credentials
from whyscale.sources.live.endpoint import Endpoint
from whyscale.sources.live.transport import open_pool, proxy_for

T = TypeVar("T")

_BACKOFF_SECONDS = (0.2, 0.5, 1.5)
_THROTTLED_RETRIES = 10
_MOST_WAIT_SECONDS = 30
"""Over all the retries of one request."""


class RequestError(ClusterError):
    """A request got no usable answer. The text is a clause, such as "503: etcd is down"."""

    def __init__(self, reason: str, status: int = 0, *, passing: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        """0 when no HTTP status tells the cause."""
        self.passing = passing
        """Whether trying again may help."""


class _Status(msgspec.Struct):
    message: str = ""


class _Session(NamedTuple):
    credentials: Credentials
    pool: urllib3.PoolManager


class Connection:
    """Safe to share between threads. It follows no redirect, so credentials go to the chosen server alone."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._headers = impersonation(endpoint.user) | {"Accept": "application/json", "User-Agent": "whyscale"}
        if not endpoint.server.disable_compression:
            self._headers["Accept-Encoding"] = "gzip"
        credentials = obtain_credentials(endpoint)
        self._session = _Session(credentials, open_pool(endpoint, credentials))
        self._renewing = threading.Lock()
        self._accepted: Credentials | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.pool.clear()

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, str] = {},
        *,
        body: object = None,
        content_type: str = "application/json",
    ) -> urllib3.BaseHTTPResponse:
        """One attempt, whatever its status; only a 401 is repeated, with fresh credentials. Raises RequestError."""
        stated = urlencode({name: value for name, value in query.items() if value})
        url = f"{self.endpoint.url}{path}?{stated}".removesuffix("?")
        content = None if body is None else (content_type, msgspec.json.encode(body))
        session = self._session
        response = self._exchange(session, method, url, content)
        if response.status == 401 and self._renewed(session):
            session = self._session
            response = self._exchange(session, method, url, content)
        if response.status < 300:
            self._accepted = session.credentials
        return response

    def get(self, path: str, query: Mapping[str, str] = {}) -> urllib3.BaseHTTPResponse:
        """A 200, after retrying throttling, server errors and dropped connections. Raises RequestError."""
        backoff, throttled, waited = iter(_BACKOFF_SECONDS), 0, 0.0
        while True:
            asked_to_wait = ""
            try:
                response = self.send("GET", path, query)
                if response.status == 200:
                    return response
                failure, asked_to_wait = self.failure(response), response.headers.get("Retry-After", "")
            except RequestError as error:
                failure = error
            throttled += asked_to_wait.isdecimal()
            pause = float(asked_to_wait) if asked_to_wait.isdecimal() else next(backoff, float("inf"))
            waited += pause
            if not failure.passing or waited > _MOST_WAIT_SECONDS or throttled > _THROTTLED_RETRIES:
                raise failure
            sleep(pause)

    def read(self, path: str, wire_type: type[T], query: Mapping[str, str] = {}) -> T:
        return decoded(self.get(path, query), wire_type)

    def failure(self, response: urllib3.BaseHTTPResponse) -> RequestError:
        """What the server said, fit to show."""
        status = response.status
        try:
            said = decoded(response, _Status).message
        except RequestError:
            said = ""
        if 300 <= status < 400:
            said = "a redirect, which is never followed"
        reason = f"{status}: {self._presentable(said or response.reason or '')}"
        return RequestError(reason, status, passing=status == 429 or status >= 500)

    def _exchange(
        self, session: _Session, method: str, url: str, content: tuple[str, bytes] | None
    ) -> urllib3.BaseHTTPResponse:
        headers, body = self._headers.copy(), None
        if session.credentials.authorization:
            headers["Authorization"] = session.credentials.authorization
        if content:
            headers["Content-Type"], body = content
        try:
            return session.pool.urlopen(
                method, url, body=body, headers=headers, timeout=self.endpoint.timeout, retries=False, redirect=False
            )
        except exceptions.HTTPError as error:
            raise self._unreachable(error) from None

    def _renewed(self, refused: _Session) -> bool:
        """Plugins' tokens expire and token files rotate. Credentials that never worked earn no second login."""
        with self._renewing:
            if self._session is refused and self._accepted is refused.credentials:
                self._accepted = None
                if (credentials := obtain_credentials(self.endpoint)) != refused.credentials:
                    self._session = _Session(credentials, open_pool(self.endpoint, credentials))
            return self._session is not refused

    def _unreachable(self, error: exceptions.HTTPError) -> RequestError:
        root: BaseException = error
        while deeper := root.__cause__ or root.__context__:
            root = deeper
        if isinstance(root, TimeoutError):
            reason = "no answer in time; see --request-timeout"
        elif isinstance(root, ssl.SSLCertVerificationError):
            reason = f"its certificate is not trusted: {root.verify_message}"
        else:
            reason = getattr(root, "strerror", None) or str(root)
        if proxy := proxy_for(self.endpoint):
            reason = f"{reason}, through the proxy {proxy.netloc}"
        never_there = self._accepted is None and isinstance(root, ConnectionRefusedError | socket.gaierror)
        lasting = never_there or isinstance(root, TimeoutError | ssl.SSLCertVerificationError)
        return RequestError(self._presentable(reason), passing=not lasting)

    def _presentable(self, text: str) -> str:
        """A gateway's error may echo the request's headers."""
        if secret := self._session.credentials.authorization.partition(" ")[2]:
            text = text.replace(secret, "(hidden)")
        return "".join(letter if letter.isprintable() else " " for letter in text[:400]).strip().rstrip(".")


def decoded(response: urllib3.BaseHTTPResponse, wire_type: type[T]) -> T:
    try:
        return msgspec.json.decode(response.data, type=wire_type)
    except (ValueError, RecursionError):
        raise RequestError("the answer is not the JSON of a Kubernetes API") from None


def api_path(api_version: str, namespace: str = "", *names: str) -> str:
    """Names come from cluster objects, so each is escaped and stays one segment of the path."""
    group, _, version = api_version.rpartition("/")
    segments = [*(("apis", group) if group else ("api",)), version, *(("namespaces", namespace) if namespace else ())]
    segments += names
    if unusable := [name for name in segments if name in ("", ".", "..") or "/" in name or "%" in name]:
        # Upstream: IsValidPathSegmentName. The real controllers cannot ask for such a name either.
        raise RequestError(f"{unusable[0]!r} cannot name anything", 404)
    return "".join(f"/{quote(name, safe='*')}" for name in segments)
