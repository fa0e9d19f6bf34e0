"""The asyncio loop that runs inside Qt's."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextvars import Context

import qasync
from PySide6.QtWidgets import QApplication

from engine.base.threads import DaemonExecutor

LONGEST_TURN = 0.004  # seconds of callbacks before Qt handles input and painting again


class EventLoop(qasync.QEventLoop):  # type: ignore[misc]
    """Runs the callbacks that are due in one go.

    qasync gives each a timer and a turn of Qt's loop, and a request takes dozens before it leaves.
    """

    def __init__(self, app: QApplication) -> None:
        self._due: deque[asyncio.Handle] = deque()
        self._has_turn = False
        super().__init__(app)
        self.set_default_executor(DaemonExecutor())

    def call_soon(
        self, callback: Callable[..., object], *args: object, context: Context | None = None
    ) -> asyncio.Handle:
        handle = asyncio.Handle(callback, args, self, context)
        self._due.append(handle)
        if not self._has_turn:
            self._has_turn = True
            self.call_later(0, self._run_due)
        return handle

    def _run_due(self) -> None:
        ends = time.monotonic() + LONGEST_TURN
        try:
            while self._due and time.monotonic() < ends:
                if not (handle := self._due.popleft()).cancelled():
                    handle._run()
        finally:
            self._has_turn = bool(self._due)
            if self._has_turn:
                self.call_later(0, self._run_due)
