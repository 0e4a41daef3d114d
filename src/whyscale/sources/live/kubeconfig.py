"""Finds and merges kubeconfig files, and never writes one. Upstream: client-go ClientConfigLoadingRules."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import field

from whyscale.errors import ClusterError
from whyscale.kube.decode import without_nulls
from whyscale.kube.yaml import YamlError, load_yaml
from whyscale.sources.files.opening import open_text


class Section(msgspec.Struct, rename="kebab", omit_defaults=True):
    def __repr__(self) -> str:
        """Keeps credentials out of tracebacks and logs."""
        return f"{type(self).__name__}(...)"


class Extension(Section):
    name: str = ""
    extension: Any = None


class Server(Section):
    """A kubeconfig's `cluster`."""

    server: str = ""
    tls_server_name: str = ""
    insecure_skip_tls_verify: bool = False
    certificate_authority: str = ""
    certificate_authority_data: str = ""
    proxy_url: str = ""
    disable_compression: bool = False
    extensions: tuple[Extension, ...] = ()


class Variable(Section):
    name: str
    value: str = ""


class Plugin(Section, rename="camel"):
    command: str = ""
    args: tuple[str, ...] = ()
    env: tuple[Variable, ...] = ()
    api_version: str = ""
    install_hint: str = ""
    provide_cluster_info: bool = False
    interactive_mode: str = "IfAvailable"


class AuthProvider(Section):
    name: str = ""
    config: dict[str, Any] = {}


class User(Section):
    token: str = ""
    token_file: str = field(default="", name="tokenFile")
    username: str = ""
    password: str = ""
    client_certificate: str = ""
    client_certificate_data: str = ""
    client_key: str = ""
    client_key_data: str = ""
    plugin: Plugin | None = field(default=None, name="exec")
    auth_provider: AuthProvider | None = None
    as_user: str = field(default="", name="as")
    as_uid: str = ""
    as_groups: tuple[str, ...] = ()
    as_user_extra: dict[str, tuple[str, ...]] = {}


class Context(Section):
    cluster: str = ""
    user: str = ""
    namespace: str = ""


class _Entry(Section):
    """An item of `clusters`, `users` or `contexts`."""

    name: str = ""
    cluster: Server = field(default_factory=Server)
    user: User = field(default_factory=User)
    context: Context = field(default_factory=Context)


class _File(Section):
    current_context: str = ""
    clusters: tuple[_Entry, ...] = ()
    users: tuple[_Entry, ...] = ()
    contexts: tuple[_Entry, ...] = ()


class Kubeconfig(NamedTuple):
    searched: str
    """The paths that were tried, for messages."""
    current_context: str
    clusters: dict[str, Server]
    users: dict[str, User]
    contexts: dict[str, Context]


def load_kubeconfig(explicit: str | None) -> Kubeconfig:
    """The first file to set `current-context`, or to define a name, wins. Only an explicit file has to exist."""
    listed = [explicit] if explicit else (os.environ.get("KUBECONFIG") or "~/.kube/config").split(os.pathsep)
    paths = [Path(os.path.expanduser(name)) for name in listed if name]  # noqa: PTH111 (Path's own fails with no home)
    files = [_read(path.absolute()) for path in paths if explicit or _may_exist(path)]
    return Kubeconfig(
        searched=", ".join(map(str, paths)),
        current_context=next((file.current_context for file in files if file.current_context), ""),
        clusters={entry.name: entry.cluster for file in reversed(files) for entry in file.clusters},
        users={entry.name: entry.user for file in reversed(files) for entry in file.users},
        contexts={entry.name: entry.context for file in reversed(files) for entry in file.contexts},
    )


def _may_exist(path: Path) -> bool:
    """A file that cannot be examined must not be passed over: the next one may name another cluster."""
    try:
        path.stat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return True


def _read(path: Path) -> _File:
    try:
        with open_text(str(path)) as stream:
            file = msgspec.convert(without_nulls(load_yaml(stream.read()) or {}), _File)
    except YamlError as error:
        # Its own message could quote a credential.
        raise ClusterError(f"{path}:{error.line}: this kubeconfig is not valid YAML; correct that line.") from None
    except msgspec.ValidationError as error:
        raise ClusterError(f"{path} is not a valid kubeconfig ({error}); correct it or choose another.") from None
    for section, entries in (("clusters", file.clusters), ("users", file.users), ("contexts", file.contexts)):
        names = [entry.name for entry in entries]
        if len(set(names)) < len(names):
            raise ClusterError(f"{path} has two {section} named {max(names, key=names.count)!r}; remove one.")
    _anchor_paths(file, path.parent)
    return file


def _anchor_paths(file: _File, folder: Path) -> None:
    """Paths are relative to the file that states them."""

    def anchored(path: str) -> str:
        return path and str(folder / path)

    for entry in file.clusters:
        entry.cluster.certificate_authority = anchored(entry.cluster.certificate_authority)
    for user in (entry.user for entry in file.users):
        user.token_file = anchored(user.token_file)
        user.client_certificate, user.client_key = anchored(user.client_certificate), anchored(user.client_key)
        if user.plugin and os.sep in user.plugin.command:
            user.plugin.command = anchored(user.plugin.command)
