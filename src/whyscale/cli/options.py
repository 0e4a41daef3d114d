"""The flags that commands share, and what they resolve to."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import click

from whyscale.errors import UsageError
from whyscale.progress import Progress
from whyscale.render.invocation import Invocation

if TYPE_CHECKING:
    from whyscale.api import ClusterView

Command: TypeAlias = Callable[..., Any]

SEVERITIES = ("info", "warning", "error")

# Each is the flag, its field in `Target`, and how click reads it.
_KUBECTL_FLAGS: tuple[tuple[str, str, dict[str, Any]], ...] = (
    ("--kubeconfig", "kubeconfig", {"type": click.Path(), "help": "As for kubectl."}),
    ("--context", "context", {"metavar": "NAME", "help": "As for kubectl, whose other connection flags work too."}),
    ("--as", "as_user", {"metavar": "USER", "help": "Read as this user."}),
    ("--request-timeout", "request_timeout", {"metavar": "DURATION", "help": "For each request, such as 30s."}),
    ("--as-group", "as_groups", {"multiple": True, "hidden": True}),
    ("--cluster", "cluster", {"hidden": True}),
    ("--user", "user", {"hidden": True}),
    ("--server", "server", {"hidden": True}),
    ("--token", "token", {"hidden": True}),
    ("--certificate-authority", "certificate_authority", {"hidden": True}),
    ("--insecure-skip-tls-verify", "insecure_skip_tls_verify", {"is_flag": True, "hidden": True}),
    ("--tls-server-name", "tls_server_name", {"hidden": True}),
)


class Input(NamedTuple):
    """Which cluster a command is about."""

    files: tuple[str, ...]
    config: str | None
    namespace: str | None
    kubectl: dict[str, Any]
    """The connection flags that were given, by their fields in `Target`."""

    def open(self, progress: Progress) -> "ClusterView":
        from whyscale.api import connect, load

        if not self.files:
            return connect(config=self.config, progress=progress, namespace=self.namespace, **self.kubectl)
        return load(*self.files, config=self.config, progress=progress)

    def invocation(self) -> Invocation:
        if demo := click.get_current_context().find_object(Invocation):
            return demo
        flags = [word for path in self.files for word in ("-f", path)]
        flags += ["--config", self.config] if self.config else []
        for flag, field, _ in _KUBECTL_FLAGS:
            given = self.kubectl.get(field, ())
            for value in given if isinstance(given, tuple) else (given,):
                flags += [flag] if value is True else [flag, _fit_to_show(field, value)]
        return Invocation(input_flags=tuple(flags))

    def kubectl_flags(self, cluster_name: str) -> tuple[str, ...]:
        """A suggested command must reach the cluster that was read, even if the current context changes meanwhile."""
        given = self._replace(files=(), config=None).invocation().input_flags
        return given if given or self.files or cluster_name == "in-cluster" else ("--context", cluster_name)


def _fit_to_show(field: str, value: str) -> str:
    """A report gets passed around. A password in the server's address is never used, so nothing is lost with it."""
    return "TOKEN" if field == "token" else re.sub(r"[^/]*@", "", value) if field == "server" else value


def input_options(command: Command) -> Command:
    """Gives the command one argument, `source`, for all of them."""

    @functools.wraps(command)
    def gathered(files: tuple[str, ...], config: str | None, namespace: str | None, **others: Any) -> Any:
        kubectl = {field: value for _, field, _ in _KUBECTL_FLAGS if (value := others.pop(field))}
        if files and kubectl:
            flag = next(flag for flag, field, _ in _KUBECTL_FLAGS if field in kubectl)
            raise UsageError(f"-f reads files and {flag} chooses a live cluster; give one or the other.")
        return command(source=Input(files, config, namespace, kubectl), **others)

    options = [
        click.option(
            "-f",
            "--filename",
            "files",
            multiple=True,
            type=click.Path(readable=False),
            help="A file, a folder, or - for standard input. Repeatable. Default: the live cluster.",
        ),
        click.option("--config", type=click.Path(readable=False), help="Settings that the cluster does not reveal."),
        click.option("-n", "--namespace", metavar="NAME", help="The namespace to look at. All are still read."),
        click.option("-A", "--all-namespaces", is_flag=True, hidden=True, expose_value=False),
        *(click.option(flag, field, **how) for flag, field, how in _KUBECTL_FLAGS),
    ]
    return functools.reduce(lambda decorated, option: option(decorated), reversed(options), gathered)


def output_option(*more_formats: str) -> Callable[[Command], Command]:
    formats = click.Choice(tuple(dict.fromkeys(("text", "json", "yaml", "markdown", *more_formats))))
    return click.option("-o", "--output", type=formats, default="text", help="Default: text.")


def seconds(text: str) -> float:
    """The type of a flag that takes a duration, or bare seconds."""
    from whyscale.kube.times import span_seconds

    if (length := float(text) if text.isdecimal() else span_seconds(text)) <= 0:
        raise ValueError("it must be longer than zero")
    return length


def share(text: str) -> float:
    """The type of a flag that takes a percentage. A bare 0.1 and a bare 10 both mean 10%; 1 could mean either."""
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        raise ValueError(f"{text!r} is not a percentage such as 10%") from None
    if number == 1 and not text.endswith("%"):
        raise ValueError("write 1% if that is meant")
    return number / 100 if text.endswith("%") or number >= 1 else number


def fail_on_option(default: str | None = None) -> Callable[[Command], Command]:
    return click.option(
        "--fail-on",
        type=click.Choice(SEVERITIES),
        default=default,
        help="Exit with 1 if a finding is at least this severe." + (f" Default: {default}." if default else ""),
    )


all_option = click.option("--all", "everything", is_flag=True, help="List everything, not only what matters most.")
