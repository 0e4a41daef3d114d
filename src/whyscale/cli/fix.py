"""`whyscale fix`."""

from functools import partial

import click

from whyscale.cli.options import Input, all_option, input_options, output_option, share
from whyscale.cli.output import emit, progress_line
from whyscale.cli.prometheus import PrometheusInput, prometheus_options
from whyscale.errors import UsageError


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
@click.option("--history", metavar="DURATION", help="How far back to ask Prometheus. Default: 7d.")
@click.option("--headroom", type=share, default="30%", metavar="PERCENT", help="Kept above use. Default: 30%.")
@click.option("--out", type=click.Path(), metavar="DIR", help="Write the fixes as a Kustomize component.")
@all_option
@output_option("html")
def fix(
    source: Input,
    prometheus: PrometheusInput,
    subject: tuple[str, ...],
    history: str | None,
    headroom: float,
    out: str | None,
    everything: bool,
    output: str,
) -> None:
    """Propose the narrowest changes that free nodes, each tried in simulation. Nothing is applied.

    SUBJECT is node/N, pool/P, hpa/H, pod/P or a workload such as deploy/D, as for explain.
    """
    from whyscale.render.fix.text import draw
    from whyscale.render.html.fix import page

    server = prometheus.client()
    if history and not server:
        raise UsageError("--history says how far back to ask Prometheus; give --prometheus URL too.")
    with progress_line() as progress:
        plan = source.open(progress).fix(
            "/".join(subject) or None,
            namespace=source.namespace,
            prometheus=server,
            history=history or "7d",
            headroom=headroom,
            out=out,
        )
    invocation = source.invocation()
    connection = source.kubectl_flags(plan.cluster.name)
    emit(
        plan,
        output,
        lambda screen: draw(
            screen, plan, invocation, connection, everything=everything or output == "html", written_to=out
        ),
        partial(page, plan),
    )
