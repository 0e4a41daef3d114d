"""The way to the server: TLS, and a proxy if kubectl would use one."""

import os
import ssl
import tempfile
import warnings
from contextlib import suppress
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import urllib3
from urllib3.util import Url, parse_url

from whyscale.errors import ClusterError
from whyscale.sources.live.concurrency import WORKERS
from whyscale.sources.live.credentials import Credentials, authority
from whyscale.sources.live.endpoint import Endpoint, parse_address
from whyscale.sources.live.kubeconfig import Server


def open_pool(endpoint: Endpoint, credentials: Credentials) -> urllib3.PoolManager:
    options: dict[str, Any] = {"maxsize": WORKERS}
    if endpoint.url.startswith("https:"):
        context = _tls_context(endpoint.server, credentials)
        options |= {"ssl_context": context, "cert_reqs": context.verify_mode}
        options["server_hostname"] = endpoint.server.tls_server_name or None
    proxy = proxy_for(endpoint)
    if proxy is None:
        return urllib3.PoolManager(**options)
    user, _, password = map(unquote, (proxy.auth or "").partition(":"))
    if proxy.scheme in ("http", "https"):
        login = urllib3.make_headers(proxy_basic_auth=f"{user}:{password}") if user else None
        return urllib3.ProxyManager(f"{proxy.scheme}://{proxy.netloc}", proxy_headers=login, **options)
    from urllib3.contrib.socks import SOCKSProxyManager

    # As in Go, the proxy resolves the name: a private cluster's is often unknown on this side of it.
    return SOCKSProxyManager(f"socks5h://{proxy.netloc}", user or None, password or None, **options)


def proxy_for(endpoint: Endpoint) -> Url | None:
    """The kubeconfig's `proxy-url`, or else the environment's. Upstream: Go's httpproxy package."""
    url, stated = parse_url(endpoint.url), endpoint.server.proxy_url
    if not stated and not _goes_direct(url):
        stated = _variable(f"{url.scheme}_proxy")
    return parse_address(stated, "proxy", "http", ("http", "https", "socks5", "socks5h")) if stated else None


def _variable(name: str) -> str:
    return os.environ.get(name.upper()) or os.environ.get(name, "")


def _goes_direct(url: Url) -> bool:
    host = url.host or ""
    names = (host, f"{host}:{url.port or (443 if url.scheme == 'https' else 80)}")

    def covers(entry: str) -> bool:
        with suppress(ValueError):
            return ip_address(host.strip("[]")) in ip_network(entry, strict=False)
        subdomains = "." + entry.removeprefix("*").removeprefix(".")
        return entry == "*" or any(name == entry or name.endswith(subdomains) for name in names)

    excepted = _variable("no_proxy").lower().replace(",", " ").split()
    return host == "localhost" or any(map(covers, ["127.0.0.0/8", "::1", *excepted]))


def _tls_context(server: Server, credentials: Credentials) -> ssl.SSLContext:
    # Not the default context: from Python 3.13 that refuses many clusters' authorities, which kubectl accepts.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if server.insecure_skip_tls_verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        warnings.filterwarnings("ignore", category=urllib3.exceptions.InsecureRequestWarning)
    elif trusted := authority(server):
        try:
            context.load_verify_locations(cadata=trusted.decode("ascii", "ignore"))
        except (ssl.SSLError, ValueError) as error:
            raise ClusterError("The certificate authority is not a PEM certificate; fetch it again.") from error
    else:
        context.load_default_certs()
    if credentials.certificate or credentials.key:
        _present_certificate(context, credentials)
    return context


def _present_certificate(context: ssl.SSLContext, credentials: Credentials) -> None:
    """`ssl` takes a key only from a file, so it spends a moment in a folder that nobody else can enter."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            both = Path(folder, "client.pem")
            both.write_bytes(credentials.certificate + b"\n" + credentials.key)
            context.load_cert_chain(both, password="")
    except ssl.SSLError as error:
        raise ClusterError("The client certificate and key are not a matching PEM pair; log in again.") from error
    except OSError as error:
        raise ClusterError("A client certificate needs a writable temporary folder; set TMPDIR to one.") from error
