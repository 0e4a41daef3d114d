"""The command line: flags in, one call to the API, a renderer out.

Modules here import the engine inside their commands, so that `--help` and completion answer at once.
"""

import gc
import os
import sys
from typing import TYPE_CHECKING

import click

from whyscale.cli import check, defrag, demo, explain, fix, logs, serve, simulate, snapshot, what_if
from whyscale.cli.routing import route
from whyscale.errors import WhyscaleError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COULD_NOT_RUN, INTERRUPTED = 2, 130


class Whyscale(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] in ("-h", "--help", "--version"):
            return super().parse_args(ctx, args)
        if ctx.resilient_parsing and not any(word in self.commands or word.startswith("-") for word in args):
            return super().parse_args(ctx, args)
        command, words = route(ctx, self.commands, args)
        return super().parse_args(ctx, [command, *words])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """Before any command, a flag is `explain`'s."""
        if incomplete.startswith("-"):
            return explain.explain.shell_complete(click.Context(explain.explain, parent=ctx), incomplete)
        return super().shell_complete(ctx, incomplete)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=Whyscale,
    commands=[
        explain.explain,
        fix.fix,
        what_if.what_if,
        check.check,
        defrag.defrag,
        simulate.simulate,
        logs.logs,
        snapshot.snapshot,
        serve.serve,
        demo.demo,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  whyscale demo host-port      a worked example; needs no cluster
  whyscale                     explain the cluster that kubectl points at
  whyscale -f cluster.json     explain a dump
  whyscale hpa/web -n shop     why one HPA holds""",
)
@click.version_option(package_name="whyscale", message="whyscale %(version)s")
def whyscale() -> None:
    """Why is my Kubernetes cluster this size, and what would change that?"""


def main() -> None:
    # numpy's BLAS starts a thread for each core, which costs more than we ever ask of it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    try:
        status = whyscale.main(prog_name="whyscale", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = COULD_NOT_RUN
    except WhyscaleError as error:
        from whyscale.render.screen import printable

        click.echo(f"whyscale: {printable(str(error))}", err=True)
        status = COULD_NOT_RUN
    except click.Abort:
        status = INTERRUPTED
    gc.freeze()  # Spares the interpreter a last pass over the whole cluster.
    sys.exit(status)
