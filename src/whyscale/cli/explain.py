"""`whyscale explain`."""

import click

from whyscale.cli.options import Input, all_option, fail_on_option, input_options, output_option
from whyscale.cli.output import emit, exit_status, progress_line
from whyscale.errors import ClusterError, UsageError


@click.command(
    short_help="Why is it this size? (the default)",
    epilog="""\b
Examples:
  whyscale explain
  whyscale explain node/gke-prod-pool-1-x7k2
  whyscale explain hpa/web -n shop
  whyscale explain -f cluster.json --logs autoscaler.log -o json
  whyscale explain -o html > report.html
  whyscale explain --all-contexts""",
)
@click.argument("subject", nargs=-1, metavar="[SUBJECT]")
@input_options
@click.option("--logs", multiple=True, type=click.Path(readable=False), help="The autoscaler's log, to compare with.")
@click.option("--all-contexts", is_flag=True, help="One line for each context of the kubeconfig.")
@all_option
@output_option("html")
@fail_on_option()
def explain(
    source: Input,
    subject: tuple[str, ...],
    logs: tuple[str, ...],
    all_contexts: bool,
    everything: bool,
    output: str,
    fail_on: str | None,
) -> int:
    """Say why each node stays, why each HPA holds, and why each pending pod waits.

    SUBJECT is node/N, pool/P, hpa/H, scaledobject/S, pdb/B, pod/P or a workload such as deploy/D, with
    kubectl's aliases.
    """
    from whyscale.render.explain.text import draw
    from whyscale.render.html.explain import page

    if all_contexts:
        given = {"-f": source.files, "a subject": subject, "--logs": logs, "-o html": output == "html"}
        if clash := next((words for words, value in given.items() if value), None):
            raise UsageError(f"--all-contexts sums up every live cluster, and {clash} is for one; drop either.")
        return _explain_fleet(source, output, fail_on)
    with progress_line() as progress:
        report = source.open(progress).explain("/".join(subject) or None, namespace=source.namespace, logs=logs)
    emit(
        report,
        output,
        lambda screen: draw(screen, report, source.invocation(), everything=everything),
        lambda _: page(report, source.invocation()),
    )
    return exit_status((finding.severity for finding in report.findings), fail_on)


def _explain_fleet(source: Input, output: str, fail_on: str | None) -> int:
    from whyscale.api.fleet import explain_fleet
    from whyscale.render.fleet import draw
    from whyscale.render.words import listed

    with progress_line() as progress:
        fleet = explain_fleet(config=source.config, progress=progress, namespace=source.namespace, **source.kubectl)
    emit(fleet, output, lambda screen: draw(screen, fleet, source.invocation()))
    if unread := [line.context for line in fleet.clusters if line.error]:
        raise ClusterError(f"Could not read {listed(unread)}; the report says why.")
    return exit_status((severity for line in fleet.clusters for severity in line.findings), fail_on)
