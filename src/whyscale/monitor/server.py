"""Listens, and refreshes until it is interrupted."""

import logging
import os
import socket
import threading
import time
from collections.abc import Collection, Mapping
from typing import Any, NoReturn

from waitress.server import create_server

from whyscale.errors import ClusterError, UsageError
from whyscale.monitor.app import App
from whyscale.monitor.hosts import Hosts
from whyscale.monitor.watch import Watch, log
from whyscale.render.screen import printable
from whyscale.sources import live


def check_target(kubectl_flags: Mapping[str, Any]) -> None:
    """A mistyped context or a missing credential will not heal as an absent server may, so it is an error at once."""
    with live.connect(live.Target(**kubectl_flags)):
        pass


def serve(watch: Watch, address: str, port: int, allowed_hosts: Collection[str]) -> NoReturn:
    listener = _listen(address, port)
    bound_to, port = listener.getsockname()[:2]
    hosts = Hosts(bound_to, allowed_hosts)
    server = create_server(
        App(watch, hosts),
        sockets=[listener],
        ident="whyscale",
        max_request_header_size=2**15,
        max_request_body_size=2**10,
        channel_timeout=30,
        asyncore_use_poll=True,
    )
    # A request that waits for its turn during a refresh is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    threading.Thread(target=server.run, daemon=True).start()
    log.info("Serving on http://%s:%d/", f"[{bound_to}]" if ":" in bound_to else bound_to, port)
    if not hosts.on_loopback:
        log.warning("There is no login: whoever can reach this port can read the report.")
    while True:
        _refresh(watch)
        # In short steps, because a signal that arrives just before a sleep is handled only after it.
        due = time.monotonic() + watch.interval
        while (left := due - time.monotonic()) > 0:
            time.sleep(min(left, 1))


def _refresh(watch: Watch) -> None:
    """A cluster that is away may come back. A wrong file or setting at the start is the user's to correct."""
    before, failure = watch.state, watch.refresh()
    if failure is None:
        return
    if before.answer is None and not before.failures and not isinstance(failure, ClusterError):
        raise failure
    if watch.state.error != before.error:
        log.warning("%s", printable(str(failure)))


def _listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, port), family=family, dualstack_ipv6=address == "::")
    except (OSError, ValueError) as error:
        code = getattr(error, "errno", None) or 0
        why = os.strerror(code) if code > 0 else "no such address"
        raise UsageError(
            f"Cannot listen on {address} port {port} ({why}); choose another --address or --port."
        ) from None
