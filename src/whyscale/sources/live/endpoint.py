"""From flags and kubeconfig to one server and one user. Upstream: client-go DirectClientConfig.

Reading the wrong cluster is worse than reading none, so a name that is not defined is an error, never a default.
"""

import os
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace
from urllib3.util import Timeout, Url, parse_url

from whyscale.errors import ClusterError, UsageError, did_you_mean
from whyscale.kube.times import duration_seconds
from whyscale.sources.live.kubeconfig import Context, Kubeconfig, Server, User, load_kubeconfig
from whyscale.sources.live.target import Target

T = TypeVar("T")

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_CONNECT_SECONDS = 10
_READ_SECONDS = 65
"""Just over the minute after which the API server itself gives up on a request."""


class Endpoint(NamedTuple):
    name: str
    url: str
    """Safe to show: it holds no user or password."""
    server: Server
    user: User
    namespace: str
    timeout: Timeout


def choose_endpoint(target: Target) -> Endpoint:
    config = load_kubeconfig(target.kubeconfig)
    # A mistyped KUBECONFIG in a CI job must not turn into the cluster that runs the job.
    named = target.kubeconfig or os.environ.get("KUBECONFIG")
    if not (named or config.clusters or config.current_context) and (own := _in_cluster()):
        config = own
    context_name = target.context or config.current_context
    context = _named("context", context_name, config.contexts) or Context()
    server = _named("cluster", target.cluster or context.cluster, config.clusters) or Server()
    user = _named("user", target.user or context.user, config.users) or User()
    server, user = _server_with_flags(server, target), _user_with_flags(user, target)
    if not server.server:
        raise _no_cluster(config, context_name)
    url = _server_url(server, user)
    # A context's name would mislead once a flag has pointed it at another cluster.
    name = url.netloc or "" if target.server else target.cluster or context_name
    namespace = target.namespace or context.namespace or "default"
    if not namespace.isprintable():
        raise UsageError(f"No namespace can be called {namespace!r}; check -n.")
    return Endpoint(name, url.url.rstrip("/"), server, user, namespace, _timeout(target.request_timeout))


def _named(section: str, name: str, defined: dict[str, T]) -> T | None:
    if name and name not in defined:
        next_step = did_you_mean(name, defined) or f" `kubectl config get-{section}s` lists them."
        raise ClusterError(f"The kubeconfig has no {section} named {name!r}.{next_step}")
    return defined[name] if name else None


def _no_cluster(config: Kubeconfig, context_name: str) -> ClusterError:
    if context_name:
        return ClusterError(f"The context {context_name!r} names no server; correct it, or pass --context or --server.")
    if config.contexts:
        return ClusterError(
            "The kubeconfig has no current context; pass --context, or run `kubectl config use-context`."
        )
    return ClusterError(
        f"No cluster is configured (looked in {config.searched}); "
        "pass --kubeconfig FILE, read a dump with -f FILE, or try `whyscale demo`."
    )


def _in_cluster() -> Kubeconfig | None:
    """A pod's service account, as a kubeconfig. Upstream: rest.InClusterConfig."""
    host, port = os.environ.get("KUBERNETES_SERVICE_HOST"), os.environ.get("KUBERNETES_SERVICE_PORT")
    token, namespace_file = SERVICE_ACCOUNT / "token", SERVICE_ACCOUNT / "namespace"
    if not (host and port and token.is_file()):
        return None
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    server = Server(f"https://{address}", certificate_authority=str(SERVICE_ACCOUNT / "ca.crt"))
    namespace = os.environ.get("POD_NAMESPACE") or (namespace_file.read_text() if namespace_file.is_file() else "")
    name = "in-cluster"
    context = Context(name, name, namespace.strip())
    return Kubeconfig(str(SERVICE_ACCOUNT), name, {name: server}, {name: User(token_file=str(token))}, {name: context})


def _server_with_flags(server: Server, target: Target) -> Server:
    if target.certificate_authority or target.insecure_skip_tls_verify:
        server = replace(
            server,
            certificate_authority=target.certificate_authority or "",
            certificate_authority_data="",
            insecure_skip_tls_verify=target.insecure_skip_tls_verify,
        )
    if target.server or target.tls_server_name:
        server = replace(server, server=target.server or server.server, tls_server_name=target.tls_server_name or "")
    if server.insecure_skip_tls_verify and (server.certificate_authority or server.certificate_authority_data):
        raise ClusterError("A certificate authority and insecure-skip-tls-verify are both set; remove one of them.")
    return server


def _user_with_flags(user: User, target: Target) -> User:
    if target.token:
        user = replace(user, token=target.token, token_file="")
    user = replace(user, as_user=target.as_user or user.as_user, as_groups=target.as_groups or user.as_groups)
    if not user.as_user and (user.as_groups or user.as_uid or user.as_user_extra):
        raise UsageError("A group cannot be impersonated without a user; add --as USER.")
    return user


def _server_url(server: Server, user: User) -> Url:
    """Upstream: rest.DefaultServerUrlFor, where a bare host means HTTPS only if something about TLS is set."""
    authority = server.certificate_authority or server.certificate_authority_data or server.insecure_skip_tls_verify
    scheme = "https" if authority or user.client_certificate or user.client_certificate_data else "http"
    url = parse_address(server.server, "server", scheme, ("https", "http"))
    return Url(url.scheme, None, url.host, url.port, url.path)


def parse_address(text: str, role: str, default_scheme: str, schemes: tuple[str, ...]) -> Url:
    """The error does not repeat the text, which may hold a password."""
    problem = ClusterError(f"The {role}'s address is not valid; write it like {schemes[0]}://HOST:PORT.")
    try:
        url = parse_url(text.strip() if "://" in text else f"{default_scheme}://{text.strip()}")
    except ValueError:
        raise problem from None
    if url.scheme not in schemes or not url.host:
        raise problem
    return url


def _timeout(stated: str | None) -> Timeout:
    if not stated:
        return Timeout(connect=_CONNECT_SECONDS, read=_READ_SECONDS)
    try:
        seconds = duration_seconds(f"{stated}s" if stated.isdecimal() else stated)
    except ValueError as error:
        raise UsageError(f"--request-timeout: {error}.") from error
    # Sockets overflow on a timeout of centuries.
    limit = seconds if 0 < seconds < 2**31 else None
    return Timeout(connect=limit, read=limit)
