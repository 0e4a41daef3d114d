"""`whyscale what-if`."""

from typing import Any

import click

from whyscale.cli.changes import change_options
from whyscale.cli.options import Input, all_option, fail_on_option, input_options, output_option
from whyscale.cli.output import emit, exit_status, progress_line


@click.command(
    "what-if",
    short_help="What happens if I change this?",
    epilog="""\b
Examples:
  whyscale what-if --apply deployment.yaml
  whyscale what-if --scale deploy/web=40 --remove-zone us-east1-b
  whyscale what-if --set scale-down-utilization-threshold=0.7
  whyscale what-if --to-karpenter general
  whyscale what-if --autoscaler-version 1.35""",
)
@change_options
@input_options
@all_option
@output_option()
@fail_on_option()
def what_if(source: Input, changes: dict[str, Any], everything: bool, output: str, fail_on: str | None) -> int:
    """Make changes on paper, and show what follows for nodes, pending pods, replicas and findings.

    The changes can be repeated and combined. --fail-on looks only at the findings that they bring.
    """
    from whyscale.render.what_if.text import draw

    if not changes:
        raise click.UsageError(
            "Give a change: --apply, --scale, --set, --remove-node, --remove-zone, --to-karpenter "
            "or --autoscaler-version."
        )
    with progress_line() as progress:
        report = source.open(progress).what_if(namespace=source.namespace, **changes)
    emit(report, output, lambda screen: draw(screen, report, everything=everything))
    return exit_status((finding.severity for finding in report.new_findings), fail_on)
