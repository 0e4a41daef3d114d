"""Who the client says it is: tokens, passwords, client certificates and exec plugins."""

import base64
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
from urllib3 import HTTPHeaderDict

from whyscale.errors import ClusterError
from whyscale.sources.live.endpoint import Endpoint
from whyscale.sources.live.kubeconfig import AuthProvider, Plugin, Section, Server, User

_PLUGIN_EXTENSION = "client.authentication.k8s.io/exec"


class Credentials(NamedTuple):
    authorization: str = ""
    certificate: bytes = b""
    key: bytes = b""

    def __repr__(self) -> str:
        return "Credentials(...)"


class _Issued(Section, rename="camel"):
    token: str = ""
    client_certificate_data: str = ""
    client_key_data: str = ""


class _ExecCredential(Section, rename="camel"):
    api_version: str
    status: _Issued


def obtain_credentials(endpoint: Endpoint) -> Credentials:
    """Like kubectl, it offers none over plain HTTP, and runs a plugin only when nothing else is given."""
    if not endpoint.url.startswith("https:"):
        return Credentials()
    user = endpoint.user
    stated = Credentials(
        _authorization(user),
        file_or_data("client-certificate", user.client_certificate, user.client_certificate_data),
        file_or_data("client-key", user.client_key, user.client_key_data),
    )
    return _run_plugin(user.plugin, endpoint.server) if user.plugin and not any(stated) else stated


def impersonation(user: User) -> HTTPHeaderDict:
    stated = [("User", user.as_user), ("Uid", user.as_uid), *(("Group", group) for group in user.as_groups)]
    stated += [(f"Extra-{quote(key, safe='')}", item) for key, items in user.as_user_extra.items() for item in items]
    headers = HTTPHeaderDict()
    for name, value in stated:
        if not value.isprintable():
            raise ClusterError(f"Cannot impersonate {value!r}; remove the control character.")
        if value:
            headers.add(f"Impersonate-{name}", value.encode().decode("latin-1"))  # Sent as UTF-8.
    return headers


def file_or_data(field: str, path: str, data: str = "") -> bytes:
    try:
        return base64.b64decode(data) if data else Path(path).read_bytes() if path else b""
    except OSError as error:
        raise ClusterError(f"Cannot read the {field} {path} ({error.strerror}); check the path.") from error
    except ValueError:
        raise ClusterError(f"The kubeconfig's {field}-data is not base64; fetch the kubeconfig again.") from None


def _authorization(user: User) -> str:
    if token := file_or_data("tokenFile", user.token_file).decode("latin-1") or user.token:
        return _bearer(token)
    if user.username:
        return "Basic " + base64.b64encode(f"{user.username}:{user.password}".encode()).decode()
    return _bearer(_saved_id_token(user.auth_provider)) if user.auth_provider else ""


def _bearer(token: str) -> str:
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise ClusterError("The token holds a line break or another character that no token has; copy it again.")
    return token and f"Bearer {token}"


def _saved_id_token(provider: AuthProvider) -> str:
    """Never refreshed: a refresh token may work only once, and the kubeconfig that holds it is not ours to write."""
    if provider.name != "oidc":
        raise ClusterError(f"The {provider.name!r} auth-provider was removed in kubectl 1.26; use its exec plugin.")
    if not (token := provider.config.get("id-token")):
        raise ClusterError("The kubeconfig has no OIDC id-token yet; run `kubectl version` once to fetch one.")
    return str(token)


def _run_plugin(plugin: Plugin, server: Server) -> Credentials:
    """Upstream: client-go's exec Authenticator. The plugin keeps standard error, where it asks people to log in."""
    called = f"The kubeconfig's login command {plugin.command!r}"
    interactive = plugin.interactive_mode != "Never" and sys.stdin is not None and sys.stdin.isatty()
    if plugin.interactive_mode == "Always" and not interactive:
        raise ClusterError(f"{called} needs a terminal; run whyscale from one, or pass --token.")
    spec = {"interactive": interactive} | ({"cluster": _cluster_info(server)} if plugin.provide_cluster_info else {})
    request = msgspec.json.encode({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec})
    environment = os.environ | {variable.name: variable.value for variable in plugin.env}
    try:
        done = subprocess.run(
            [shutil.which(plugin.command) or plugin.command, *plugin.args],
            env=environment | {"KUBERNETES_EXEC_INFO": request.decode()},
            stdin=None if interactive else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        )
    except OSError as error:
        hint = " ".join(plugin.install_hint.split()) or "install it, or put it on PATH."
        raise ClusterError(f"{called} cannot be run ({error.strerror}): {hint}") from error
    if done.returncode:
        raise ClusterError(f"{called} failed with status {done.returncode}; log in again, then check with kubectl.")
    try:
        answer = msgspec.json.decode(done.stdout, type=_ExecCredential)
    except ValueError:
        raise ClusterError(f"{called} did not print an ExecCredential; check its arguments.") from None
    if answer.api_version != plugin.api_version:
        raise ClusterError(f"{called} speaks {answer.api_version!r}, not {plugin.api_version!r}; update one of them.")
    issued = answer.status
    if not (issued.token.strip() or (issued.client_certificate_data and issued.client_key_data)):
        raise ClusterError(f"{called} gave neither a token nor a certificate and key; log in again.")
    return Credentials(_bearer(issued.token), issued.client_certificate_data.encode(), issued.client_key_data.encode())


def authority(server: Server) -> bytes:
    return file_or_data("certificate-authority", server.certificate_authority, server.certificate_authority_data)


def _cluster_info(server: Server) -> dict[str, Any]:
    inlined = msgspec.structs.replace(
        server,
        certificate_authority="",
        certificate_authority_data=base64.b64encode(authority(server)).decode(),
        extensions=(),
    )
    config = next((found.extension for found in server.extensions if found.name == _PLUGIN_EXTENSION), None)
    return {**msgspec.to_builtins(inlined), "config": config}
