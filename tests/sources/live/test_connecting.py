"""Credentials, TLS and proxies, as a loopback server sees them."""

import base64
import json
import os
import socket
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support.api_server import ApiServer
from tests.support.loopback_http import HOST, Reply, Server, failure, make_certificate
from whyscale.errors import ClusterError
from whyscale.sources.live import Target, connect, endpoint, read_cluster

V1 = "client.authentication.k8s.io/v1"


def ping(target):
    with connect(target) as connection:
        return connection.get("/version").json()["gitVersion"]


def issuing(**status):
    return f"printf %s '{json.dumps({'apiVersion': V1, 'kind': 'ExecCredential', 'status': status})}'"


def plugin(script, **fields):
    return {"exec": {"apiVersion": V1, "command": "sh", "args": ["-c", script]} | fields}


LOGINS = {
    "a token": ({"token": "abc"}, "Bearer abc"),
    "a token file, without its line break": ({"tokenFile": "token"}, "Bearer from-file"),
    "a password": ({"username": "a", "password": "b"}, "Basic YTpi"),
    "a saved OIDC token": ({"auth-provider": {"name": "oidc", "config": {"id-token": "jwt"}}}, "Bearer jwt"),
    "a plugin": (plugin(issuing(token="issued")), "Bearer issued"),
    "a token spares the plugin": (plugin("exit 1") | {"token": "abc"}, "Bearer abc"),
}


@pytest.mark.parametrize(("user", "header"), LOGINS.values(), ids=LOGINS)
def test_login(server, target, tmp_path, user, header):
    (tmp_path / "token").write_text("from-file\n")
    ping(target(user=user))
    assert server.requests[0].headers["Authorization"] == header


FAILED_LOGINS = {
    "a plugin that fails": (plugin("echo s3cret; exit 3"), "failed with status 3"),
    "a plugin that is missing": (plugin("", command="./absent", installHint="Get\nit."), "cannot be run.*Get it."),
    "a plugin that prints something else": (plugin("echo s3cret"), "did not print an ExecCredential"),
    "a plugin that issues nothing": (plugin(issuing()), "neither a token nor a certificate"),
    "a plugin of another version": (plugin(issuing(token="s3cret"), apiVersion=f"{V1}beta1"), "speaks"),
    "a plugin that needs a terminal": (plugin("true", interactiveMode="Always"), "needs a terminal"),
    "a removed provider": ({"auth-provider": {"name": "gcp"}}, "use its exec plugin"),
    "a token wrapped over two lines": ({"token": "s3cret\nmore"}, "line break"),
    "a missing token file": ({"tokenFile": "absent"}, "Cannot read the tokenFile"),
    "a redacted key": ({"client-key-data": "REDACTED"}, "not a matching PEM pair"),
}


@pytest.mark.parametrize(("user", "message"), FAILED_LOGINS.values(), ids=FAILED_LOGINS)
def test_a_failed_login_sends_nothing(server, target, user, message):
    with pytest.raises(ClusterError, match=message) as raised:
        read_cluster(target(user=user))
    assert "s3cret" not in str(raised.value)
    assert server.requests == []


def test_a_plugin_beside_the_kubeconfig_is_told_of_the_cluster(server, target, tmp_path, certificate):
    script = tmp_path / "login"
    script.write_text(f'#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" > "$NOTE"\n{issuing(token="t")}')
    script.chmod(0o700)
    variables = [{"name": "NOTE", "value": tmp_path / "note"}]
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "x"}}]
    ping(target({"extensions": extensions}, plugin("", command="./login", env=variables, provideClusterInfo=True)))
    authority = base64.b64encode(certificate[0].read_bytes()).decode()
    assert json.loads((tmp_path / "note").read_text())["spec"] == {
        "interactive": False,
        "cluster": {"server": server.url, "certificate-authority-data": authority, "config": {"audience": "x"}},
    }


def test_a_token_that_expires_midway_is_renewed_once(server, target, tmp_path):
    runs = tmp_path / "runs"
    script = f"if [ -f {runs} ]; then {issuing(token='new')}; else {issuing(token='old')}; fi; echo run >> {runs}"
    server.fault = lambda request: (
        len(server.requests) > 3 and "old" in request.headers["Authorization"] and failure(401)
    )
    assert read_cluster(target(user=plugin(script))).unread == []
    assert runs.read_text().split() == ["run", "run"]


def test_client_certificates(target, certificate, tmp_path):
    files = make_certificate(tmp_path)
    public, private = (path.read_text() for path in files)
    inline = [base64.b64encode(text.encode()).decode() for text in (public, private)]
    with ApiServer(certificate, client_authority=files[0]) as strict:
        for user in (
            {"client-certificate": "tls.crt", "client-key": "tls.key"},
            {"client-certificate-data": inline[0], "client-key-data": inline[1]},
            plugin(issuing(clientCertificateData=public, clientKeyData=private)),
        ):
            assert ping(target(user=user, server=strict.url)) == "v1.34.3"
        with pytest.raises(ClusterError):
            ping(target(server=strict.url))


