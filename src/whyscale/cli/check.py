"""`whyscale check`."""

import click

from whyscale.cli.options import fail_on_option, output_option
from whyscale.cli.output import emit, exit_status, progress_line, write


@click.command(
    short_help="Will these manifests scale, before they are deployed?",
    epilog="""\b
Examples:
  whyscale check deploy/
  helm template . | whyscale check - -n shop
  kustomize build overlays/prod | whyscale check - --fail-on warning
  whyscale check deploy/ -o sarif > whyscale.sarif""",
)
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="PATH...")
@click.option("-f", "--filename", "files", multiple=True, type=click.Path(readable=False), help="The same as a PATH.")
@click.option("--config", type=click.Path(readable=False), help="The version, provider and flags to check for.")
@click.option("-n", "--namespace", metavar="NAME", help="The namespace of manifests that state none.")
@output_option("sarif", "github")
@fail_on_option("error")
def check(
    paths: tuple[str, ...], files: tuple[str, ...], config: str | None, namespace: str | None, output: str, fail_on: str
) -> int:
    """Find what would keep workloads from scaling or nodes from draining. Needs no cluster.

    Each PATH is a file, a folder, or - for standard input. Give everything that is deployed together.
    """
    from whyscale.api.check import check_manifests
    from whyscale.render.check.ci import as_annotations, as_sarif
    from whyscale.render.check.text import draw

    with progress_line() as progress:
        result = check_manifests(*paths, *files, config=config, namespace=namespace, progress=progress)
    if output in ("sarif", "github"):
        write(as_sarif(result) if output == "sarif" else as_annotations(result))
    else:
        emit(result, output, lambda screen: draw(screen, result))
    return exit_status((finding.severity for finding in result.findings), fail_on)
