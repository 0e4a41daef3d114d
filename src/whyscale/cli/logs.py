"""`whyscale logs`."""

import click

from whyscale.cli.options import all_option, output_option
from whyscale.cli.output import emit, progress_line


@click.command(
    short_help="What did the real autoscaler say?",
    epilog="""\b
Examples:
  whyscale logs autoscaler.log
  kubectl logs -n kube-system deploy/cluster-autoscaler | whyscale logs -""",
)
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE...")
@all_option
@output_option()
def logs(files: tuple[str, ...], everything: bool, output: str) -> None:
    """Reduce an autoscaler's log to its last verdict on each node and pod."""
    from whyscale.api import read_logs
    from whyscale.render.logs import draw

    with progress_line() as progress:
        summary = read_logs(*files, progress=progress)
    emit(summary, output, lambda screen: draw(screen, summary, everything=everything))