def test_an_untrusted_server_gets_no_request(server, target, tmp_path, pauses):
    stranger = str(make_certificate(tmp_path)[0])
    for flags in ({"certificate_authority": stranger}, {"tls_server_name": "other.invalid"}):
        with pytest.raises(ClusterError, match="certificate is not trusted"):
            read_cluster(target(**flags))
    assert (server.requests, pauses) == ([], [])
    assert ping(target({"certificate-authority": stranger}, insecure_skip_tls_verify=True)) == "v1.34.3"


def test_impersonation_in_the_kubeconfig_and_in_flags(server, target):
    stated = target(user={"as": "ann", "as-groups": ["a", "b"], "as-user-extra": {"x/scope": ["view"]}})
    ping(stated)
    ping(replace(stated, as_user="bob", as_groups=("c",)))
    sent = [
        [request.headers.get_all(f"Impersonate-{name}") for name in ("User", "Group", "Extra-x%2Fscope")]
        for request in server.requests
    ]
    assert sent == [[["ann"], ["a", "b"], ["view"]], [["bob"], ["c"], ["view"]]]


def test_plain_http_gets_no_credentials(target):
    with ApiServer() as plain:
        ping(target(server=plain.url))
    assert "Authorization" not in plain.requests[0].headers


def test_a_redirect_is_not_followed(server, target, certificate):
    with ApiServer(certificate) as elsewhere:
        server.fault = lambda request: Reply(b"", 302, {"Location": f"{elsewhere.url}/version"})
        with pytest.raises(ClusterError, match="302: a redirect"):
            read_cluster(target())
    assert elsewhere.requests == []


def test_an_echoed_token_and_escape_codes_are_not_shown(server, target):
    server.fault = lambda request: failure(400, f"\x1b[2Jbad header {request.headers['Authorization']}")
    with pytest.raises(ClusterError, match=r"400: \[2Jbad header Bearer \(hidden\)"):
        read_cluster(target())


def test_a_pod_uses_its_service_account_unless_there_is_a_kubeconfig(
    server, target, certificate, tmp_path, monkeypatch
):
    for name, text in {"token": "mounted", "namespace": "shop", "ca.crt": certificate[0].read_text()}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(endpoint, "SERVICE_ACCOUNT", tmp_path)
    monkeypatch.delenv("POD_NAMESPACE", raising=False)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", HOST)
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(server.server_port))
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "mistyped"))
    with pytest.raises(ClusterError, match="No cluster is configured"):
        endpoint.choose_endpoint(Target())
    monkeypatch.delenv("KUBECONFIG")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert read_cluster(Target()).name == "in-cluster"
    assert server.requests[0].headers["Authorization"] == "Bearer mounted"
    assert endpoint.choose_endpoint(Target()).namespace == "shop"
    monkeypatch.setenv("KUBECONFIG", target().kubeconfig)
    assert endpoint.choose_endpoint(Target()).name == "test"


def test_the_kubeconfig_is_left_as_it_was(target):
    chosen = target(user=plugin(issuing(token="issued")))
    os.utime(chosen.kubeconfig, (0, 0))
    read_cluster(chosen)
    assert Path(chosen.kubeconfig).stat().st_mtime == 0


def greet_http(client, stream):
    request = b"".join(iter(stream.readline, b"\r\n"))
    client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
    return request


def greet_socks(client, stream):
    stream.read(stream.read(2)[1])
    client.sendall(b"\x05\x00")
    request = stream.read(stream.read(5)[4] + 2)
    client.sendall(b"\x05\x00\x00\x01" + bytes(6))
    return request


def copy(source, sink):
    with suppress(OSError):  # Either end may hang up first.
        while chunk := source.recv(65536):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)


@pytest.mark.parametrize(("scheme", "greet"), [("http", greet_http), ("socks5", greet_socks)])
def test_a_proxy_carries_the_connection_and_resolves_the_name(server, target, scheme, greet):
    greetings = []

    def tunnel():
        with listener.accept()[0] as client, socket.create_connection(server.server_address) as upstream:
            greetings.append(greet(client, client.makefile("rb", buffering=0)))
            back = threading.Thread(target=copy, args=(upstream, client), daemon=True)
            back.start()
            copy(client, upstream)
            back.join()

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=tunnel, daemon=True).start()
        proxy = f"{scheme}://{HOST}:{listener.getsockname()[1]}"
        assert ping(target({"server": f"https://localhost:{server.server_port}", "proxy-url": proxy})) == "v1.34.3"
    assert b"localhost" in greetings[0]
    assert b"s3cret" not in greetings[0]


def test_a_refusing_proxy_is_named_without_its_password(target):
    with Server(lambda request: Reply(b"", 407)) as proxy, pytest.raises(ClusterError) as raised:
        read_cluster(target({"proxy-url": proxy.url.replace("//", "//me:p%40ss@")}))
    assert f"through the proxy {HOST}:{proxy.server_port}" in str(raised.value)
    assert "ss@" not in str(raised.value)
    assert proxy.requests[0].headers["Proxy-Authorization"] == f"Basic {base64.b64encode(b'me:p@ss').decode()}"
