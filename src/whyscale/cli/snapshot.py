"""`whyscale snapshot`."""

from pathlib import Path

import click

from whyscale.cli.options import Input, input_options
from whyscale.cli.output import progress_line, write
from whyscale.render.invocation import Invocation
from whyscale.render.screen import printable


@click.command(
    short_help="Save a redacted copy of the cluster",
    epilog="""\b
Examples:
  whyscale snapshot cluster.json.gz
  whyscale snapshot shared.json.gz --anonymize --context prod
  whyscale snapshot small.json.gz -f dump.json
  whyscale explain -f cluster.json.gz""",
)
@click.argument("file", type=click.Path(readable=False, path_type=Path))
@input_options
@click.option("--anonymize", is_flag=True, help="Also rename everything, consistently.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def snapshot(source: Input, file: Path, anonymize: bool, force: bool) -> None:
    """Save the cluster to FILE, a gzipped List that gives the same verdicts.

    It holds only the fields that whyscale reads: no environment, commands, Secrets or foreign annotations. It holds
    every namespace, whatever -n says. With --anonymize, the settings of --config are renamed too and saved beside it.
    """
    from whyscale.api.snapshot import check_destination
    from whyscale.render.words import count

    check_destination(file, with_settings=anonymize and bool(source.config), force=force)
    with progress_line() as progress:
        saved = source.open(progress).snapshot(file, anonymize=anonymize, force=force)
    settings = saved.settings or (None if anonymize else source.config)
    reading = Invocation(input_flags=("-f", str(file), *(("--config", str(settings)) if settings else ())))
    lines = [
        f"Saved {count(saved.objects, 'object')} to {file}, {'anonymized' if anonymize else 'under their real names'}.",
        *(
            [f"The settings, renamed to match, are in it, and for editing in {saved.settings}."]
            if saved.settings
            else []
        ),
        *([f"Not read in full, and recorded as such: {', '.join(saved.unread)}."] if saved.unread else []),
        f"Next: {reading.command('explain')}",
    ]
    write("".join(f"{printable(line)}\n" for line in lines))
