"""Which cluster is chosen. Nothing here opens a connection."""

import os
import subprocess
import sys

import pytest

from tests.support.api_server import write_kubeconfig
from whyscale.errors import WhyscaleError
from whyscale.sources.live import Target, contexts
from whyscale.sources.live.endpoint import choose_endpoint
from whyscale.sources.live.transport import proxy_for


@pytest.fixture
def several(tmp_path, monkeypatch):
    def file(folder, name, **fields):
        cluster = {"server": f"https://{folder}.invalid", "certificate-authority": "ca.crt", "tls-server-name": "api"}
        return write_kubeconfig(tmp_path / folder / "config", name, cluster, {"token": folder}, **fields)

    (tmp_path / "empty").touch()
    files = [file("a", "idle", current=False), file("b", "dev", namespace="shop"), file("c", "prod"), file("d", "dev")]
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join([str(tmp_path / "absent"), "", str(tmp_path / "empty"), *files]))
    return files


CHOICES = {
    "the first file to set a thing wins": ({}, ("dev", "https://b.invalid", "b", "shop")),
    "--context chooses all three": ({"context": "prod"}, ("prod", "https://c.invalid", "c", "default")),
    "--cluster renames the result": ({"cluster": "prod"}, ("prod", "https://c.invalid", "b", "shop")),
    "--user keeps the cluster": ({"user": "prod"}, ("dev", "https://b.invalid", "c", "shop")),
    "--token and -n win": ({"token": "t", "namespace": "n"}, ("dev", "https://b.invalid", "t", "n")),
    "--server renames the result": (
        {"server": "e.invalid:6443"},
        ("e.invalid:6443", "https://e.invalid:6443", "b", "shop"),
    ),
    "a URL keeps its path but not its password": (
        {"server": "https://me:s3cret@e.invalid/k8s/c-1/?x"},
        ("e.invalid", "https://e.invalid/k8s/c-1", "b", "shop"),
    ),
}


@pytest.mark.parametrize(("flags", "expected"), CHOICES.values(), ids=CHOICES)
def test_choice(several, flags, expected):
    chosen = choose_endpoint(Target(**flags))
    assert (chosen.name, chosen.url, chosen.user.token, chosen.namespace) == expected


def test_an_explicit_file_is_read_alone(several):
    assert contexts(Target()) == ["dev", "idle", "prod"]
    assert contexts(Target(kubeconfig=several[3])) == ["dev"]
    assert choose_endpoint(Target(kubeconfig=several[3])).url == "https://d.invalid"


def test_paths_are_relative_to_their_own_file(several, tmp_path):
    assert choose_endpoint(Target(context="prod")).server.certificate_authority == str(tmp_path / "c" / "ca.crt")


def test_another_server_drops_the_stated_tls_name(several):
    assert choose_endpoint(Target()).server.tls_server_name == "api"
    assert choose_endpoint(Target(server="https://e.invalid")).server.tls_server_name == ""


BAD_FLAGS = {
    "a misspelt context": ({"context": "prud"}, "no context named 'prud'. Did you mean prod?"),
    "an unknown cluster": ({"cluster": "x"}, "no cluster named 'x'. `kubectl config get-clusters`"),
    "an unknown user": ({"user": "x"}, "no user named 'x'"),
    "a group without a user": ({"as_groups": ("x",)}, "add --as USER"),
    "a timeout in words": ({"request_timeout": "soon"}, "--request-timeout: 'soon' is not a duration"),
    "a broken address": ({"server": "https://me:s3cret@host:port"}, "server's address is not valid"),
    "trust and distrust": ({"certificate_authority": "x", "insecure_skip_tls_verify": True}, "both set"),
}


@pytest.mark.parametrize(("flags", "message"), BAD_FLAGS.values(), ids=BAD_FLAGS)
def test_bad_flags(several, flags, message):
    with pytest.raises(WhyscaleError) as raised:
        choose_endpoint(Target(**flags))
    assert message in str(raised.value)
    assert "s3cret" not in str(raised.value)


BAD_FILES = {
    "an empty file": ("", "No cluster is configured"),
    "no current context": ("contexts: [{name: a}]", "no current context"),
    "a current context that is gone": ("current-context: gone", "no context named 'gone'"),
    "a context with no cluster": ("{current-context: a, contexts: [{name: a}]}", "names no server"),
    "a name used twice": ("clusters: [{name: a}, {name: a}]", "two clusters named 'a'"),
    "broken YAML": ("users:\n- user: {token: *s3cret}", "config:2: this kubeconfig is not valid YAML"),
    "a file that holds only a token": ("s3cret", "is not a valid kubeconfig"),
}


@pytest.mark.parametrize(("text", "message"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "config").write_text(text)
    with pytest.raises(WhyscaleError) as raised:
        choose_endpoint(Target(kubeconfig=str(tmp_path / "config")))
    assert message in str(raised.value)
    assert "s3cret" not in str(raised.value)


def test_no_kubeconfig_means_no_cluster(tmp_path):
    with pytest.raises(WhyscaleError, match=r"No cluster is configured \(looked in .*no-kubeconfig\); pass"):
        choose_endpoint(Target())
    with pytest.raises(WhyscaleError, match="absent"):
        choose_endpoint(Target(kubeconfig=str(tmp_path / "absent")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kubeconfig_saved_on_windows(tmp_path, encoding):
    text = "current-context: a\ncontexts:\n- {name: a, context: {cluster: a}}\nusers: null\nclusters:\n"
    text += "- {name: a, cluster: {server: 'https://a.invalid'}}\n"
    (tmp_path / "config").write_text(text, encoding, newline="\r\n")
    assert choose_endpoint(Target(kubeconfig=str(tmp_path / "config"))).url == "https://a.invalid"


PROXIES = {
    "HTTPS_PROXY serves https": ("https://api.corp.invalid", "", True),
    "but not http": ("http://api.corp.invalid", "", False),
    "loopback is never proxied": ("https://127.0.0.1:6443", "", False),
    "a domain covers its subdomains": ("https://api.corp.invalid", "other, CORP.invalid", False),
    "a leading dot covers only subdomains": ("https://corp.invalid", ".corp.invalid", True),
    "a suffix is not a domain": ("https://mycorp.invalid", "corp.invalid", True),
    "a port must match": ("https://corp.invalid", "corp.invalid:6443", True),
    "a range covers its addresses": ("https://192.0.2.7:6443", "192.0.2.0/24", False),
    "a star covers everything": ("https://192.0.2.7", "*", False),
}


@pytest.mark.parametrize(("url", "excepted", "proxied"), PROXIES.values(), ids=PROXIES)
def test_proxy_variables(monkeypatch, url, excepted, proxied):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.invalid:3128")
    monkeypatch.setenv("no_proxy", excepted)
    proxy = proxy_for(choose_endpoint(Target(server=url)))
    assert (proxy and proxy.url) == ("http://proxy.invalid:3128" if proxied else None)


def test_a_target_is_cheap_to_import_and_safe_to_print():
    script = "import sys, whyscale.sources.live.target; print({'ssl', 'urllib3', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert "s3cret" not in repr(Target(token="s3cret"))
