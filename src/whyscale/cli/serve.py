"""`whyscale serve`."""

import contextlib
import gc
import os
import signal

import click

from whyscale.cli.options import Input, input_options, seconds
from whyscale.errors import UsageError
from whyscale.progress import silent
from whyscale.render.invocation import Invocation

_LONGEST_INTERVAL = 7 * 86400


@click.command(
    short_help="The report and Prometheus metrics, kept fresh",
    epilog="""\b
Examples:
  whyscale serve
  whyscale serve --context prod --interval 5m --port 9000
  whyscale demo host-port serve""",
)
@input_options
@click.option("--interval", type=seconds, default="1m", metavar="DURATION", help="Between refreshes. Default: 1m.")
@click.option("--address", default="127.0.0.1", metavar="IP", help="To listen on. Default: 127.0.0.1.")
@click.option("--port", type=click.IntRange(0, 65535), default=8642, metavar="N", help="Default: 8642; 0 picks one.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Also answer to this host name. Repeatable.")
def serve(source: Input, interval: float, address: str, port: int, allow_host: tuple[str, ...]) -> int:
    """Serve the page at /, its data at /report.json, and /metrics and /healthz.

    It only reads. While the cluster is away it serves its last answer, marked stale.
    """
    import logging

    from whyscale.monitor import server
    from whyscale.monitor.watch import Watch

    _refuse_mistakes(source, interval, address)
    if not source.files:
        server.check_target(source.kubectl)
    # Only a command that ends can do without the cycle collector.
    gc.enable()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S%z")
    # As process 1 of a container it would ignore SIGTERM, and it has nothing to save.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    watch = Watch(lambda: source.open(silent).explain(namespace=source.namespace), interval, _for_readers(source))
    with contextlib.suppress(KeyboardInterrupt):
        server.serve(watch, address, port, allow_host)
    return 0


def _refuse_mistakes(source: Input, interval: float, address: str) -> None:
    if "-" in (*source.files, source.config):
        raise UsageError("Standard input can be read only once, and serve reads again and again; give it a file.")
    if interval > _LONGEST_INTERVAL:
        raise UsageError("--interval is more than a week; choose a shorter one.")
    if not address:
        raise UsageError("--address is empty; give 127.0.0.1, or 0.0.0.0 for every interface.")


def _for_readers(source: Input) -> Invocation:
    """Others read the page, and the monitor's own server and user are not theirs to copy."""
    context = {field: value for field, value in source.kubectl.items() if field == "context"}
    return source._replace(kubectl=context).invocation()
