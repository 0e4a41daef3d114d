"""The flags that name a Prometheus server."""

import functools
import os
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from whyscale.cli.options import Command
from whyscale.errors import UsageError

if TYPE_CHECKING:
    from whyscale.sources.prometheus import Prometheus

TOKEN_VARIABLE = "WHYSCALE_PROMETHEUS_TOKEN"
_LONGEST_TOKEN = 65536


class PrometheusInput(NamedTuple):
    url: str | None
    token_file: str | None
    certificate_authority: str | None

    def client(self) -> "Prometheus | None":
        if self.url is None:
            if self.token_file or self.certificate_authority:
                raise UsageError("A Prometheus token or authority is given without a server; add --prometheus URL.")
            return None
        from whyscale.sources.files.opening import open_text
        from whyscale.sources.prometheus import Prometheus

        token = os.environ.get(TOKEN_VARIABLE)
        if self.token_file:
            with open_text(self.token_file) as stream:
                token = stream.read(_LONGEST_TOKEN)
        return Prometheus(self.url, token, self.certificate_authority)


def prometheus_options(command: Command) -> Command:
    """Gives the command one argument, `prometheus`. No flag takes the token itself, which other users could see."""

    @functools.wraps(command)
    def gathered(
        prometheus: str | None, prometheus_token_file: str | None, prometheus_ca: str | None, **others: Any
    ) -> Any:
        return command(prometheus=PrometheusInput(prometheus, prometheus_token_file, prometheus_ca), **others)

    file = click.Path(readable=False)
    options = [
        click.option("--prometheus", metavar="URL", help="Read history from this server."),
        click.option("--prometheus-token-file", type=file, help=f"Holds a bearer token. Or set {TOKEN_VARIABLE}."),
        click.option("--prometheus-ca", type=file, help="The authority that signed its certificate."),
    ]
    return functools.reduce(lambda decorated, option: option(decorated), reversed(options), gathered)
