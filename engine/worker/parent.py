"""Starts the worker process when it is needed, hands it jobs, and ends it.

An executor with one thread does the jobs in turn. ProcessPoolExecutor is not used: it runs the
user's script again in the child, cannot kill a job before Python 3.14, and leaves a tracker
process.
"""

import asyncio
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any, TypeVar

from engine.base.errors import SeekpaneError
from engine.base.installed import own_command
from engine.base.programs import NO_CONSOLE

T = TypeVar("T")

IDLE_SECONDS = 60
USUAL_SECONDS = 30
UNWANTED_SECONDS = 1  # a cancelled job may run on for this long, which is cheaper than a restart


class WorkerFailed(SeekpaneError):
    """The worker crashed, or could not be started. The next job gets a new one."""


class WorkerTimedOut(WorkerFailed):
    """A job passed its time limit, and the worker was killed."""


class Worker:
    def __init__(self) -> None:
        self._queue = ThreadPoolExecutor(1, "worker")
        self._waiting: deque[tuple[Future[Any], Callable[[], Any]]] = deque()
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: set[str] = set()  # the modules that it has been asked to import
        self._idle: threading.Timer | None = None

    @property
    def pid(self) -> int | None:
        """The process's id, or None while there is none."""
        return self._process.pid if self._process else None

    async def run(
        self,
        job: Callable[..., T],
        *arguments: Any,
        limit: float = USUAL_SECONDS,
        urgent: bool = False,
    ) -> T:
        """Gives the job's result, or raises its exception.

        `limit` is in seconds from its turn. An `urgent` job goes ahead of those that are waiting.
        """
        future = self._enqueue(partial(self._exchange, partial(job, *arguments), limit), urgent)
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            if future.running():
                _later(UNWANTED_SECONDS, lambda: self._kill() if future.running() else None)
            raise

    def submit(
        self, job: Callable[..., T], *arguments: Any, limit: float = USUAL_SECONDS
    ) -> Future[T]:
        return self._enqueue(partial(self._exchange, partial(job, *arguments), limit))

    def preload(self, module: str) -> None:
        """Starts the worker and imports a module there, ahead of the job that will need it."""
        self._enqueue(partial(self._import, module))

    def close(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)
        self._kill()
        self._queue.shutdown()
        self._end()
        for future, _ in self._waiting:
            future.cancel()

    def _enqueue(self, work: Callable[[], T], urgent: bool = False) -> Future[T]:
        future: Future[T] = Future()
        (self._waiting.appendleft if urgent else self._waiting.append)((future, work))
        self._queue.submit(self._do_next)
        return future

    def _do_next(self) -> None:
        future, work = self._waiting.popleft()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    @property
    def _is_alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _import(self, module: str) -> None:
        if self._is_alive and module in self._loaded:
            self._end_when_idle()
        else:
            self._exchange(partial(_load, module), USUAL_SECONDS)
            self._loaded.add(module)

    def _exchange(self, job: Callable[[], T], limit: float) -> T:
        """Sends one job and waits for its result. Runs on the executor's thread."""
        if self._idle:
            self._idle.cancel()
        if not (self._process and self._is_alive):
            self._end()
            self._process = _start()
        process, is_late = self._process, threading.Event()
        assert process.stdin and process.stdout

        def give_up() -> None:
            is_late.set()
            process.kill()

        deadline = _later(limit, give_up)
        try:
            pickle.dump((limit, _pickled(job)), process.stdin)
            process.stdin.flush()
            outcome: tuple[T, Exception | None] = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._end()
            if is_late.is_set():
                raise WorkerTimedOut(f"That took over {limit:g} s, which is the limit.") from None
            raise WorkerFailed("Seekpane's worker process ended while it did that.") from None
        finally:
            deadline.cancel()
            self._end_when_idle()
        if outcome[1]:
            raise outcome[1]
        return outcome[0]

    def _end_when_idle(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = _later(IDLE_SECONDS, self._end_in_turn)

    def _end_in_turn(self) -> None:
        with contextlib.suppress(RuntimeError):  # `close` has come first, and ends it itself
            self._queue.submit(self._end)

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

    def _end(self) -> None:
        if self._idle:
            self._idle.cancel()
        process, self._process, self._loaded = self._process, None, set()
        if process:
            with contextlib.suppress(OSError), process:  # closes its pipes, and waits for it
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    if getattr(sys, "frozen", False):
        command = [*own_command(console=True), "--worker"]
        variables = {"PYINSTALLER_RESET_ENVIRONMENT": "1"}
    else:  # it finds the same modules as this process
        command = [sys.executable, "-P", "-m", "engine.worker.child"]
        variables = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    try:
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | variables,
            creationflags=NO_CONSOLE,
            start_new_session=True,  # Ctrl+C is for the parent to handle
        )
    except OSError as error:
        raise WorkerFailed(f"Seekpane's worker process did not start: {error.strerror}.") from None


def _pickled(job: object) -> list[bytes]:
    """In pieces, because joining them would copy a large file while holding the GIL."""
    pieces: list[bytes] = []
    pickle.dump(job, SimpleNamespace(write=pieces.append))
    return pieces


def _later(seconds: float, act: Callable[[], object]) -> threading.Timer:
    timer = threading.Timer(seconds, act)
    timer.daemon = True
    timer.start()
    return timer


def _load(module: str) -> None:
    import_module(module)
