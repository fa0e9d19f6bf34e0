"""Blocking calls, kept off the event loop and out of the way of quitting."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
# Counts the threads that wait for a job. They are reused, because starting one is slow.
_idle = threading.Semaphore(0)
# A thread holds one of these while it waits. With none left it ends, so their number is bounded.
MOST_IDLE = 8
_places = threading.Semaphore(MOST_IDLE)


def start(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Run `call` on a daemon thread: a hung unlock prompt or DNS look-up cannot delay the exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(call(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    # With no idle thread, start another: a job must never wait behind one that may hang.
    if _idle.acquire(blocking=False):
        _places.release()
    else:
        threading.Thread(target=_serve, daemon=True).start()
    _jobs.put(work)
    return future


def _serve() -> None:
    while True:
        _jobs.get()()
        if not _places.acquire(blocking=False):
            return
        _idle.release()


async def in_thread(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.wrap_future(start(call, *args, **kwargs))


class DaemonExecutor(ThreadPoolExecutor):
    """A loop's default executor, which is where asyncio looks up host names."""

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return start(fn, *args, **kwargs)
