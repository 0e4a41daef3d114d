"""`whyscale demo`."""

from collections.abc import Mapping
from typing import Any

import click

from whyscale.cli.output import new_screen, write
from whyscale.cli.routing import route
from whyscale.errors import UsageError, did_you_mean
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Style
from whyscale.stories import STORIES


def _commands(ctx: click.Context) -> Mapping[str, click.Command]:
    root = ctx.find_root().command
    assert isinstance(root, click.Group)
    return root.commands


def _reads_a_cluster(command: click.Command) -> bool:
    return any(option.name == "files" and isinstance(option, click.Option) for option in command.params)


def _complete_command(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    offered = {} if ctx.params["arguments"] else _commands(ctx)
    return [name for name, command in offered.items() if name.startswith(typed) and _reads_a_cluster(command)]


@click.command(
    short_help="Worked examples that need no cluster",
    context_settings={"allow_interspersed_args": False},
    epilog="""\b
Examples:
  whyscale demo
  whyscale demo host-port
  whyscale demo host-port explain deploy/backend -o json""",
)
@click.argument("name", required=False, shell_complete=lambda _, __, typed: [n for n in STORIES if n.startswith(typed)])
@click.argument(
    "arguments", nargs=-1, type=click.UNPROCESSED, metavar="[COMMAND] [ARGS]...", shell_complete=_complete_command
)
@click.pass_context
def demo(ctx: click.Context, name: str | None, arguments: tuple[str, ...]) -> Any:
    """List the examples, or run any command on one. The default is explain."""
    if name is None:
        return _list_stories()
    if (story := STORIES.get(name)) is None:
        hint = did_you_mean(name, STORIES) or f" There are: {', '.join(STORIES)}."
        raise UsageError(f"There is no demo {name!r}.{hint}")
    commands = _commands(ctx)
    chosen, words = route(ctx, commands, arguments)
    if not _reads_a_cluster(command := commands[chosen]):
        raise UsageError(f"{chosen} reads no cluster, so it has no demo.")
    inputs = ["-f", str(story.folder), "--config", str(story.folder / "settings.yaml")]
    program = Invocation(program=("whyscale", "demo", name))
    with command.make_context(f"demo {name} {chosen}", inputs + words, parent=ctx.parent, obj=program) as inner:
        if len(words) == len(arguments) and story.subject and not inner.params["subject"]:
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
