"""Starts the worker process when it is needed, hands it jobs, and ends it.

An executor with one thread queues the jobs. ProcessPoolExecutor is not used: it runs the user's
script again in the child, cannot kill a job before Python 3.14, and leaves a tracker process.
"""

import asyncio
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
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
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: threading.Timer | None = None

    @property
    def pid(self) -> int | None:
        """The process's id, or None while there is none."""
        return self._process.pid if self._process else None

    async def run(self, job: Callable[..., T], *arguments: Any, limit: float = USUAL_SECONDS) -> T:
        """Gives the job's result, or raises its exception. `limit` is in seconds from its turn."""
        future = self.submit(job, *arguments, limit=limit)
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            if future.running():
                _later(UNWANTED_SECONDS, lambda: self._kill() if future.running() else None)
            raise

    def submit(
        self, job: Callable[..., T], *arguments: Any, limit: float = USUAL_SECONDS
    ) -> Future[T]:
        return self._queue.submit(self._exchange, partial(job, *arguments), limit)

    def preload(self, module: str) -> None:
        """Starts the worker and imports a module there, ahead of the job that will need it."""
        self.submit(_load, module)

    def close(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)
        self._kill()
        self._queue.shutdown()
        self._end()

    def _exchange(self, job: Callable[[], T], limit: float) -> T:
        """Sends one job and waits for its result. Runs on the executor's thread."""
        if self._idle:
            self._idle.cancel()
        if not self._process or self._process.poll() is not None:
            self._end()
            self._process = _start()
        process, is_late = self._process, threading.Event()
        assert process.stdin and process.stdout

        def give_up() -> None:
            is_late.set()
            process.kill()

        deadline = _later(limit, give_up)
        try:
            pickle.dump((limit, pickle.dumps(job)), process.stdin)
            process.stdin.flush()
            outcome: tuple[T, Exception | None] = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._end()
            if is_late.is_set():
                raise WorkerTimedOut(f"That took over {limit:g} s, which is the limit.") from None
            raise WorkerFailed("Seekpane's worker process ended while it did that.") from None
        finally:
            deadline.cancel()
            self._idle = _later(IDLE_SECONDS, lambda: self._queue.submit(self._end))
        if outcome[1]:
            raise outcome[1]
        return outcome[0]

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

    def _end(self) -> None:
        if self._idle:
            self._idle.cancel()
        process, self._process = self._process, None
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


def _later(seconds: float, act: Callable[[], object]) -> threading.Timer:
    timer = threading.Timer(seconds, act)
    timer.daemon = True
    timer.start()
    return timer


def _load(module: str) -> None:
    import_module(module)
