"""`whyscale defrag`."""

import contextlib
import signal
from functools import partial
from typing import TYPE_CHECKING

import click

from whyscale.cli.options import Input, all_option, input_options, output_option, seconds, share
from whyscale.cli.output import emit, progress_line
from whyscale.errors import ClusterError, UsageError

if TYPE_CHECKING:
    from whyscale.defrag.steps import Event
    from whyscale.render.defrag.document import DefragPlan

_INTERRUPTED = 130
_OFTEN_CURABLE = (
    "LocalStorageRequested",
    "UnmovableKubeSystemPod",
    "NotSafeToEvictAnnotation",
    "NotEnoughPdb",
    "NotReplicated",
    "PodsKeptApart",
)


@click.command(
    short_help="Which nodes can be emptied, and in which order?",
    epilog="""\b
Examples:
  whyscale defrag
  whyscale defrag --pool general --headroom 10% --max-moves 200 --apply
  whyscale defrag --with-fixes -f cluster.json
  whyscale defrag --undo""",
)
@input_options
@click.option("--pool", "pools", multiple=True, metavar="NAME", help="Empty only this pool or NodePool. Repeatable.")
@click.option("--headroom", type=share, metavar="PERCENT", help="Leave this much CPU and memory unrequested.")
@click.option("--max-moves", type=click.IntRange(0), metavar="N", help="Evict at most this many pods.")
@click.option("--effort", type=float, default=1.0, metavar="N", help="Search N times as long. Default: 1.")
@click.option("--with-fixes", is_flag=True, help="Plan as if the changes that unpin pods had been made.")
@click.option("--apply", is_flag=True, help="Show the plan, ask, then cordon and evict.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option("--timeout", type=seconds, default="10m", metavar="DURATION", help="For each wait. Default: 10m.")
@click.option("--undo", is_flag=True, help="Uncordon every node that --apply left cordoned.")
@all_option
@output_option("html")
def defrag(
    source: Input,
    pools: tuple[str, ...],
    headroom: float | None,
    max_moves: int | None,
    effort: float,
    with_fixes: bool,
    apply: bool,
    yes: bool,
    timeout: float,
    undo: bool,
    everything: bool,
    output: str,
) -> int:
    """Plan which nodes to empty, and an order of evictions under which the scheduler places every pod.

    Nothing is changed without --apply or --undo. No node is deleted: the autoscaler removes the empty ones.
    """
    from whyscale.render.defrag.text import draw
    from whyscale.render.html.defrag import page

    limits = [word for pool in pools for word in ("--pool", pool)]
    limits += ["--headroom", f"{headroom * 100:g}%"] if headroom else []
    limits += [] if max_moves is None else ["--max-moves", str(max_moves)]
    limits += [] if effort == 1 else ["--effort", f"{effort:g}"]
    _refuse_conflicts(source, apply=apply, undo=undo, with_fixes=with_fixes, limited=bool(limits))
    if yes and not (apply or undo):
        raise UsageError("--yes only answers the question that --apply asks; add --apply to carry the plan out.")
    if undo:
        return _undo(source)
    with progress_line() as progress:
        plan = source.open(progress).defrag(
            pools=pools, headroom=headroom or 0, max_moves=max_moves, effort=effort, with_fixes=with_fixes
        )
    steps = [] if apply else _next_steps(source, plan, limits)
    everything = everything or output == "html"
    emit(
        plan,
        output,
        lambda screen: draw(screen, plan, steps, everything=everything, every_node=apply, namespace=source.namespace),
        partial(page, plan),
    )
    return _apply(source, plan, timeout, ask=not yes) if apply and plan.drain else 0


def _refuse_conflicts(source: Input, *, apply: bool, undo: bool, with_fixes: bool, limited: bool) -> None:
    if source.files and (apply or undo):
        raise UsageError(f"--{'apply' if apply else 'undo'} changes a live cluster, so it takes no files.")
    if source.namespace and (apply or undo):
        raise UsageError("A node is emptied of every namespace's pods, so -n cannot limit this; use --pool.")
    if undo and (apply or with_fixes or limited):
        raise UsageError("--undo uncordons every node that --apply left cordoned; give it alone.")
    if apply and with_fixes:
        raise UsageError("--with-fixes plans for changes that have not been made; make them, then use --apply.")


def _next_steps(source: Input, plan: "DefragPlan", limits: list[str]) -> list[str]:
    invocation, steps = source.invocation(), []
    if plan.drain and plan.cluster.server and not plan.with_fixes:
        steps.append(invocation.command("defrag", *limits, "--apply"))
    if not plan.with_fixes and any(hold.reason in _OFTEN_CURABLE for node in plan.nodes for hold in node.holds):
        steps.append(invocation.command("defrag", *limits, "--with-fixes"))
    if plan.with_fixes and plan.with_fixes.changes:
        steps.append(invocation.command("defrag", *limits, "--with-fixes", "-o", "json"))
    return steps


def _apply(source: Input, plan: "DefragPlan", timeout: float, *, ask: bool) -> int:
    from whyscale.api.defrag import apply_plan, require_applicable
    from whyscale.render.defrag.progress import outcome_text, question

    require_applicable(plan)
    if ask and not click.confirm(f"\n{question(plan)}", err=True):
        click.echo("Nothing was changed.", err=True)
        return 0
    # A lost terminal, or a CI job's time limit, backs out as Ctrl-C does.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    outcome = apply_plan(plan, timeout=timeout, config=source.config, tell=_tell, **source.kubectl)
    summary = outcome_text(outcome, source.invocation().command("defrag", "--undo"))
    if outcome.stopped_by and not outcome.interrupted:
        raise ClusterError(summary)
    click.echo(summary, err=True)
    return _INTERRUPTED if outcome.interrupted else 0


def _undo(source: Input) -> int:
    from whyscale.api.defrag import undo_cordons
    from whyscale.render.defrag.progress import undo_text

    click.echo(undo_text(*undo_cordons(tell=_tell, **source.kubectl)))
    return 0


def _tell(event: "Event") -> None:
    from whyscale.render.defrag.progress import event_line

    with contextlib.suppress(OSError):  # Nobody reading is no reason to leave a node half drained.
        click.echo(event_line(event), err=True)
