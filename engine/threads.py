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
_idle = threading.Semaphore(0)  # threads are kept, because starting one holds up the caller


def start(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Run `call` on a daemon thread: a hung unlock prompt or DNS look-up cannot delay the exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(call(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    _jobs.put(work)
    if not _idle.acquire(blocking=False):  # a job never waits behind one that may hang
        threading.Thread(target=_serve, daemon=True).start()
    return future


def _serve() -> None:
    while True:
        _jobs.get()()
        _idle.release()


async def in_thread(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.wrap_future(start(call, *args, **kwargs))


class DaemonExecutor(ThreadPoolExecutor):
    """A loop's default executor, which is where asyncio looks up host names."""

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return start(fn, *args, **kwargs)
