"""Lets requests wait on the network while the caller decodes what has arrived."""

import threading
from collections import deque
from collections.abc import Generator, Iterable
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")

WORKERS = 8


def interleave(streams: Iterable[Iterable[T]]) -> Generator[T, None, None]:
    """Runs lazy streams on a few threads, and yields their items as they come. A stream's error is raised here.

    The threads are daemons, unlike an executor's, so that Ctrl-C never waits for a slow server.
    """
    waiting = deque(streams)
    arrived: SimpleQueue[tuple[T] | Exception | None] = SimpleQueue()
    room, abandoned = threading.Semaphore(WORKERS), threading.Event()

    def work(stream: Iterable[T]) -> None:
        try:
            for item in stream:
                room.acquire()
                if abandoned.is_set():
                    return
                arrived.put((item,))
            arrived.put(None)
        except Exception as error:  # noqa: BLE001 (raised again in the caller's thread)
            arrived.put(error)

    running = 0
    try:
        while waiting or running:
            while waiting and running < WORKERS:
                threading.Thread(target=work, args=(waiting.popleft(),), daemon=True).start()
                running += 1
            match arrived.get():
                case None:
                    running -= 1
                case Exception() as error:
                    raise error
                case (item,):
                    room.release()
                    yield item
    finally:
        abandoned.set()
        room.release(WORKERS)
