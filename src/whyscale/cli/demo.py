"""`whyscale demo`."""

from typing import Any

import click

from whyscale.cli.output import new_screen, write
from whyscale.errors import UsageError, did_you_mean
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Style
from whyscale.stories import STORIES


@click.command(
    short_help="Worked examples that need no cluster.",
    context_settings={"ignore_unknown_options": True},
    epilog="""\b
Examples:
  whyscale demo
  whyscale demo host-port
  whyscale demo host-port explain deploy/backend -o json""",
)
@click.argument("name", required=False, shell_complete=lambda _, __, typed: [n for n in STORIES if n.startswith(typed)])
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[COMMAND] [ARGS]...")
@click.pass_context
def demo(ctx: click.Context, name: str | None, arguments: tuple[str, ...]) -> Any:
    """List the examples, or run any command on one. The default is explain."""
    if name is None:
        return _list_stories()
    if (story := STORIES.get(name)) is None:
        hint = did_you_mean(name, STORIES) or f" There are: {', '.join(STORIES)}."
        raise UsageError(f"There is no demo {name!r}.{hint}")
    root = ctx.find_root().command
    assert isinstance(root, click.Group)
    named = bool(arguments) and arguments[0] in root.commands
    command, words = (
        (root.commands[arguments[0]], list(arguments[1:])) if named else (root.commands["explain"], list(arguments))
    )
    if not any(option.name == "files" and isinstance(option, click.Option) for option in command.params):
        raise UsageError(f"{command.name} reads no cluster, so it has no demo.")
    inputs = ["-f", str(story.folder), "--config", str(story.folder / "settings.yaml")]
    program = Invocation(program=("whyscale", "demo", name))
    with command.make_context(command.name, inputs + words, parent=ctx, obj=program) as inner:
        if not named and story.subject and not inner.params["subject"]:
            inner.params["subject"] = (story.subject,)
        if story.load and inner.params.get("loads") == ():
            inner.params["loads"] = (story.load,)
        return command.invoke(inner)


def _list_stories() -> None:
    screen = new_screen()
    for story in STORIES.values():
        screen.say(f"whyscale demo {story.name}", Style.COMMAND)
        screen.say(story.question, indent=4)
    write(str(screen))
