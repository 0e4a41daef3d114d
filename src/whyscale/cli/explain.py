"""`whyscale explain`."""

import click

from whyscale.cli.options import Input, all_option, fail_on_option, input_options, output_option
from whyscale.cli.output import emit, exit_status, progress_line


@click.command(
    short_help="Why is it this size? (the default)",
    epilog="""\b
Examples:
  whyscale explain
  whyscale explain node/gke-prod-pool-1-x7k2
  whyscale explain hpa/web -n shop
  whyscale explain -f cluster.json --logs autoscaler.log -o json""",
)
@click.argument("subject", nargs=-1, metavar="[SUBJECT]")
@input_options
@click.option("--logs", multiple=True, type=click.Path(readable=False), help="The autoscaler's log, to compare with.")
@all_option
@output_option()
@fail_on_option()
def explain(
    source: Input, subject: tuple[str, ...], logs: tuple[str, ...], everything: bool, output: str, fail_on: str | None
) -> int:
    """Say why each node stays, why each HPA holds, and why each pending pod waits.

    SUBJECT is node/N, pool/P, hpa/H, pod/P, deploy/D or sts/S, with kubectl's aliases.
    """
    from whyscale.render.explain.text import draw

    with progress_line() as progress:
        report = source.open(progress).explain("/".join(subject) or None, namespace=source.namespace, logs=logs)
    emit(report, output, lambda screen: draw(screen, report, source.invocation(), everything=everything))
    return exit_status((finding.severity for finding in report.findings), fail_on)
