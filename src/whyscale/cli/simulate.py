"""`whyscale simulate`."""

from functools import partial
from typing import Any

import click

from whyscale.cli.changes import change_options
from whyscale.cli.options import Input, all_option, fail_on_option, input_options, output_option
from whyscale.cli.output import emit, exit_status, progress_line, write
from whyscale.cli.prometheus import PrometheusInput, prometheus_options


@click.command(
    short_help="What happens over time under this load?",
    epilog="""\b
Shapes multiply today's usage. These are their defaults:
  steady:level=1      step:to=2,at=10m      ramp:to=2,at=10m,over=1h
  spike:to=3,at=10m,for=20m      wave:low=0.8,high=1.2,period=1h
  daily:low=0.5,high=1.5

\b
Examples:
  whyscale demo requests-not-usage simulate
  whyscale simulate --load daily --set scale-down-utilization-threshold=0.7
  whyscale simulate --load deploy/web=load.csv --duration 2h
  whyscale simulate --prometheus http://localhost:9090 --tune hpa/web -n shop""",
)
@click.option(
    "--load",
    "loads",
    multiple=True,
    metavar="LOAD",
    help="SHAPE for every HPA, or deploy/NAME=SHAPE, or deploy/NAME=FILE with a CSV of total demand. Repeatable. "
    "Default: today's usage.",
)
@click.option("--duration", metavar="DURATION", help="Such as 2h or 7d. Default: long enough for the load.")
@click.option("--tune", metavar="hpa/NAME", help="Search this HPA's settings for the cheapest that is no worse.")
@click.option("--pod-start", metavar="DURATION", help="From a pod's binding until it is ready. Default: 30s.")
@click.option("--node-boot", metavar="DURATION", help="From a node's order until it is ready. Default: 2m.")
@prometheus_options
@change_options
@input_options
@all_option
@output_option("html", "csv")
@fail_on_option()
def simulate(
    source: Input,
    loads: tuple[str, ...],
    duration: str | None,
    tune: str | None,
    pod_start: str | None,
    node_boot: str | None,
    prometheus: PrometheusInput,
    changes: dict[str, Any],
    everything: bool,
    output: str,
    fail_on: str | None,
) -> int:
    """Run the HPAs, KEDA, the scheduler and the node autoscaler together under a load, and say what they do and why.

    A change makes a second scenario, which meets the same load and is shown beside the first.
    """
    from whyscale.render.html.simulate import page
    from whyscale.render.simulate.spreadsheet import as_csv
    from whyscale.render.simulate.text import draw

    server = prometheus.client()
    with progress_line() as progress:
        report = source.open(progress).simulate(
            loads,
            duration=duration,
            prometheus=server,
            tune=tune,
            pod_start=pod_start,
            node_boot=node_boot,
            namespace=source.namespace,
            **changes,
        )
    if output == "csv":
        write(as_csv(report))
    else:
        connection = source.kubectl_flags(report.cluster.name)
        emit(
            report,
            output,
            lambda screen: draw(screen, report, connection, everything=everything or output == "html"),
            partial(page, report),
        )
    return exit_status((finding.severity for finding in report.findings), fail_on)
