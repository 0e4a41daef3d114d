"""Given the same files and flags, whyscale and the real kubectl reach the same server as the same user."""

import os
import subprocess
from contextlib import ExitStack

import pytest

from tests.e2e.lab import binary
from tests.support.api_server import ApiServer, write_kubeconfig
from tests.support.loopback_http import make_certificate
from whyscale.sources.live import Target, connect

CASES = {
    "no flags": ({}, []),
    "a context": ({"context": "prod"}, ["--context=prod"]),
    "a cluster": ({"cluster": "prod"}, ["--cluster=prod"]),
    "a user": ({"user": "idle"}, ["--user=idle"]),
    "a token": ({"token": "flag"}, ["--token=flag"]),
    "another identity": ({"as_user": "bob"}, ["--as=bob"]),
    "other groups": ({"as_groups": ("x", "y")}, ["--as-group=x", "--as-group=y"]),
}


@pytest.mark.parametrize(("flags", "arguments"), CASES.values(), ids=CASES)
def test_same_server_and_user(tmp_path, monkeypatch, flags, arguments):
    certificate, files, servers = make_certificate(tmp_path), [], []

    def heard():
        [(server, request)] = [(server, server.requests.pop()) for server in servers if server.requests]
        names = ("Authorization", "Impersonate-User", "Impersonate-Group")
        return server.url, [request.headers.get_all(name) for name in names]

    with ExitStack() as running:
        for folder, name in zip("abcd", ("idle", "dev", "prod", "dev"), strict=True):
            servers.append(running.enter_context(ApiServer(certificate)))
            cluster = {"server": servers[-1].url, "certificate-authority": "../tls.crt"}
            user = {"token": folder, "as": "ann", "as-groups": ["team"]}
            files.append(write_kubeconfig(tmp_path / folder / "config", name, cluster, user, current=name != "idle"))
        monkeypatch.setenv("KUBECONFIG", os.pathsep.join([str(tmp_path / "absent"), *files]))
        environment = {"HOME": str(tmp_path), "KUBECONFIG": os.environ["KUBECONFIG"]}
        subprocess.run([binary("kubectl"), "get", "--raw=/version", *arguments], env=environment, check=True)
        from_kubectl = heard()
        with connect(Target(**flags)) as connection:
            connection.get("/version")
        assert heard() == from_kubectl
