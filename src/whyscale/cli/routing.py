"""Which command a line means: `explain` is the default, and kubectl's users put flags before the command."""

from collections.abc import Mapping, Sequence

import click

from whyscale.errors import did_you_mean


def route(ctx: click.Context, commands: Mapping[str, click.Command], args: Sequence[str]) -> tuple[str, list[str]]:
    """The command's name, and the words that are left for it."""
    takes_value = {
        flag
        for command in commands.values()
        for option in command.params
        if isinstance(option, click.Option) and not option.is_flag
        for flag in option.opts
    }
    position = 0
    while position < len(args) and args[position].startswith("-"):
        position += 2 if args[position] in takes_value else 1
    word = args[position] if position < len(args) else None
    if word in commands:
        return args[position], [*args[:position], *args[position + 1 :]]
    if word and "/" not in word and not ctx.resilient_parsing:
        # `node NAME` is a subject. A word on its own is not, and nobody should wait for a cluster to hear that.
        alone = position == len(args) - 1
        if (hint := did_you_mean(word, commands)) or alone:
            hint = hint or " If it is a subject, write KIND/NAME, such as node/N, pool/P, hpa/H or deploy/D."
            raise click.UsageError(f"No such command {word!r}.{hint}", ctx)
    return "explain", list(args)
