"""The flags that change a cluster on paper."""

import functools
import re
from typing import Any

import click

from whyscale.cli.options import Command


def _replicas(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, int]:
    forms = [re.fullmatch(r"(.+/.+)=([0-9]{1,9})", text.strip()) for text in texts]
    if None in forms:
        raise click.BadParameter("write it like deploy/web=5.")
    return {form[1]: int(form[2]) for form in forms if form}


def _flags(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[str]]:
    flags: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not name or not equals:
            raise click.BadParameter("write it like scale-down-utilization-threshold=0.7.")
        flags.setdefault(name.strip(), []).append(value.strip())
    return flags


# Each is the flag, its keyword in `ClusterView.what_if`, and how click reads it.
_FLAGS: tuple[tuple[str, str, dict[str, Any]], ...] = (
    ("--apply", "apply", {"type": click.Path(readable=False), "help": "Manifests, or the output of fix."}),
    ("--scale", "scale", {"metavar": "KIND/NAME=N", "callback": _replicas, "help": "Set a workload's replicas."}),
    ("--set", "flags", {"metavar": "FLAG=VALUE", "callback": _flags, "help": "Set an autoscaler or HPA flag."}),
    ("--remove-node", "remove_nodes", {"metavar": "NODE", "help": "Lose a node."}),
    ("--remove-zone", "remove_zones", {"metavar": "ZONE", "help": "Lose a zone."}),
    ("--to-karpenter", "to_karpenter", {"metavar": "POOL", "help": "Move a pool to Karpenter."}),
    (
        "--autoscaler-version",
        "autoscaler_version",
        {"metavar": "VERSION", "help": "Run this release of Cluster Autoscaler."},
    ),
)


def change_options(command: Command) -> Command:
    """Gives the command one argument, `changes`: the keywords of those that were given."""

    @functools.wraps(command)
    def gathered(**others: Any) -> Any:
        changes = {keyword: value for _, keyword, _ in _FLAGS if (value := others.pop(keyword))}
        if "-" in changes.get("apply", ()) and "-" in click.get_current_context().params.get("files", ()):
            raise click.UsageError("Standard input can be the cluster or the changes, but not both.")
        return command(changes=changes, **others)

    options = [click.option(flag, key, multiple=key != "autoscaler_version", **how) for flag, key, how in _FLAGS]
    return functools.reduce(lambda decorated, option: option(decorated), reversed(options), gathered)
