"""The asyncio loop that runs inside Qt's."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextvars import Context, copy_context
from functools import partial

import qasync
from PySide6.QtWidgets import QApplication

from engine.base.threads import DaemonExecutor

LONGEST_TURN = 0.004  # seconds of callbacks before Qt handles input and painting again


class EventLoop(qasync.QEventLoop):  # type: ignore[misc]
    """Runs the callbacks that are due in one go.

    WORKAROUND: qasync gives each callback a timer and a whole turn of Qt's loop, and a request
    needs dozens of callbacks before it leaves.
    """

    def __init__(self, app: QApplication) -> None:
        self._due: deque[tuple[asyncio.Handle, Callable[[], object]]] = deque()
        self._has_turn = False
        super().__init__(app)
        self.set_default_executor(DaemonExecutor())

    def call_soon(
        self, callback: Callable[..., object], *args: object, context: Context | None = None
    ) -> asyncio.Handle:
        context = copy_context() if context is None else context
        handle = asyncio.Handle(callback, args, self, context)
        self._due.append((handle, partial(context.run, callback, *args)))
        if not self._has_turn:
            self._has_turn = True
            self.call_later(0, self._run_due)
        return handle

    def _run_due(self) -> None:
        ends = time.monotonic() + LONGEST_TURN
        try:
            while self._due and time.monotonic() < ends:
                handle, call = self._due.popleft()
                if not handle.cancelled():
                    call()
        except (Exception, asyncio.CancelledError) as error:
            self.call_exception_handler({"message": "A callback failed", "exception": error})
        finally:
            self._has_turn = bool(self._due)
            if self._has_turn:
                self.call_later(0, self._run_due)
