"""`whyscale fix`."""

from functools import partial

import click

from whyscale.cli.options import Input, all_option, input_options, output_option
from whyscale.cli.output import emit, progress_line
from whyscale.cli.prometheus import PrometheusInput, prometheus_options


def _percentage(_: click.Context, __: click.Parameter, text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        raise click.BadParameter("write it like 30%.") from None
    if 0 < number <= 1 and not text.endswith("%"):
        raise click.BadParameter(f"write {number:g}% or {number:.0%}, whichever you mean.")
    return number / 100


@click.command(
    short_help="Which changes free nodes, and at what risk?",
    epilog="""\b
Examples:
  whyscale fix
  whyscale fix deploy/backend -n shop
  whyscale fix --prometheus http://localhost:9090 --out overlays/prod/whyscale
  whyscale fix -o json | whyscale what-if --apply -""",
)
@click.argument("subject", nargs=-1, metavar="[SUBJECT]")
@input_options
@prometheus_options
@click.option("--history", default="7d", metavar="DURATION", help="How far back to ask Prometheus. Default: 7d.")
@click.option(
    "--headroom", default="30%", callback=_percentage, metavar="PERCENT", help="Kept above use. Default: 30%."
)
@click.option("--out", type=click.Path(), metavar="DIR", help="Write the fixes as a Kustomize component.")
@all_option
@output_option("html")
def fix(
    source: Input,
    prometheus: PrometheusInput,
    subject: tuple[str, ...],
    history: str,
    headroom: float,
    out: str | None,
    everything: bool,
    output: str,
) -> None:
    """Propose the narrowest changes that free nodes, each tried in simulation. Nothing is applied.

    SUBJECT is node/N, pool/P, hpa/H, pod/P, deploy/D or sts/S, with kubectl's aliases.
    """
    from whyscale.render.fix.text import draw
    from whyscale.render.html.fix import page

    server = prometheus.client()
    with progress_line() as progress:
        plan = source.open(progress).fix(
            "/".join(subject) or None,
            namespace=source.namespace,
            prometheus=server,
            history=history,
            headroom=headroom,
            out=out,
        )
    invocation = source.invocation()
    # The commands must reach the cluster that was read, even if the current context changes meanwhile.
    connection = source._replace(files=(), config=None).invocation().input_flags
    if not source.files and not connection and plan.cluster.name != "in-cluster":
        connection = ("--context", plan.cluster.name)
    emit(
        plan,
        output,
        lambda screen: draw(
            screen, plan, invocation, connection, everything=everything or output == "html", written_to=out
        ),
        partial(page, plan),
    )
